// Checks and tidies text before it is stored in a table as a name or a level.
#ifndef KNNLAB_DATA_TABLE_LABEL_H
#define KNNLAB_DATA_TABLE_LABEL_H

#include "knnlab/base/arena.h"
#include "knnlab/base/buffer.h"
#include "knnlab/base/span.h"

// The first byte that is NUL or no part of a UTF-8 character, or the end.
const char *label_first_invalid(Span text);
// One spelling for what looks the same: accents composed, no-break spaces plain, no padding.
// The result may lie in `scratch`.
bool label_tidy(Span *text, Buffer *scratch, Error *error);
// A key that is equal for labels that differ only in letter case, letter width or a final full
// stop.
Span label_fold(const char *text, Arena *arena);
// A copy with '?' for each invalid byte, as a file's name may have.
const char *label_repair(const char *text, Arena *arena);
enum { LONGEST_MISSING_MARK = 4 };
// Empty, ?, NA and the other usual ways to say that a value is missing.
bool label_is_missing(Span text);

// Enough of a text to find it by, for a message. Invalid bytes become '?'.
typedef struct {
    char text[64];
} Excerpt;

Excerpt label_excerpt(Span text);

#endif
