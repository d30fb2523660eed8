// Chinese and Japanese keyboards type wide forms of digits, letters, punctuation and the blank.
#ifndef KNNLAB_BASE_KEYBOARD_H
#define KNNLAB_BASE_KEYBOARD_H

#include "knnlab/base/arena.h"

// A statement as an English keyboard would have typed it.
typedef struct {
    const char *text;
    const size_t *origins; // for each byte, and for the end, its offset in what was typed
} NarrowText;

// Converts `typed` up to and including the first semicolon outside quotes. What stands in quotes
// stays as it is, and so do the wide characters within a name such as 身高（cm）.
NarrowText keyboard_narrow(const char *typed, Arena *arena);
// Whether the text has a character that keyboard_narrow may change.
bool keyboard_has_wide(const char *text);

#endif
