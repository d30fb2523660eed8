#include "sheet.h"

#include "data/infer/numeral.h"
#include "delimited.h"
#include "orange.h"

#include <math.h>

bool sheet_offer(Sheet *sheet, const char *name, bool hidden)
{
    Reader *reader = sheet->reader;
    const char *wanted = reader->options.sheet;
    if (!sheet->name && (wanted ? text_same(name, wanted) : !hidden)) {
        sheet->name = reader_quote(reader, name);
        return true;
    }
    if (!hidden)
        strings_add(&reader->other_sheets, &reader->arena, reader_quote(reader, name));
    return false;
}

bool sheet_check_chosen(const Sheet *sheet)
{
    Reader *reader = sheet->reader;
    if (sheet->name)
        return true;
    if (!reader->options.sheet)
        return FAIL(reader->error, "the workbook has no sheet that can be read");
    return FAIL(reader->error, "no sheet of cells is called '%s'; it has %s", reader->options.sheet,
                strings_summary(reader->other_sheets, 8, &reader->arena));
}

// Writes line ends and commas up to the cell, and makes room for so many bytes of it.
static bool begin_cell(Sheet *sheet, size_t bytes)
{
    Buffer *text = &sheet->text;
    Error *error = sheet->reader->error;
    size_t room = 2 * (sheet->row - sheet->text_row) + sheet->column + bytes;
    if (!input_check_size(text->size + room, error) || !buffer_reserve(text, room, error))
        return false;
    for (; sheet->text_row + 1 < sheet->row; sheet->text_row++) {
        if (!text->size || text->bytes[text->size - 1] == '\n')
            text->bytes[text->size++] = ','; // a row of gaps, which a blank line is not
        text->bytes[text->size++] = '\n';
        sheet->text_column = 0;
    }
    for (; sheet->text_column + 1 < sheet->column; sheet->text_column++)
        text->bytes[text->size++] = ',';
    return true;
}

static bool needs_decimal_comma(Span text)
{
    Numeral numeral;
    if (!numeral_read(text, ',', &numeral))
        return false;
    return span_has(text, ',') || !numeral_read(text, '.', &numeral);
}

bool sheet_add_text(Sheet *sheet, Span text)
{
    Buffer *out = &sheet->text;
    if (!span_length(text))
        return true;
    if (!begin_cell(sheet, 2 * span_length(text) + 2))
        return false;
    sheet->has_decimal_commas |= needs_decimal_comma(span_trim(text));
    out->bytes[out->size++] = '"';
    while (span_length(text)) {
        // Line breaks become spaces, so that each line stays the sheet's row of that number.
        if (*text.start == '\r' && span_begins(text, "\r\n"))
            text.start++;
        char byte = *text.start++;
        if (byte == '"')
            out->bytes[out->size++] = '"';
        out->bytes[out->size++] = (char)(is_line_end(byte) || !byte ? ' ' : byte);
    }
    out->bytes[out->size++] = '"';
    return true;
}

static bool add_digits(Sheet *sheet, Span digits)
{
    Error *error = sheet->reader->error;
    if (!begin_cell(sheet, 1) ||
        !buffer_append(&sheet->text, digits.start, span_length(digits), error))
        return false;
    bool like_thousands = span_length(digits) > 4 && digits.end[-4] == '.' &&
                          is_digit(digits.end[-2]) && *digits.start != '0';
    if (!like_thousands)
        return true;
    return buffer_append(&sheet->ambiguous_ends, &sheet->text.size, sizeof(size_t), error);
}

// Excel stores 5.1 as 5.0999999999999996, which would make a poor label.
static bool has_spare_digits(Span digits)
{
    size_t length = span_length(digits);
    return length > 16 &&
           (memmem(digits.start, length, "0000", 4) || memmem(digits.start, length, "9999", 4));
}

bool sheet_add_number(Sheet *sheet, Span digits, size_t style)
{
    enum { DAY = 86400, LONGEST_DURATION = 1000000 };
    double number;
    if (number_scan(digits.start, digits.end, '.', &number) != digits.end)
        return sheet_add_text(sheet, digits);
    NumberMeaning meaning = styles_meaning(&sheet->styles, style);
    if (meaning == MEANS_DURATION && fabs(number) < LONGEST_DURATION) {
        sheet->durations++;
        NumberText seconds = number_exact(round(number * DAY * 1000) / 1000);
        return add_digits(sheet, span_of(seconds.text));
    }
    if (meaning == MEANS_DATE) {
        NumberText date = styles_date(&sheet->styles, number);
        if (*date.text)
            return sheet_add_text(sheet, span_of(date.text));
    }
    if (!has_spare_digits(digits))
        return add_digits(sheet, digits);
    NumberText shortest = number_exact(number);
    return add_digits(sheet, span_of(shortest.text));
}

bool sheet_add_boolean(Sheet *sheet, bool value)
{
    return sheet_add_text(sheet, span_of(value ? "TRUE" : "FALSE"));
}

bool sheet_add_error(Sheet *sheet)
{
    if (!sheet->errors++)
        sheet->first_error_row = sheet->row;
    return sheet_add_text(sheet, span_of("?"));
}

bool sheet_refuse_formula(const Sheet *sheet, size_t row, size_t column)
{
    return FAIL(sheet->reader->error,
                "row %zu, column %zu holds a formula that was never calculated; "
                "open the workbook in a spreadsheet program, recalculate it and save it",
                row, column);
}

// Beside text such as 0,5 the number 1.234 is written as 1.2340, so that its point cannot be taken
// for a thousands separator.
static bool pad_ambiguous_numbers(Sheet *sheet)
{
    const size_t *ends = (const size_t *)(void *)sheet->ambiguous_ends.bytes;
    size_t count = sheet->ambiguous_ends.size / sizeof *ends, moved_from = sheet->text.size;
    if (!buffer_reserve(&sheet->text, count, sheet->reader->error))
        return false;
    sheet->text.size += count;
    for (size_t i = count; i-- > 0; moved_from = ends[i]) {
        char *end = sheet->text.bytes + ends[i];
        memmove(end + i + 1, end, moved_from - ends[i]);
        end[i] = '0';
    }
    return true;
}

static bool settle_decimal_mark(Sheet *sheet)
{
    Reader *reader = sheet->reader;
    if (!sheet->ambiguous_ends.size)
        return true;
    if (sheet->has_decimal_commas || reader->options.decimal == ',' ||
        reader->layout.decimal == ',')
        return pad_ambiguous_numbers(sheet);
    reader->layout.decimal_is_sure = true;
    return true;
}

static void add_notes(const Sheet *sheet)
{
    Reader *reader = sheet->reader;
    if (reader->other_sheets.count && !reader->options.sheet)
        reader_note(reader, "read the first sheet, %s; `sheet NAME` reads another: %s", sheet->name,
                    reader_summary(reader, reader->other_sheets));
    if (sheet->has_merges)
        reader_note(reader, "of cells that are merged, only the first has the value");
    if (sheet->errors)
        reader_note(reader, "an error such as #DIV/0! is a missing value: %zu cell%s, from row %zu",
                    sheet->errors, text_plural(sheet->errors), sheet->first_error_row);
    if (sheet->durations)
        reader_note(reader, "durations are read as seconds");
}

bool sheet_finish(Sheet *sheet, bool ok)
{
    Reader *reader = sheet->reader;
    ok = ok && settle_decimal_mark(sheet);
    buffer_free(&sheet->ambiguous_ends);
    buffer_free(&sheet->styles.formats);
    input_replace(&reader->input, sheet->text);
    if (!ok)
        return false;
    add_notes(sheet);
    reader->layout.separator = ',';
    if (orange_has_header(reader))
        return orange_read(reader);
    if (!delimited_read_header(reader))
        return false;
    orange_read_prefixes(reader);
    return true;
}
