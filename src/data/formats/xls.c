// Excel workbooks of 1993 to 2003: records for the whole workbook, then those of each sheet.
//
// libfreexl cannot serve here: it leaves out every formula's result, gives 1 for an error, and
// does not tell its caller that it has done so.
#include "data/reader/compound.h"
#include "delimited.h"
#include "sheet.h"
#include "xls_records.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define BEGIN_SIGNATURE "\x09\x08\x10" // some programs write the records without a compound file

enum { EXCEL_5 = 0x500, EXCEL_97 = 0x600, XLS_COLUMNS = 256, MOST_XLS_SHEETS = 10000 };

typedef enum { XLS_CELL_NUMBER, XLS_CELL_TEXT, XLS_CELL_BOOLEAN, XLS_CELL_ERROR } XlsCellType;

typedef struct {
    uint16_t row, column, style; // from 0
    XlsCellType type;
    size_t order; // in the file
    union {
        double number;
        size_t text; // where it begins in the workbook's `strings`
        bool boolean;
    };
} XlsCell;

typedef struct {
    Sheet sheet;
    Error *error;
    XlsRecords records;
    size_t sheet_offset;
    bool is_excel_5; // or 95: its text is in a code page, and not in UTF-16
    unsigned code_page;
    Buffer strings; // each ends in a NUL
    Buffer shared;  // a size_t for the start of each shared string
    Buffer cells;

    bool was_calculated; // by a spreadsheet program, which left its mark
    bool has_results;    // some formula's saved result is neither 0 nor empty
    bool has_formulas;
    XlsCell first_formula;
} XlsBook;

static bool xls_recognise(Span bytes, const LoadOptions *options)
{
    (void)options;
    return span_begins(bytes, COMPOUND_SIGNATURE) || span_begins(bytes, BEGIN_SIGNATURE);
}

static bool refuse_damaged(const XlsBook *book)
{
    return FAIL(book->error, "the workbook is damaged or cut short");
}

static bool refuse_unreadable(const XlsBook *book)
{
    error_set(book->error, "it has a password, is from before Excel 5, or is not a workbook");
    error_hint(book->error, "save it as CSV, or as .xlsx without a password");
    return false;
}

static bool take_code_page_string(XlsBook *book, size_t length_bytes)
{
    enum { MAC_ROMAN = 10000 };
    Span *body = &book->records.body;
    size_t length = (size_t)xls_take(&book->records, length_bytes);
    if (length > span_length(*body))
        return refuse_damaged(book);
    char own[16];
    snprintf(own, sizeof own, book->code_page == MAC_ROMAN ? "MACINTOSH" : "CP%u", book->code_page);
    const char *chosen = book->sheet.reader->options.encoding;
    InputFile text = {.bytes = {body->start, body->start + length}};
    bool is_ascii = true;
    for (size_t i = 0; i < length; i++)
        is_ascii &= isascii(body->start[i]) != 0;
    bool ok =
        (is_ascii || input_decode(&text, chosen ? chosen : own, NULL, book->error)) &&
        buffer_append(&book->strings, text.bytes.start, span_length(text.bytes), book->error) &&
        buffer_append(&book->strings, "", 1, book->error);
    input_close(&text);
    return ok;
}

// Appends it to `strings`, and gives its place there.
static bool take_string(XlsBook *book, size_t length_bytes, size_t *start)
{
    *start = book->strings.size;
    if (book->is_excel_5)
        return take_code_page_string(book, length_bytes);
    return xls_take_string(&book->records, length_bytes, &book->strings, book->error);
}

static bool read_sheet_entry(XlsBook *book)
{
    size_t offset = (size_t)xls_take(&book->records, 4), name;
    bool hidden = xls_take(&book->records, 1) & 3;
    bool has_cells = xls_take(&book->records, 1) == 0;
    if (!has_cells || book->sheet.reader->other_sheets.count == MOST_XLS_SHEETS)
        return true;
    if (!take_string(book, 1, &name))
        return false;
    if (sheet_offer(&book->sheet, book->strings.bytes + name, hidden))
        book->sheet_offset = offset;
    return true;
}

static bool read_number_format(XlsBook *book)
{
    size_t format = (size_t)xls_take(&book->records, 2), code;
    if (!take_string(book, book->is_excel_5 ? 1 : 2, &code))
        return false;
    styles_define_format(&book->sheet.styles, format, book->strings.bytes + code);
    return true;
}

static bool read_shared_strings(XlsBook *book)
{
    xls_take(&book->records, 4); // how often they are used
    uint64_t count = xls_take(&book->records, 4);
    while (count-- && xls_has_more(&book->records) && !book->records.is_damaged) {
        size_t start;
        if (!reader_check_cancel(book->sheet.reader) || !take_string(book, 2, &start))
            return false;
        if (!buffer_append(&book->shared, &start, sizeof start, book->error))
            return false;
    }
    return true;
}

static bool read_workbook_record(XlsBook *book)
{
    XlsRecords *records = &book->records;
    switch (records->type) {
    case XLS_PASSWORD:
        return refuse_unreadable(book);
    case XLS_SHEET:
        return read_sheet_entry(book);
    case XLS_NUMBER_FORMAT:
        return read_number_format(book);
    case XLS_SHARED_STRINGS:
        return read_shared_strings(book);
    case XLS_STYLE:
        xls_take(records, 2); // the font
        return styles_add(&book->sheet.styles, (size_t)xls_take(records, 2), book->error);
    case XLS_CODE_PAGE:
        book->code_page = (unsigned)xls_take(records, 2);
        return true;
    case XLS_DATE_1904:
        book->sheet.styles.from_1904 = xls_take(records, 2);
        return true;
    case XLS_CALCULATED_BY:
        book->was_calculated = true;
        return true;
    default:
        return true;
    }
}

static double double_of(uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// 30 bits: a whole number or the top of a double, and perhaps in hundredths.
static double take_short_number(XlsRecords *records)
{
    enum { IN_HUNDREDTHS = 1, IS_WHOLE = 2 };
    uint32_t bits = (uint32_t)xls_take(records, 4), value = bits & ~3U;
    double number = bits & IS_WHOLE ? (int32_t)value / 4.0 : double_of((uint64_t)value << 32);
    return bits & IN_HUNDREDTHS ? number / 100 : number;
}

static XlsCell take_place(XlsRecords *records)
{
    XlsCell cell = {.row = (uint16_t)xls_take(records, 2)};
    cell.column = (uint16_t)xls_take(records, 2);
    cell.style = (uint16_t)xls_take(records, 2);
    return cell;
}

static bool add_cell(XlsBook *book, XlsCell cell)
{
    if (cell.column >= XLS_COLUMNS)
        return refuse_damaged(book);
    cell.order = book->cells.size;
    return buffer_append(&book->cells, &cell, sizeof cell, book->error);
}

static bool add_text_cell(XlsBook *book, XlsCell cell)
{
    cell.type = XLS_CELL_TEXT;
    if (!take_string(book, 2, &cell.text))
        return false;
    return add_cell(book, cell);
}

// One number, or those of several neighbors, each after its style; then the last one's column.
static bool read_short_numbers(XlsBook *book)
{
    XlsRecords *records = &book->records;
    for (XlsCell cell = take_place(records);; cell.column++) {
        cell.number = take_short_number(records);
        if (!add_cell(book, cell))
            return false;
        if (span_length(records->body) <= 2)
            return true;
        cell.style = (uint16_t)xls_take(records, 2);
    }
}

static bool read_shared_text(XlsBook *book)
{
    XlsCell cell = take_place(&book->records);
    uint64_t index = xls_take(&book->records, 4);
    if (index >= book->shared.size / sizeof(size_t))
        return refuse_damaged(book);
    cell.type = XLS_CELL_TEXT;
    cell.text = ((const size_t *)(void *)book->shared.bytes)[index];
    return add_cell(book, cell);
}

// The text follows in a record of its own, perhaps after one that shares the formula.
static bool read_formula_text(XlsBook *book, XlsCell cell)
{
    XlsRecords *records = &book->records;
    while (xls_next_record(records) && records->type != XLS_FORMULA && records->type != XLS_END)
        if (records->type == XLS_FORMULA_TEXT)
            return add_text_cell(book, cell);
    return sheet_refuse_formula(&book->sheet, cell.row + 1U, cell.column + 1U);
}

// The saved result is a double, unless its top 16 bits are set: then its first byte tells its kind.
static bool read_formula(XlsBook *book)
{
    enum { RESULT_TEXT, RESULT_BOOLEAN, RESULT_ERROR, RESULT_EMPTY };
    XlsCell cell = take_place(&book->records);
    if (!book->has_formulas)
        book->first_formula = cell;
    book->has_formulas = true;
    uint64_t result = xls_take(&book->records, 8);
    if (result >> 48 != UINT16_MAX) {
        cell.number = double_of(result);
        book->has_results |= cell.number != 0;
        return add_cell(book, cell);
    }
    uint8_t kind = (uint8_t)result;
    if (kind == RESULT_EMPTY)
        return true;
    book->has_results = true;
    if (kind == RESULT_TEXT)
        return read_formula_text(book, cell);
    cell.type = kind == RESULT_BOOLEAN ? XLS_CELL_BOOLEAN : XLS_CELL_ERROR;
    cell.boolean = (uint8_t)(result >> 16);
    return add_cell(book, cell);
}

static bool read_sheet_record(XlsBook *book)
{
    XlsRecords *records = &book->records;
    XlsCell cell;
    switch (records->type) {
    case XLS_NUMBER:
        cell = take_place(records);
        cell.number = double_of(xls_take(records, 8));
        return add_cell(book, cell);
    case XLS_BOOLEAN_OR_ERROR:
        cell = take_place(records);
        cell.boolean = xls_take(records, 1);
        cell.type = xls_take(records, 1) ? XLS_CELL_ERROR : XLS_CELL_BOOLEAN;
        return add_cell(book, cell);
    case XLS_SHORT_NUMBER:
    case XLS_SHORT_NUMBERS:
        return read_short_numbers(book);
    case XLS_TEXT:
    case XLS_RICH_TEXT:
        return add_text_cell(book, take_place(records));
    case XLS_SHARED_TEXT:
        return read_shared_text(book);
    case XLS_FORMULA:
        return read_formula(book);
    case XLS_MERGED_CELLS:
        book->sheet.has_merges |= xls_take(records, 2) > 0;
        return true;
    default:
        return true;
    }
}

// From a BEGIN record to its END. A chart is a part within a sheet's, and has cells of its own.
static bool read_part(XlsBook *book, Span bytes, bool (*read_record)(XlsBook *))
{
    XlsRecords *records = &book->records;
    *records = (XlsRecords){.rest = bytes};
    if (!xls_next_record(records) || records->type != XLS_BEGIN)
        return refuse_damaged(book);
    uint64_t version = xls_take(records, 2);
    if (version != EXCEL_5 && version != EXCEL_97)
        return refuse_unreadable(book);
    book->is_excel_5 |= version == EXCEL_5;
    for (size_t depth = 1; depth > 0;) {
        if (!xls_next_record(records))
            return refuse_damaged(book);
        if (!reader_check_cancel(book->sheet.reader))
            return false;
        if (records->type == XLS_BEGIN)
            depth++;
        else if (records->type == XLS_END)
            depth--;
        else if (depth == 1 && !read_record(book))
            return false;
    }
    return true;
}

static int compare_cells(const void *first, const void *second)
{
    const XlsCell *a = first, *b = second;
    if (a->row != b->row)
        return a->row - b->row;
    if (a->column != b->column)
        return a->column - b->column;
    return (a->order > b->order) - (a->order < b->order);
}

static bool write_cell(XlsBook *book, const XlsCell *cell)
{
    Sheet *sheet = &book->sheet;
    sheet->row = cell->row + 1U;
    sheet->column = cell->column + 1U;
    if (cell->type == XLS_CELL_TEXT)
        return sheet_add_text(sheet, span_of(book->strings.bytes + cell->text));
    if (cell->type == XLS_CELL_BOOLEAN)
        return sheet_add_boolean(sheet, cell->boolean);
    if (cell->type == XLS_CELL_ERROR || !isfinite(cell->number))
        return sheet_add_error(sheet);
    NumberText digits = number_exact(cell->number);
    return sheet_add_number(sheet, span_of(digits.text), cell->style);
}

// Some programs store the cells as they were filled in: in any order, and the same one again.
static bool write_cells(XlsBook *book)
{
    XlsCell *cells = (XlsCell *)(void *)book->cells.bytes;
    size_t count = book->cells.size / sizeof *cells;
    if (count)
        qsort(cells, count, sizeof *cells, compare_cells);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && cells[i + 1].row == cells[i].row &&
            cells[i + 1].column == cells[i].column)
            continue;
        if (!reader_check_cancel(book->sheet.reader) || !write_cell(book, &cells[i]))
            return false;
    }
    return true;
}

static bool read_workbook(XlsBook *book, Buffer *stream)
{
    Span bytes = book->sheet.reader->input.bytes;
    if (!input_check_size(span_length(bytes), book->error))
        return false;
    if (span_begins(bytes, COMPOUND_SIGNATURE)) {
        if (!compound_read_stream(bytes, "Workbook", stream, book->error))
            return false;
        if (!stream->size && !compound_read_stream(bytes, "Book", stream, book->error))
            return false;
        if (!stream->size)
            return refuse_unreadable(book);
        bytes = (Span){stream->bytes, stream->bytes + stream->size};
    }
    if (!read_part(book, bytes, read_workbook_record) || !sheet_check_chosen(&book->sheet))
        return false;
    if (book->sheet_offset >= span_length(bytes))
        return refuse_damaged(book);
    if (!read_part(book, (Span){bytes.start + book->sheet_offset, bytes.end}, read_sheet_record))
        return false;
    // A library that cannot calculate saves 0 or nothing for every formula.
    const XlsCell *formula = &book->first_formula;
    if (book->has_formulas && !book->has_results && !book->was_calculated)
        return sheet_refuse_formula(&book->sheet, formula->row + 1U, formula->column + 1U);
    return write_cells(book);
}

static bool xls_read(Reader *reader)
{
    XlsBook book = {.sheet.reader = reader, .error = reader->error, .code_page = 1252};
    Buffer stream = {0};
    bool ok = read_workbook(&book, &stream);
    buffer_free(&stream);
    buffer_free(&book.strings);
    buffer_free(&book.shared);
    buffer_free(&book.cells);
    return sheet_finish(&book.sheet, ok);
}

const FileFormat format_xls = {
    .name = "xls",
    .is_binary = true,
    .recognise = xls_recognise,
    .read = xls_read,
    .split_row = delimited_split_row,
    .comment = '#',
    .has_sheets = true,
    .short_rows = true,
};
