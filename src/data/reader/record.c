// Bytes are compared many at a time, and the results kept as a bit each. Finding the end of a field
// is then a shift and a count of zeros.
#include "record.h"

#include "bytes.h"

// Finds the line ends and two other bytes.
typedef struct {
    const char *end;
    char byte, other;
    const char *window_end; // `bits` has one bit for each of the WINDOW bytes before this
    uint64_t bits;
} ByteFinder;

// The first such byte from `at` on, or the end. `at` never moves back.
static inline __attribute__((always_inline)) const char *find(ByteFinder *finder, const char *at)
{
    for (;;) {
        if (at < finder->window_end) {
            uint64_t bits = finder->bits >> (WINDOW - (finder->window_end - at));
            if (bits)
                return at + __builtin_ctzll(bits);
            at = finder->window_end;
        }
        if (finder->end - at < WINDOW)
            break;
        finder->bits = window_bits(at, finder->byte, finder->other) | window_bits(at, '\n', '\r');
        finder->window_end = at + WINDOW;
    }
    while (at < finder->end && *at != finder->byte && *at != finder->other && !is_line_end(*at))
        at++;
    return at;
}

const char *record_find(Span text, char byte)
{
    return find(
        &(ByteFinder){
            .end = text.end, .byte = byte, .other = byte, .window_end = text.start, .bits = 0},
        text.start);
}

Span record_take_line(Span *text)
{
    Span line = {text->start, record_find(*text, '\n')};
    text->start = line.end;
    if (!span_take(text, "\r\n") && text->start < text->end)
        text->start++;
    return line;
}

Span record_take_statement(Span *text, const char *comment_marks)
{
    while (span_length(*text)) {
        Span line = span_trim(record_take_line(text));
        if (span_length(line) && !strchr(comment_marks, *line.start))
            return line;
    }
    return *text;
}

static bool is_rule(Span line)
{
    for (size_t i = 0; i < span_length(line); i++)
        if (!strchr("-=|+: ", line.start[i]))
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

typedef struct {
    Span text;
    const char *stop; // where the field ends, or NULL if it is not a quoted one after all
    bool unclosed;
} QuotedField;

// If the closing quote is followed by more text, as in "Big" Jim, the quotes were part of the text.
// If such a field spans lines, it counts as an unclosed quote, so that it cannot swallow rows.
static QuotedField read_quoted(Span text, char separator)
{
    const char *close = text.start + 1;
    ByteFinder quotes = {
        .end = text.end, .byte = '"', .other = '"', .window_end = close, .bits = 0};
    bool spans_lines = false;
    for (;; close++) {
        close = find(&quotes, close);
        if (close == text.end)
            return (QuotedField){.unclosed = true};
        if (*close != '"')
            spans_lines = true;
        else if (close + 1 < text.end && close[1] == '"')
            close++;
        else
            break;
    }
    const char *after = skip_padding(close + 1, text.end, separator);
    bool ends_field = after == text.end || *after == separator || is_line_end(*after);
    bool blank_follows = separator == ' ' && after > close + 1;
    if (!ends_field && !blank_follows)
        return (QuotedField){.unclosed = spans_lines};
    return (QuotedField){span_trim((Span){text.start + 1, close}), after, false};
}

static bool begins_field(const char *start, const char *at, char separator)
{
    const char *before = at;
    while (before > start && is_blank(before[-1]) && before[-1] != separator)
        before--;
    return before == start || before[-1] == separator || (separator == ' ' && before < at);
}

const char *record_end(Span text, char separator)
{
    ByteFinder quotes = {
        .end = text.end, .byte = '"', .other = '"', .window_end = text.start, .bits = 0};
    for (const char *at = text.start;;) {
        at = find(&quotes, at);
        if (at == text.end || *at != '"')
            return at;
        QuotedField quoted = {0};
        if (begins_field(text.start, at, separator))
            quoted = read_quoted((Span){at, text.end}, separator);
        if (quoted.unclosed)
            return NULL;
        at = quoted.stop ? quoted.stop : at + 1;
    }
}

TextRecord record_read(Span text, char separator, TextField *fields, size_t room)
{
    TextRecord record = {.text = text};
    const char *at = skip_padding(text.start, text.end, separator);
    ByteFinder stops = {.end = text.end,
                        .byte = separator,
                        .other = (char)(separator == ' ' ? '\t' : separator),
                        .window_end = at,
                        .bits = 0};
    for (;;) {
        QuotedField quoted = {0};
        if (at < text.end && *at == '"' && !record.unclosed) {
            quoted = read_quoted((Span){at, text.end}, separator);
            record.unclosed = quoted.unclosed;
        }
        TextField field = {quoted.text, QUOTES_DOUBLED};
        const char *stop = quoted.stop;
        if (!stop) {
            stop = find(&stops, at);
            field = (TextField){record_bare_text((Span){at, stop}), UNQUOTED};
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
