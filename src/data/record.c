#include "record.h"

#include <stdint.h>

static inline const char *find(const char *at, const char *end, char byte, char other)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    typedef char Bytes __attribute__((vector_size(16), aligned(1), may_alias));
    typedef uint64_t Halves __attribute__((vector_size(16)));
    for (; end - at >= (long)sizeof(Bytes); at += sizeof(Bytes)) {
        Bytes bytes = *(const Bytes *)at;
        Halves hits =
            (Halves)((bytes == byte) | (bytes == other) | (bytes == '\n') | (bytes == '\r'));
        if (hits[0])
            return at + __builtin_ctzll(hits[0]) / 8;
        if (hits[1])
            return at + 8 + __builtin_ctzll(hits[1]) / 8;
    }
#endif
    while (at < end && *at != byte && *at != other && !is_line_end(*at))
        at++;
    return at;
}

const char *record_find(Span text, char byte)
{
    return find(text.start, text.end, byte, byte);
}

Span record_take_line(Span *text)
{
    Span line = {text->start, record_find(*text, '\n')};
    text->start = line.end;
    if (!span_take(text, "\r\n") && text->start < text->end)
        text->start++;
    return line;
}

static bool is_rule(Span line)
{
    for (const char *at = line.start; at < line.end; at++)
        if (!strchr("-=|+: ", *at))
            return false;
    return memmem(line.start, span_length(line), "---", 3) || span_begins(line, "===");
}

bool record_is_comment(Span line)
{
    return is_rule(line) || span_is(line, "#") || span_begins(line, "# ") ||
           span_begins(line, "```") || span_begins(line, "## ");
}

static inline const char *skip_padding(const char *at, const char *end, char separator)
{
    while (at < end && (*at == ' ' || (*at == '\t' && separator != '\t')))
        at++;
    return at;
}

// Returns where the field ends. If its closing quote is followed by more text, as in "Big" Jim, the
// quotes were part of the text: NULL. Across lines that is a quote left open, swallowing rows.
static const char *read_quoted(Span text, char separator, Field *field, bool *unclosed)
{
    const char *close = text.start + 1;
    bool spans_lines = false;
    for (;; close++) {
        close = find(close, text.end, '"', '"');
        if (close == text.end) {
            *unclosed = true;
            return NULL;
        }
        if (*close != '"')
            spans_lines = true;
        else if (close + 1 < text.end && close[1] == '"')
            close++;
        else
            break;
    }
    const char *after = skip_padding(close + 1, text.end, separator);
    if (after < text.end && *after != separator && !is_line_end(*after) &&
        !(separator == ' ' && after > close + 1)) {
        *unclosed = spans_lines;
        return NULL;
    }
    *field = (Field){span_trim((Span){text.start + 1, close}), QUOTES_DOUBLED};
    return after;
}

// Weka and SQL tools put single quotes around values.
static inline Span bare_text(Span text)
{
    while (text.start < text.end && is_blank(text.end[-1]))
        text.end--;
    if (text.start < text.end && *text.start == '\'' && span_length(text) >= 2 &&
        text.end[-1] == '\'')
        return span_trim((Span){text.start + 1, text.end - 1});
    return text;
}

Record record_read(Span text, char separator, Field *fields, size_t room)
{
    Record record = {.text = text};
    const char *at = skip_padding(text.start, text.end, separator);
    char also = separator == ' ' ? (char)'\t' : separator;
    for (;;) {
        Field field;
        const char *stop = NULL;
        if (at < text.end && *at == '"' && !record.unclosed)
            stop = read_quoted((Span){at, text.end}, separator, &field, &record.unclosed);
        if (!stop) {
            stop = find(at, text.end, separator, also);
            field = (Field){bare_text((Span){at, stop}), UNQUOTED};
        }
        if (record.count < room)
            fields[record.count] = field;
        record.count++;
        if (span_length(field.text))
            record.filled = record.count;

        at = separator == ' ' ? skip_padding(stop, text.end, separator) : stop;
        if (at == text.end || is_line_end(*at))
            break;
        at = skip_padding(at + (separator != ' '), text.end, separator);
    }
    record.text.end = at;
    return record;
}
