#include "regular.h"

#include <sys/param.h>

enum { FETCHED_AHEAD = 2048 }; // bytes; the processor does not fetch across pages by itself

// Each bit becomes the parity of itself and all below it.
static uint64_t running_parity(uint64_t bits)
{
#pragma GCC unroll 6
    for (int shift = 1; shift < WINDOW; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

// A border is a separator, a line end or a quote: one must come before each opening quote and after
// each closing one.
static inline void check_quotes(StopFinder *finder, uint64_t quotes, uint64_t quoted,
                                uint64_t borders)
{
    uint64_t opening = quotes & quoted, closing = quotes & ~quoted;
    char before = finder->last_byte;
    bool follows_border = (before == finder->separator) | (before == '"') | is_line_end(before);
    uint64_t after_border = borders << 1 | follows_border;
    uint64_t after_closing = closing << 1 | finder->closes_quote;
    finder->is_irregular |= (opening & ~after_border) || (after_closing & ~borders);
    finder->closes_quote = closing >> (WINDOW - 1);
}

static inline __attribute__((always_inline)) uint64_t window_stops(StopFinder *finder,
                                                                   const char *bytes)
{
    uint64_t quotes = window_bits(bytes, '"', '"');
    if (!quotes && finder->is_quoted)
        return 0;
    char separator = finder->separator;
    uint64_t stops = window_bits(bytes, '\n', '\r');
    if (finder->kind == STOP_AT_FIELDS)
        stops |= window_bits(bytes, separator, separator);
    if (quotes || finder->closes_quote) {
        // The bytes from each opening quote to just before its closing one.
        uint64_t quoted = running_parity(quotes) ^ -(uint64_t)finder->is_quoted;
        if (finder->kind == STOP_AT_LINES)
            check_quotes(finder, quotes, quoted,
                         stops | quotes | window_bits(bytes, separator, separator));
        finder->is_quoted = quoted >> (WINDOW - 1);
        stops &= ~quoted;
    }
    finder->last_byte = bytes[WINDOW - 1];
    return stops;
}

// The text may end without a line end, so it is given one.
static uint64_t last_window_stops(StopFinder *finder, Span rest)
{
    char padded[WINDOW] = {0};
    memcpy(padded, rest.start, span_length(rest));
    padded[span_length(rest)] = '\n';
    uint64_t stops = window_stops(finder, padded);
    finder->is_irregular |= finder->is_quoted;
    return stops;
}

Stops stops_advance(StopFinder *finder)
{
    while (!finder->is_irregular && finder->next_window <= span_length(finder->text)) {
        Span rest = {finder->text.start + finder->next_window, finder->text.end};
        finder->next_window += WINDOW;
        __builtin_prefetch(rest.start + MIN(span_length(rest), FETCHED_AHEAD));
        uint64_t bits = span_length(rest) >= WINDOW ? window_stops(finder, rest.start)
                                                    : last_window_stops(finder, rest);
        if (bits && !finder->is_irregular)
            return (Stops){rest.start, bits};
    }
    return (Stops){finder->text.end, 1};
}
