// Finds where each row begins. Quotes make this a job for one thread, but then the table's size is
// known before any memory is spent on it, and the rows can be read in any order.
#include "reader.h"

#include <assert.h>
#include <ctype.h>
#include <sys/param.h>

typedef enum { LINE_ROW, LINE_BLANK, LINE_COMMENT, LINE_UNCLOSED } LineKind;

// A quick test that passes most rows, and no blank row, comment or line of dashes.
static bool begins_plainly(Span text, char separator)
{
    const char *at = text.start;
    at += (*at == '"' || *at == '-') && at + 1 < text.end;
    return *at != separator && (isalnum((unsigned char)*at) || !isascii(*at) || *at == '.');
}

// In a file of queries, a row whose fields are all empty must still get its prediction.
static bool is_empty_query(const Reader *reader, TextRecord record)
{
    if (!reader->training || reader->needed[reader->training->target])
        return false;
    return record.count == reader->table->column_count || reader->format->short_rows;
}

// Sets `end` to the end of the line, or of the last line of a row that spans several.
static LineKind classify(const Reader *reader, Span text, const char **end)
{
    const RowLayout *layout = &reader->layout;
    if (layout->separator && begins_plainly(text, layout->separator)) {
        *end = record_end(text, layout->separator);
        return *end ? LINE_ROW : LINE_UNCLOSED;
    }
    *end = is_line_end(*text.start) ? text.start : record_find(text, '\n');
    Span line = {text.start, *end}, trimmed = span_trim(line);
    if (!span_length(trimmed))
        return LINE_BLANK;
    if (!layout->separator)
        return *trimmed.start == reader->format->comment ? LINE_COMMENT : LINE_ROW;
    if (record_is_comment(line))
        return LINE_COMMENT;

    TextRecord record = record_read(text, layout->separator, NULL, 0);
    // A row may begin with #N/A or #FF0000, but then it has a row's length.
    bool too_short = record.count < reader->table->column_count && !reader->format->has_sheets;
    if (too_short && *line.start == reader->format->comment && !span_begins(line, "#N/A"))
        return LINE_COMMENT;
    *end = record.text.end;
    if (record.unclosed)
        return LINE_UNCLOSED;
    return record.filled || is_empty_query(reader, record) ? LINE_ROW : LINE_BLANK;
}

static bool add_row(Reader *reader, const char *start, size_t rows)
{
    if (!builder_check_size(rows, reader->table->column_count, reader->error))
        return false;
    return buffer_append(&reader->row_starts, (const void *)&start, sizeof start, reader->error);
}

bool reader_find_rows(Reader *reader)
{
    assert(reader->table && reader->table->rows == 0);
    Error *error = reader->error;
    Span text = reader->layout.body;
    size_t rows = 0, comments = 0;
    const char *checked = text.start, *first_comment = NULL;
    while (span_length(text)) {
        const char *start = text.start, *end;
        Span near = {start, start + MIN(span_length(text), LONGEST_LINE + 1)};
        LineKind kind = classify(reader, near, &end);
        if (kind == LINE_UNCLOSED) {
            error_set(error, "a quote is opened and not closed");
            error_hint(error, "close it; a quote inside a quoted value is written twice");
            return reader_fail_at(reader, start);
        }
        if (!reader_check_line_length(reader, (Span){start, end}))
            return false;
        if (kind == LINE_ROW && !add_row(reader, start, ++rows))
            return false;
        if (kind == LINE_COMMENT && !comments++)
            first_comment = start;
        text.start = end + (end < text.end);
        if (text.start - checked > INPUT_CHUNK) {
            checked = text.start;
            if (!reader_check_cancel(reader))
                return false;
        }
    }
    if (comments && reader->layout.separator)
        reader_note(reader, "skipped %zu comment line%s among the rows, from %s", comments,
                    text_plural(comments), reader_place(reader, first_comment).text);
    if (!rows)
        return FAIL(error, "the file has a header but no rows");
    return builder_set_rows(reader->table, rows, error);
}
