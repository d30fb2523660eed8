// Excel workbooks since 2007: a zip archive of XML parts, which name each other in their relations.
#include "data/reader/zip.h"
#include "delimited.h"
#include "sheet.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { SHEET_ROWS = 1 << 20, SHEET_COLUMNS = 1 << 14, MOST_SHEETS = 10000 };

typedef enum { VALUE_NUMBER, VALUE_SHARED, VALUE_BOOLEAN, VALUE_ERROR, VALUE_TEXT } XlsxCellType;

typedef struct {
    XlsxCellType type;
    size_t style;
    bool has_formula, has_result, has_inline_text;
} XlsxCell;

typedef struct {
    Sheet sheet;
    Arena *arena;
    Error *error;
    const char *folder;             // of the part whose relations are being read
    Strings sheet_ids, sheet_parts; // of the sheets that hold cells
    const char *workbook_part, *sheet_part, *strings_part, *styles_part;
    bool in_cell_styles;

    Buffer value;               // of the cell or shared string being read
    bool in_value, in_phonetic; // the latter: inside a pronunciation guide
    Buffer strings, ends;       // the shared strings end to end, and a size_t for the end of each
    XlsxCell cell;

    bool asks_to_calculate;             // when it is next opened
    bool has_results;                   // some formula's saved result is not 0
    size_t formula_row, formula_column; // of the first formula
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

static bool is_true(const char *value)
{
    return is(value, "1") || is(value, "true");
}

// The name in the archive of a relation's target, which may be absolute or climb with "..".
static const char *resolve(Workbook *book, const char *target)
{
    char *path =
        arena_format(book->arena, "%s/%s", strspn(target, "/\\") ? "" : book->folder, target);
    Strings steps = {0};
    for (const char *step; (step = strsep(&path, "/\\"));) {
        if (is(step, ".."))
            steps.count -= steps.count > 0;
        else if (*step && !is(step, "."))
            strings_add(&steps, book->arena, step);
    }
    return strings_join(steps, "/", book->arena);
}

static bool open_in_relations(void *context, const char *element, const char **attributes)
{
    static const char *const without_cells[] = {"chartsheet", "dialogsheet", "xlMacrosheet", NULL};
    Workbook *book = context;
    if (!is(element, "Relationship") || book->sheet_ids.count == MOST_SHEETS)
        return true;
    const char *type = xml_attribute(attributes, "Type"), *slash = strrchr(type, '/');
    const char *target = xml_attribute(attributes, "Target");
    type = slash ? slash + 1 : type;
    if (is(type, "officeDocument") && !book->workbook_part) {
        book->workbook_part = resolve(book, target);
    } else if (is(type, "sharedStrings") && !book->strings_part) {
        book->strings_part = resolve(book, target);
    } else if (is(type, "styles") && !book->styles_part) {
        book->styles_part = resolve(book, target);
    } else if (!span_among(span_of(type), without_cells)) {
        strings_format(&book->sheet_ids, book->arena, "%s", xml_attribute(attributes, "Id"));
        strings_add(&book->sheet_parts, book->arena, resolve(book, target));
    }
    return true;
}

// Those of the part, or of the whole archive if that is "".
static bool read_relations(Zip *zip, Workbook *book, const char *part)
{
    const char *slash = strrchr(part, '/'), *name = slash ? slash + 1 : part;
    book->folder = arena_copy(book->arena, part, (size_t)(name - part));
    book->sheet_ids = book->sheet_parts = (Strings){0};
    const char *relations = arena_format(book->arena, "%s_rels/%s.rels", book->folder, name);
    if (!zip_has(zip, relations))
        return true;
    return zip_read_xml(zip, relations, (XmlHandlers){.open = open_in_relations}, book);
}

static bool open_in_workbook(void *context, const char *element, const char **attributes)
{
    Workbook *book = context;
    book->sheet.styles.from_1904 |= is_true(xml_attribute(attributes, "date1904"));
    book->asks_to_calculate |= is_true(xml_attribute(attributes, "fullCalcOnLoad"));
    if (!is(element, "sheet") || book->sheet.reader->other_sheets.count == MOST_SHEETS)
        return true;
    const char *id = xml_attribute(attributes, "id");
    size_t i = 0;
    while (i < book->sheet_ids.count && !is(book->sheet_ids.items[i], id))
        i++;
    bool hidden = strcasestr(xml_attribute(attributes, "state"), "hidden");
    if (i < book->sheet_ids.count &&
        sheet_offer(&book->sheet, xml_attribute(attributes, "name"), hidden))
        book->sheet_part = book->sheet_parts.items[i];
    return true;
}

static bool open_in_styles(void *context, const char *element, const char **attributes)
{
    Workbook *book = context;
    size_t format = strtoul(xml_attribute(attributes, "numFmtId"), NULL, 10);
    // After the styles come formats for conditions, whose numbers mean nothing here.
    if (is(element, "numFmt") && !book->sheet.styles.formats.size)
        styles_define_format(&book->sheet.styles, format, xml_attribute(attributes, "formatCode"));
    book->in_cell_styles |= is(element, "cellXfs");
    if (!book->in_cell_styles || !is(element, "xf"))
        return true;
    return styles_add(&book->sheet.styles, format, book->error);
}

static bool close_in_styles(void *context, const char *element)
{
    ((Workbook *)context)->in_cell_styles &= !is(element, "cellXfs");
    return true;
}

// Inline text replaces the value that some programs write beside it.
static bool open_value(void *context, const char *element, const char **attributes)
{
    (void)attributes;
    Workbook *book = context;
    if (is(element, "is")) {
        book->cell.has_inline_text = true;
        book->cell.type = VALUE_TEXT;
        book->value.size = 0;
    }
    bool is_value = is(element, "v") && !book->cell.has_inline_text;
    book->cell.has_result |= is_value || book->cell.has_inline_text;
    book->in_phonetic |= is(element, "rPh");
    book->in_value = !book->in_phonetic && (is_value || is(element, "t"));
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

// Takes an escape such as _x000A_, which stands for one unit of UTF-16.
static bool take_escape(Span *text, int32_t *unit)
{
    char digits[5] = {0};
    if (span_length(*text) < 7 || memcmp(text->start, "_x", 2) != 0 || text->start[6] != '_')
        return false;
    memcpy(digits, text->start + 2, 4);
    if (strspn(digits, "0123456789ABCDEFabcdef") != 4)
        return false;
    *unit = (int32_t)strtol(digits, NULL, 16);
    text->start += 7;
    return true;
}

// In place, since a character is shorter than its escape.
static Span unescaped_value(Workbook *book)
{
    Span text = value_of(book);
    if (!span_has(text, '_'))
        return text;
    char *to = book->value.bytes;
    while (span_length(text)) {
        int32_t unit, second;
        if (take_escape(&text, &unit)) {
            if (unit >> 10 == 0xD800 >> 10 && take_escape(&text, &second))
                unit = 0x10000 + ((unit & 0x3FF) << 10) + (second & 0x3FF);
            to += utf8proc_encode_char(utf8proc_codepoint_valid(unit) ? unit : 0xFFFD,
                                       (utf8proc_uint8_t *)to);
        } else {
            *to++ = *text.start++;
        }
    }
    return (Span){book->value.bytes, to};
}

static bool close_in_strings(void *context, const char *element)
{
    Workbook *book = context;
    close_value(book, element);
    if (!is(element, "si"))
        return true;
    Span value = unescaped_value(book);
    book->value.size = 0;
    return buffer_append(&book->strings, value.start, span_length(value), book->error) &&
           buffer_append(&book->ends, &book->strings.size, sizeof(size_t), book->error);
}

static bool open_row(Workbook *book, const char *number)
{
    size_t row = *number ? strtoul(number, NULL, 10) : book->sheet.row + 1;
    if (row <= book->sheet.row || row > SHEET_ROWS)
        return FAIL(book->error, "the workbook is damaged: its rows are out of order");
    book->sheet.row = row;
    book->sheet.column = 0;
    return true;
}

static XlsxCellType cell_type(const char *type)
{
    if (!*type || is(type, "n"))
        return VALUE_NUMBER;
    if (is(type, "s"))
        return VALUE_SHARED;
    if (is(type, "b"))
        return VALUE_BOOLEAN;
    return is(type, "e") ? VALUE_ERROR : VALUE_TEXT;
}

static bool open_cell(Workbook *book, const char **attributes)
{
    const char *reference = xml_attribute(attributes, "r");
    size_t column = 0;
    for (; *reference >= 'A' && *reference <= 'Z' && column <= SHEET_COLUMNS; reference++)
        column = column * 26 + (size_t)(*reference - 'A' + 1);
    Sheet *sheet = &book->sheet;
    column = column ? column : sheet->column + 1;
    if (!sheet->row || column <= sheet->column || column > SHEET_COLUMNS)
        return FAIL(book->error, "the workbook is damaged: the cells of row %zu are out of order",
                    sheet->row);
    sheet->column = column;
    book->cell = (XlsxCell){.type = cell_type(xml_attribute(attributes, "t")),
                            .style = strtoul(xml_attribute(attributes, "s"), NULL, 10)};
    book->value.size = 0;
    return true;
}

static bool open_in_sheet(void *context, const char *element, const char **attributes)
{
    Workbook *book = context;
    if (is(element, "c"))
        return open_cell(book, attributes);
    if (is(element, "row"))
        return open_row(book, xml_attribute(attributes, "r"));
    book->cell.has_formula |= is(element, "f");
    book->sheet.has_merges |= is(element, "mergeCell");
    return open_value(context, element, attributes);
}

static bool find_shared(Workbook *book, Span *value)
{
    const size_t *ends = (const size_t *)(void *)book->ends.bytes;
    size_t count = book->ends.size / sizeof *ends;
    double index;
    if (number_scan(value->start, value->end, '.', &index) != value->end || index < 0 ||
        index >= (double)count)
        return FAIL(book->error,
                    "the workbook is damaged: row %zu refers to text that is not there",
                    book->sheet.row);
    size_t i = (size_t)index;
    *value = (Span){book->strings.bytes + (i ? ends[i - 1] : 0), book->strings.bytes + ends[i]};
    return true;
}

// Only a formula that gives text may have an empty result.
static bool check_formula(Workbook *book, Span result)
{
    const Sheet *sheet = &book->sheet;
    if (!span_length(result) && (!book->cell.has_result || book->cell.type != VALUE_TEXT))
        return sheet_refuse_formula(sheet, sheet->row, sheet->column);
    book->has_results |= span_length(result) && !span_is(result, "0") && !span_is(result, "0.0");
    if (!book->formula_row) {
        book->formula_row = sheet->row;
        book->formula_column = sheet->column;
    }
    return true;
}

static bool close_in_sheet(void *context, const char *element)
{
    Workbook *book = context;
    Sheet *sheet = &book->sheet;
    close_value(book, element);
    Span value = value_of(book);
    if (!is(element, "c"))
        return true;
    if (book->cell.has_formula && !check_formula(book, value))
        return false;
    if (!span_length(value) || !sheet->column)
        return true;
    switch (book->cell.type) {
    case VALUE_NUMBER:
        return sheet_add_number(sheet, value, book->cell.style);
    case VALUE_SHARED:
        return find_shared(book, &value) && sheet_add_text(sheet, value);
    case VALUE_BOOLEAN:
        return sheet_add_boolean(sheet, !span_is(value, "0") && !span_is(value, "false"));
    case VALUE_ERROR:
        return sheet_add_error(sheet);
    default:
        return sheet_add_text(sheet, unescaped_value(book));
    }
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

static bool find_parts(Zip *zip, Workbook *book)
{
    if (!read_relations(zip, book, ""))
        return false;
    const char *workbook = book->workbook_part ? book->workbook_part : "xl/workbook.xml";
    if (!zip_has(zip, workbook) || zip_has(zip, "xl/workbook.bin"))
        return refuse_archive(zip);
    if (!read_relations(zip, book, workbook))
        return false;
    return zip_read_xml(zip, workbook, (XmlHandlers){.open = open_in_workbook}, book);
}

static bool read_sheet(Zip *zip, Workbook *book)
{
    if (!find_parts(zip, book) || !sheet_check_chosen(&book->sheet))
        return false;
    bool has_styles = book->styles_part && zip_has(zip, book->styles_part);
    XmlHandlers styles = {open_in_styles, NULL, close_in_styles};
    if (has_styles && !zip_read_xml(zip, book->styles_part, styles, book))
        return false;
    bool has_strings = book->strings_part && zip_has(zip, book->strings_part);
    XmlHandlers strings = {open_value, add_to_value, close_in_strings};
    if (has_strings && !zip_read_xml(zip, book->strings_part, strings, book))
        return false;
    XmlHandlers cells = {open_in_sheet, add_to_value, close_in_sheet};
    if (!zip_read_xml(zip, book->sheet_part, cells, book))
        return false;
    // A library that cannot calculate saves 0 for every formula, and asks the next program to do
    // it.
    if (book->asks_to_calculate && book->formula_row && !book->has_results)
        return sheet_refuse_formula(&book->sheet, book->formula_row, book->formula_column);
    return true;
}

static bool xlsx_read(Reader *reader)
{
    Zip zip = {
        .bytes = reader->input.bytes, .progress = reader->report->progress, .error = reader->error};
    Workbook book = {.sheet.reader = reader, .arena = &reader->arena, .error = reader->error};
    bool ok = zip_open(&zip) && read_sheet(&zip, &book);
    zip_close(&zip);
    buffer_free(&book.value);
    buffer_free(&book.strings);
    buffer_free(&book.ends);
    return sheet_finish(&book.sheet, ok);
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
