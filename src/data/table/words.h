// A set of texts that remembers the order in which they came. It points to them and copies none.
#ifndef KNNLAB_DATA_TABLE_WORDS_H
#define KNNLAB_DATA_TABLE_WORDS_H

#include "buffer.h"
#include "span.h"

#include <stdint.h>

typedef struct {
    Span text;
    uint32_t group; // the same text in another group, such as another column, is another word
    uint32_t value; // the caller's; 0 at first
} Word;

typedef struct {
    Word *items;
    size_t count;
    struct WordSlot *slots;
    size_t slot_count;
} Words; // {0} is an empty one

// The word, added if it is new; NULL if memory runs out. The pointer holds until the next addition.
Word *words_add(Words *words, size_t group, Span text, Error *error);
Word *words_find(const Words *words, size_t group, Span text);
// Frees all but `items`, after which nothing can be added or found.
void words_close(Words *words);
void words_free(Words *words);

#endif
