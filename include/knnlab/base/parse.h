// Reading the small things that a user types: counts, ranges and names out of a list.
#ifndef KNNLAB_BASE_PARSE_H
#define KNNLAB_BASE_PARSE_H

#include "knnlab/base/error.h"
#include "knnlab/base/text.h"

// A whole number from `least` to `most`. The error calls it `name`.
bool parse_count(const char *name, const char *text, size_t least, size_t most, size_t *count,
                 Error *error);

// FIRST..LAST or FIRST..LAST:STEP, cut into its parts. They may be numbers or names.
typedef struct {
    const char *first, *last;
    const char *step; // or NULL
} RangeText;

bool text_is_range(const char *text);
RangeText range_split(const char *text, Arena *arena); // the text must be a range
// Adds the numbers of a range such as 1..21:2 or 10%..50%:10%, as text. Fails if `values` would
// then hold more than `limit`.
bool range_expand(const char *text, size_t limit, Strings *values, Arena *arena, Error *error);

// "unknown WHAT 'word'", with the nearest of the candidates or a list of them. Always false.
bool refuse_unknown(const char *what, const char *word, Strings candidates, Error *error);

// A command is one line, so inside its quotes these signs stand for line breaks.
#define LINE_FEED_SIGN "\u240A"
#define CARRIAGE_RETURN_SIGN "\u240D"

// The text as one word of a command: in quotes if it needs them, or if `always`.
const char *text_quote(const char *text, bool always, Arena *arena);

#endif
