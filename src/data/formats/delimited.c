// Text with one row per line and a separator between the fields.
#include "delimited.h"

#include "data/infer/dialect.h"
#include "data/infer/header.h"
#include "data/table/label.h"
#include "orange.h"
#include "quoting.h"

#include <sys/param.h>

bool delimited_split_row(const Reader *reader, Span text, TextField *fields, Error *error)
{
    const RowLayout *layout = &reader->layout;
    size_t width = reader->table->column_count;
    TextRecord record = record_read(text, layout->separator, fields, width);
    if (record.count == width)
        return true;
    if (record.count > width && record.filled <= width && layout->spare_separators)
        return true;
    if (record.count < width && reader->format->short_rows) {
        for (size_t column = record.count; column < width; column++)
            fields[column] = (TextField){span_of(""), UNQUOTED};
        return true;
    }
    error_set(error, "%zu field%s where the table has %zu: '%s'", record.count,
              text_plural(record.count), width, label_excerpt(record.text).text);
    if (reader->format->has_sheets)
        error_hint(error, "move or delete the cells that lie beside the table");
    else if (record.count < width)
        error_hint(error, "write ? for a missing value, or delete the line if it is not a row");
    else if (layout->separator == '\t')
        error_hint(error, "if tabs only line the columns up, add `sep space`");
    else
        error_hint(error, "put quotes around a value that holds the separator, name another with "
                          "`sep S`, or delete the line if it is not a row");
    return false;
}

// Empty fields that end every row do not count as columns.
static size_t table_width(const Reader *reader, const Preview *preview)
{
    size_t width = 1;
    for (size_t i = 0; i < preview->count; i++) {
        const TextRecord *record = &preview->rows[i].record;
        if (record->count == preview->usual || reader->format->short_rows)
            width = MAX(width, MIN(record->filled, record->count));
    }
    return width;
}

// If the last field is sometimes empty, an extra separator may mean that a value was cut in two.
static bool last_field_is_always_there(const Preview *preview, size_t from, size_t width)
{
    for (size_t i = from; i < preview->count; i++)
        if (preview->rows[i].record.filled < width)
            return false;
    return true;
}

static bool is_first_field_above(const Preview *preview, size_t from, size_t row, Span text)
{
    for (size_t other = from; other < row; other++)
        if (span_equal(text, preview->rows[other].fields[0].text))
            return true;
    return false;
}

// R leaves out the name of the column that names the rows. It calls a copy of row 7 "7.1".
static bool begins_with_row_names(const Preview *preview, size_t from)
{
    for (size_t i = from; i < preview->count; i++) {
        TextField field = preview->rows[i].fields[0];
        Span text = field.text;
        if (is_first_field_above(preview, from, i, text))
            return false;
        double number;
        if (field.quoting != UNQUOTED ||
            number_scan(text.start, text.end, '.', &number) != text.end)
            continue;
        const char *point = memchr(text.start, '.', span_length(text));
        if (point && !is_first_field_above(preview, from, i, (Span){text.start, point}))
            return false;
        // Between commas, a number may be data that a decimal comma cut in two. In a short file
        // such numbers are row names only if they count 1, 2, 3...
        if (preview->separator == ',' && preview->count < 20 && number != (double)(i - from + 1))
            return false;
    }
    return true;
}

static bool refuse_header(Reader *reader, const PreviewRow *row, size_t width)
{
    error_set(reader->error, "the header has %zu names, but the rows have %zu fields",
              row->record.filled, width);
    error_hint(reader->error, "give each column one name, or delete that line if it is a title");
    return reader_fail_at(reader, row->record.text.start);
}

static bool name_columns(Reader *reader, const Preview *preview, HeaderPlace header)
{
    size_t width = reader->table->column_count, count = header.names->record.count;
    bool shifted = count < width && !reader->format->short_rows;
    if (shifted && !begins_with_row_names(preview, header.first_row))
        return refuse_header(reader, header.names, width);
    TextField *names = ARENA_TRY(&reader->arena, TextField, width, reader->error);
    if (!names)
        return false;
    for (size_t column = 0; column < width; column++)
        names[column] = (TextField){span_of(""), UNQUOTED};
    size_t first = shifted ? 1 : 0;
    for (size_t i = 0; i < MIN(count, width - first); i++)
        names[first + i] = header.names->fields[i];
    if (shifted)
        reader_note(reader, "the header is one name short, so column 1 is taken to name the rows");
    if (header.doubtful)
        reader_note(reader, "%s is taken as the column names; `header no` makes it a row",
                    reader_place(reader, header.names->record.text.start).text);
    return reader_name_columns(reader, names);
}

// NumPy writes the names as a comment above the first row.
static bool name_from_comment(Reader *reader, Span comment)
{
    size_t width = reader->table->column_count;
    char separator = reader->layout.separator;
    bool may_name =
        reader->options.header != HEADER_NO && comment.start && span_take(&comment, "# ");
    if (!may_name || record_read(comment, separator, NULL, 0).filled != width) {
        if (reader->options.header == HEADER_GUESS && !reader->training)
            reader_note(reader,
                        "no header: the columns are c1 to c%zu; `header yes` reads the "
                        "first row as names",
                        width);
        return true;
    }
    TextField *names = ARENA_TRY(&reader->arena, TextField, width, reader->error);
    if (!names)
        return false;
    record_read(comment, separator, names, width);
    reader_note(reader, "the column names are from the comment on %s; `header no` ignores it",
                reader_place(reader, comment.start).text);
    return reader_name_columns(reader, names);
}

static bool skip_titles(Reader *reader, const Preview *preview, HeaderPlace header)
{
    size_t titles = header.first_row - (header.names != NULL);
    if (!titles)
        return true;
    const PreviewRow *last = &preview->rows[titles - 1];
    size_t width = reader->table->column_count;
    bool found_no_names = !header.names && reader->options.header == HEADER_GUESS;
    bool looks_like_names = last->words > 1 && 2 * last->words > width && preview->separator != ' ';
    if (found_no_names && looks_like_names)
        return refuse_header(reader, last, width);
    reader_note(reader, "skipped %zu line%s above the table, from '%s'", titles,
                text_plural(titles), label_excerpt(preview->rows[0].record.text).text);
    return true;
}

// A header with more names than the rows have fields is refused, unless it is a title above
// another.
static const PreviewRow *overlong_header(const Preview *preview, HeaderPlace header, size_t width)
{
    if (header.names || header.first_row + 1 >= preview->count)
        return NULL;
    const PreviewRow *row = &preview->rows[header.first_row];
    return row->record.filled > width && !row->numbers && row[1].numbers ? row : NULL;
}

bool delimited_read_header(Reader *reader)
{
    RowLayout *layout = &reader->layout;
    Preview preview;
    if (!infer_dialect(reader, &preview))
        return false;
    size_t width = table_width(reader, &preview);
    if (!reader_begin_columns(reader, width))
        return false;
    HeaderPlace header = header_find(reader, &preview, width);
    const PreviewRow *overlong = overlong_header(&preview, header, width);
    if (overlong)
        return refuse_header(reader, overlong, width);
    layout->spare_separators =
        preview.usual > width || last_field_is_always_there(&preview, header.first_row, width);
    const PreviewRow *top = header.names ? header.names : &preview.rows[header.first_row];
    layout->body.start = header.names ? top->record.text.end : top->record.text.start;
    if (!header.names && !header.first_row && top->after_gap && reader->training)
        layout->body.start = reader->input.bytes.start; // a query may be all gaps
    layout->body.end = reader->input.bytes.end;
    if (!skip_titles(reader, &preview, header))
        return false;
    if (header.names)
        return name_columns(reader, &preview, header);
    return name_from_comment(reader, top->comment);
}

static bool delimited_recognise(Span text, const LoadOptions *options)
{
    (void)text;
    (void)options;
    return true;
}

static bool delimited_read(Reader *reader)
{
    if (!quoting_standardize(reader) || !delimited_read_header(reader))
        return false;
    orange_read_prefixes(reader);
    return true;
}

const FileFormat format_delimited = {
    .name = "delimited",
    .recognise = delimited_recognise,
    .read = delimited_read,
    .split_row = delimited_split_row,
    .comment = '#',
    .may_be_regular = true,
};
