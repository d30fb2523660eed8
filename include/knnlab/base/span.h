// A piece of text that lies in someone else's memory and has no terminator.
#ifndef KNNLAB_BASE_SPAN_H
#define KNNLAB_BASE_SPAN_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *start, *end;
} Span;

static inline Span span_of(const char *text)
{
    return (Span){text, text + strlen(text)};
}

static inline size_t span_length(Span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool span_equal(Span a, Span b)
{
    return span_length(a) == span_length(b) && memcmp(a.start, b.start, span_length(a)) == 0;
}

static inline bool span_has(Span span, char byte)
{
    return memchr(span.start, byte, span_length(span));
}

static inline int small_letter(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

// In any case of the ASCII letters, as span_is.
static inline bool span_begins(Span span, const char *prefix)
{
    for (; *prefix; prefix++, span.start++)
        if (span.start == span.end || small_letter(*span.start) != small_letter(*prefix))
            return false;
    return true;
}

static inline bool span_is(Span span, const char *word)
{
    return span_begins(span, word) && span_length(span) == strlen(word);
}

// Moves past the prefix if it is there.
static inline bool span_take(Span *span, const char *prefix)
{
    if (!span_begins(*span, prefix))
        return false;
    span->start += strlen(prefix);
    return true;
}

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static inline Span span_trim(Span span)
{
    while (span.start < span.end && is_blank(*span.start))
        span.start++;
    while (span.start < span.end && is_blank(span.end[-1]))
        span.end--;
    return span;
}

// The place, from 1, of the span in a list of words that ends in NULL; 0 if it is not there.
static inline size_t span_among(Span span, const char *const *words)
{
    for (size_t i = 0; words[i]; i++)
        if (span_is(span, words[i]))
            return i + 1;
    return 0;
}

#endif
