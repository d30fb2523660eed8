// A quick way through delimited text that is regular: every quote opens a field, closes one, or is
// doubled inside one. Then a byte is quoted if an odd number of quotes come before it, and all the
// stops of a window (its separators and line ends outside quotes) are found at once.
#ifndef KNNLAB_DATA_READER_REGULAR_H
#define KNNLAB_DATA_READER_REGULAR_H

#include "bytes.h"

// Only the search for lines checks that the text is regular, so it must come first.
typedef enum { STOP_AT_LINES, STOP_AT_FIELDS } StopKind;

typedef struct {
    Span text;
    char separator;
    StopKind kind;
    size_t next_window;           // an offset in the text
    char last_byte;               // of the window
    bool is_quoted, closes_quote; // about that byte
    bool is_irregular;            // seen so far, which is up to a window past the last stop
} StopFinder;

// The text begins with a row. The separator is neither a quote nor ' '.
static inline StopFinder stops_begin(Span text, char separator, StopKind kind)
{
    return (StopFinder){.text = text, .separator = separator, .kind = kind, .last_byte = '\n'};
}

// Those of one window that are still to come. The caller holds them, so that they stay in
// registers.
typedef struct {
    const char *window;
    uint64_t bits;
} Stops; // {0} at first

// The next window that has any. Past the last, and once `is_irregular` is set, it is the text's
// end.
Stops stops_advance(StopFinder *finder);

static inline const char *stops_next(Stops *stops, StopFinder *finder)
{
    if (!stops->bits)
        *stops = stops_advance(finder);
    const char *stop = stops->window + (unsigned)__builtin_ctzll(stops->bits);
    stops->bits &= stops->bits - 1;
    return stop;
}

#endif
