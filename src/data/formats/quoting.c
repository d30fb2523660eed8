#include "quoting.h"

#include <sys/param.h>

enum { SAMPLE_BYTES = 64 * 1024, SAMPLE_LINES = 200 };

static Span first_bytes(Span text, size_t most)
{
    return (Span){text.start, text.start + MIN(span_length(text), most)};
}

static bool borders_field(char byte)
{
    return strchr(",;|\t \r\n", byte);
}

// Whether every quote opens a field, closes one, or is escaped with this byte.
static bool quotes_pair_up(Span text, char escape)
{
    bool inside = false;
    for (const char *at = text.start; at < text.end; at++) {
        bool last = at + 1 == text.end;
        if (inside && *at == escape && !last && (at[1] == '"' || at[1] == escape)) {
            at++;
        } else if (*at == '"') {
            if (inside && !last && !borders_field(at[1]))
                return false;
            if (!inside && at > text.start && !borders_field(at[-1]))
                return false;
            inside = !inside;
        }
    }
    return !inside;
}

// "C:\data\" is good CSV, so the backslash is an escape only where CSV's own rule fails.
static bool escapes_with_backslash(Span text)
{
    if (!span_has(first_bytes(text, SAMPLE_BYTES), '"') || !span_has(text, '\\'))
        return false;
    if (!memmem(text.start, span_length(text), "\\\"", 2))
        return false;
    return !quotes_pair_up(text, '"') && quotes_pair_up(text, '\\');
}

static bool double_escaped_quotes(Reader *reader)
{
    Buffer copy = {0};
    Span text = reader->input.bytes;
    if (!buffer_append(&copy, text.start, span_length(text), reader->error))
        return false;
    for (size_t i = 0; i + 1 < copy.size; i++) {
        if (copy.bytes[i] != '\\')
            continue;
        if (copy.bytes[i + 1] == '"')
            copy.bytes[i] = '"';
        i++;
    }
    input_replace(&reader->input, copy);
    return true;
}

static bool is_quoted_whole(Span line)
{
    if (span_length(line) < 2 || *line.start != '"' || line.end[-1] != '"')
        return false;
    for (const char *at = line.start + 1; at < line.end - 1; at++) {
        if (*at != '"')
            continue;
        if (at[1] != '"' || at + 2 == line.end)
            return false;
        at++;
    }
    return true;
}

static bool has_row_quoted_whole(Span text)
{
    record_take_line(&text); // which may be a title
    for (size_t line = 0; line < SAMPLE_LINES && span_length(text); line++)
        if (is_quoted_whole(record_take_line(&text)))
            return true;
    return false;
}

static bool unquote_lines(Reader *reader, size_t most_lines, Buffer *out)
{
    Span text = reader->input.bytes;
    for (size_t count = 0; count < most_lines && span_length(text); count++) {
        Span line = record_take_line(&text);
        if (!reader_check_cancel(reader) ||
            !buffer_reserve(out, span_length(line) + 1, reader->error))
            return false;
        bool quoted = is_quoted_whole(line);
        for (const char *at = line.start + quoted; at < line.end - quoted; at++) {
            out->bytes[out->size++] = *at;
            at += quoted && *at == '"';
        }
        out->bytes[out->size++] = '\n';
    }
    return true;
}

static bool has_even_rows(Span text, char separator)
{
    size_t width = 0;
    while (span_length(text)) {
        TextRecord record = record_read(record_take_line(&text), separator, NULL, 0);
        if (!record.filled)
            continue;
        if (record.count < 2 || (width && record.count != width))
            return false;
        width = record.count;
    }
    return width > 0;
}

static bool is_table(Buffer lines, char given)
{
    Span text = {lines.bytes, lines.bytes + lines.size};
    if (given)
        return has_even_rows(text, given);
    return has_even_rows(text, ',') || has_even_rows(text, ';') || has_even_rows(text, '\t');
}

// Then "1,5" may well be the whole row.
static bool needs_one_column(const Reader *reader)
{
    size_t needed = 0;
    for (size_t column = 0; reader->training && column < reader->training->column_count; column++)
        needed += reader->needed[column];
    return needed == 1;
}

static bool unquote_whole_lines(Reader *reader)
{
    if (!has_row_quoted_whole(first_bytes(reader->input.bytes, SAMPLE_BYTES)) ||
        needs_one_column(reader))
        return true;
    Buffer lines = {0};
    bool ok = unquote_lines(reader, SAMPLE_LINES, &lines);
    if (!ok || !is_table(lines, reader->options.separator)) {
        buffer_free(&lines);
        return ok;
    }
    lines.size = 0;
    ok = unquote_lines(reader, SIZE_MAX, &lines);
    input_replace(&reader->input, lines);
    reader_note(reader, "whole lines are in quotes, and the fields inside them were read");
    return ok;
}

bool quoting_standardize(Reader *reader)
{
    if (escapes_with_backslash(reader->input.bytes))
        return double_escaped_quotes(reader);
    return unquote_whole_lines(reader);
}
