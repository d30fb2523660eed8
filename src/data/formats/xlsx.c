// Excel workbooks. The sheet is written out as comma-separated text, so that titles, headers and
// numbers stored as text are dealt with as in any other file.
#include "data/reader/reader.h"
#include "data/table/label.h"
#include "delimited.h"
#include "xlsx_dates.h"

#include <stdlib.h>

enum { SHEET_ROWS = 1 << 20, SHEET_COLUMNS = 1 << 14, MOST_SHEETS = 10000 };

typedef enum { VALUE_NUMBER, VALUE_DATE, VALUE_SHARED, VALUE_BOOLEAN, VALUE_TEXT } XlsxCellType;

typedef struct {
    Reader *reader;
    Error *error;
    Strings sheets; // those that are not hidden
    const char *sheet_name, *sheet_id, *sheet_part, *strings_part, *styles_part;
    XlsxDates dates;

    Buffer value;               // of the cell or shared string being read
    bool in_value, in_phonetic; // the latter: inside a pronunciation guide
    Buffer strings, ends;       // the shared strings end to end, and a size_t for the end of each
    XlsxCellType type;
    bool has_formula, has_merges;
    size_t row, column, separators; // from 1; and how many this row has so far
    Buffer text;
} Workbook;

static bool xlsx_recognise(Span bytes, const LoadOptions *options)
{
    (void)options;
    return span_length(bytes) >= 4 && memcmp(bytes.start, "PK\3\4", 4) == 0;
}

static bool is(const char *name, const char *wanted)
{
    return *name == *wanted && strcmp(name, wanted) == 0;
}

static bool open_in_workbook(void *context, const char *element, const char **attributes)
{
    Workbook *book = context;
    Arena *arena = &book->reader->arena;
    const char *wanted = book->reader->options.sheet;
    const char *from_1904 = xml_attribute(attributes, "date1904");
    book->dates.from_1904 |= is(from_1904, "1") || is(from_1904, "true");
    if (!is(element, "sheet") || book->sheets.count == MOST_SHEETS)
        return true;
    const char *name = xml_attribute(attributes, "name");
    bool hidden = strcasestr(xml_attribute(attributes, "state"), "hidden");
    if (!book->sheet_id && (wanted ? text_same(name, wanted) : !hidden)) {
        book->sheet_name = reader_quote(book->reader, name);
        book->sheet_id = arena_format(arena, "%s", xml_attribute(attributes, "id"));
    } else if (!hidden) {
        strings_add(&book->sheets, arena, reader_quote(book->reader, name));
    }
    return true;
}

static bool open_in_relations(void *context, const char *element, const char **attributes)
{
    Workbook *book = context;
    const char *target = xml_attribute(attributes, "Target"), **part = NULL;
    if (is(element, "Relationship") && is(xml_attribute(attributes, "Id"), book->sheet_id))
        part = &book->sheet_part;
    else if (strstr(xml_attribute(attributes, "Type"), "/sharedStrings"))
        part = &book->strings_part;
    else if (strstr(xml_attribute(attributes, "Type"), "/styles"))
        part = &book->styles_part;
    if (part && !*part)
        *part = arena_format(&book->reader->arena, "%s%s", *target == '/' ? "" : "xl/",
                             target + (*target == '/'));
    return true;
}

static bool open_value(void *context, const char *element, const char **attributes)
{
    (void)attributes;
    Workbook *book = context;
    book->in_phonetic |= is(element, "rPh");
    book->in_value = !book->in_phonetic && (is(element, "v") || is(element, "t"));
    return true;
}

static void close_value(Workbook *book, const char *element)
{
    book->in_value = false;
    book->in_phonetic &= !is(element, "rPh");
}

static bool add_to_value(void *context, Span text)
{
    Workbook *book = context;
    if (book->value.size > LONGEST_LINE)
        return FAIL(book->error, "a cell is longer than the limit of %d MB",
                    LONGEST_LINE / 1000000);
    if (!book->in_value)
        return true;
    return buffer_append(&book->value, text.start, span_length(text), book->error);
}

static Span value_of(const Workbook *book)
{
    const Buffer *value = &book->value;
    return value->size ? (Span){value->bytes, value->bytes + value->size} : span_of("");
}

static bool close_in_strings(void *context, const char *element)
{
    Workbook *book = context;
    close_value(book, element);
    if (!is(element, "si"))
        return true;
    Span value = value_of(book);
    book->value.size = 0;
    return buffer_append(&book->strings, value.start, span_length(value), book->error) &&
           buffer_append(&book->ends, &book->strings.size, sizeof(size_t), book->error);
}

static bool repeat(Workbook *book, char byte, size_t times)
{
    if (!input_check_size(book->text.size + times, book->error) ||
        !buffer_reserve(&book->text, times, book->error))
        return false;
    memset(book->text.bytes + book->text.size, byte, times);
    book->text.size += times;
    return true;
}

static bool open_row(Workbook *book, const char *number)
{
    size_t row = *number ? strtoul(number, NULL, 10) : book->row + 1;
    if (row <= book->row || row > SHEET_ROWS)
        return FAIL(book->error, "the workbook is damaged: its rows are out of order");
    size_t line_ends = row - (book->row ? book->row : 1);
    book->row = row;
    book->column = book->separators = 0;
    return repeat(book, '\n', line_ends);
}

static XlsxCellType cell_type(const Workbook *book, const char **attributes)
{
    const char *type = xml_attribute(attributes, "t");
    if (is(type, "s"))
        return VALUE_SHARED;
    if (is(type, "b"))
        return VALUE_BOOLEAN;
    if (*type && !is(type, "n"))
        return VALUE_TEXT;
    size_t style = strtoul(xml_attribute(attributes, "s"), NULL, 10);
    return dates_has_style(&book->dates, style) ? VALUE_DATE : VALUE_NUMBER;
}

static bool open_cell(Workbook *book, const char **attributes)
{
    const char *reference = xml_attribute(attributes, "r");
    size_t column = 0;
    for (; *reference >= 'A' && *reference <= 'Z' && column <= SHEET_COLUMNS; reference++)
        column = column * 26 + (size_t)(*reference - 'A' + 1);
    column = column ? column : book->column + 1;
    if (column <= book->column || column > SHEET_COLUMNS)
        return FAIL(book->error, "the workbook is damaged: the cells of row %zu are out of order",
                    book->row);
    book->column = column;
    book->type = cell_type(book, attributes);
    book->value.size = 0;
    book->has_formula = false;
    return true;
}

static bool open_in_sheet(void *context, const char *element, const char **attributes)
{
    Workbook *book = context;
    if (is(element, "c"))
        return open_cell(book, attributes);
    if (is(element, "row"))
        return open_row(book, xml_attribute(attributes, "r"));
    book->has_formula |= is(element, "f");
    book->has_merges |= is(element, "mergeCell");
    return open_value(context, element, attributes);
}

static bool write_text(Workbook *book, Span value)
{
    Buffer *text = &book->text;
    if (!buffer_reserve(text, 2 * span_length(value) + 2, book->error))
        return false;
    text->bytes[text->size++] = '"';
    while (span_length(value)) {
        // Line breaks become spaces, so that each line stays the sheet's row of that number.
        if (span_take(&value, "_x000D_"))
            continue;
        char byte = *value.start++;
        if (byte == '"')
            text->bytes[text->size++] = '"';
        text->bytes[text->size++] = (char)(is_line_end(byte) ? ' ' : byte);
    }
    text->bytes[text->size++] = '"';
    return true;
}

// 1.234 is written as 1.2340, so that its point cannot be taken for a thousands separator.
static bool write_number(Workbook *book, Span value)
{
    double number;
    if (number_scan(value.start, value.end, '.', &number) != value.end)
        return write_text(book, value);
    NumberText date =
        book->type == VALUE_DATE ? dates_text(&book->dates, number) : (NumberText){{0}};
    if (*date.text)
        return write_text(book, span_of(date.text));
    bool three_decimals = span_length(value) > 4 && value.end[-4] == '.' && is_digit(value.end[-2]);
    return buffer_append(&book->text, value.start, span_length(value), book->error) &&
           repeat(book, '0', three_decimals);
}

static bool find_shared(Workbook *book, Span *value)
{
    const size_t *ends = (const size_t *)(void *)book->ends.bytes;
    size_t count = book->ends.size / sizeof *ends;
    double index;
    if (number_scan(value->start, value->end, '.', &index) != value->end || index < 0 ||
        index >= (double)count)
        return FAIL(book->error,
                    "the workbook is damaged: row %zu refers to text that is not there", book->row);
    size_t i = (size_t)index;
    *value = (Span){book->strings.bytes + (i ? ends[i - 1] : 0), book->strings.bytes + ends[i]};
    return true;
}

static bool close_in_sheet(void *context, const char *element)
{
    Workbook *book = context;
    close_value(book, element);
    Span value = value_of(book);
    if (!is(element, "c"))
        return true;
    bool numeric = book->type == VALUE_NUMBER || book->type == VALUE_DATE;
    if (!span_length(value) && book->has_formula && numeric)
        return FAIL(book->error,
                    "row %zu, column %zu holds a formula that was never calculated; "
                    "open the workbook in a spreadsheet program and save it",
                    book->row, book->column);
    if (!span_length(value) || !book->column)
        return true;
    if (!repeat(book, ',', book->column - 1 - book->separators))
        return false;
    book->separators = book->column - 1;
    if (numeric)
        return write_number(book, value);
    if (book->type == VALUE_BOOLEAN)
        value = span_of(span_is(value, "0") || span_is(value, "false") ? "FALSE" : "TRUE");
    if (book->type == VALUE_SHARED && !find_shared(book, &value))
        return false;
    return write_text(book, value);
}

static bool refuse_archive(Zip *zip)
{
    if (zip_has(zip, "content.xml") || zip_has(zip, "xl/workbook.bin"))
        return FAIL(zip->error,
                    "it is an %s file, which knnlab does not read; save it as .xlsx or CSV",
                    zip_has(zip, "content.xml") ? "OpenDocument .ods" : "Excel .xlsb");
    error_set(zip->error, "it is a zip archive but not an .xlsx workbook");
    error_hint(zip->error, "unpack it, and load the data file that is inside");
    return false;
}

static bool read_sheet(Zip *zip, Workbook *book)
{
    static const char workbook[] = "xl/workbook.xml", relations[] = "xl/_rels/workbook.xml.rels";
    Reader *reader = book->reader;
    if (!zip_has(zip, workbook))
        return refuse_archive(zip);
    if (!zip_read_xml(zip, workbook, (XmlHandlers){.open = open_in_workbook}, book))
        return false;
    if (!book->sheet_id && reader->options.sheet)
        return FAIL(book->error, "no sheet is called '%s'; it has %s", reader->options.sheet,
                    strings_summary(book->sheets, 8, &reader->arena));
    reader->other_sheets = book->sheets;
    if (book->sheet_id &&
        !zip_read_xml(zip, relations, (XmlHandlers){.open = open_in_relations}, book))
        return false;
    if (!book->sheet_part)
        return FAIL(book->error, "the workbook has no sheet that can be read");
    bool has_styles = book->styles_part && zip_has(zip, book->styles_part);
    if (has_styles && !dates_read_styles(&book->dates, zip, book->styles_part))
        return false;
    bool has_strings = book->strings_part && zip_has(zip, book->strings_part);
    XmlHandlers strings = {open_value, add_to_value, close_in_strings};
    if (has_strings && !zip_read_xml(zip, book->strings_part, strings, book))
        return false;
    XmlHandlers cells = {open_in_sheet, add_to_value, close_in_sheet};
    return zip_read_xml(zip, book->sheet_part, cells, book);
}

// Replaces the input with the sheet as text, a line for each of its rows, and reads that.
static bool xlsx_read(Reader *reader)
{
    Zip zip = {
        .bytes = reader->input.bytes, .progress = reader->report->progress, .error = reader->error};
    Workbook book = {.reader = reader, .error = reader->error};
    bool ok = zip_open(&zip) && read_sheet(&zip, &book);
    zip_close(&zip);
    buffer_free(&book.value);
    buffer_free(&book.strings);
    buffer_free(&book.ends);
    buffer_free(&book.dates.styles);
    input_replace(&reader->input, book.text);
    if (!ok)
        return false;
    if (book.sheets.count && !reader->options.sheet)
        reader_note(reader, "read the first sheet, %s; `sheet NAME` reads another: %s",
                    book.sheet_name, reader_summary(reader, book.sheets));
    if (book.has_merges)
        reader_note(reader, "of cells that are merged, only the first has the value");
    reader->layout.separator = ',';
    return delimited_read_header(reader);
}

const FileFormat format_xlsx = {
    .name = "xlsx",
    .is_binary = true,
    .recognise = xlsx_recognise,
    .read = xlsx_read,
    .split_row = delimited_split_row,
    .comment = '#',
    .has_sheets = true,
    .short_rows = true,
};
