// A hash table from texts to numbers that keeps the order of insertion. It does not copy the texts.
#ifndef KNNLAB_BASE_DICTIONARY_H
#define KNNLAB_BASE_DICTIONARY_H

#include "knnlab/base/buffer.h"
#include "knnlab/base/span.h"

#include <stdint.h>

typedef struct {
    Span text;
    uint32_t group; // the same text in another group, such as another column, is another entry
    uint32_t value; // the caller's; 0 at first
} DictionaryEntry;

typedef struct {
    DictionaryEntry *items;
    size_t count;
    struct DictionarySlot *slots;
    size_t slot_count;
} Dictionary; // {0} is an empty one

// The entry, added if it is new; NULL if memory runs out. The pointer holds until the next
// addition.
DictionaryEntry *dictionary_add(Dictionary *dictionary, size_t group, Span text, Error *error);
DictionaryEntry *dictionary_find(const Dictionary *dictionary, size_t group, Span text);
void dictionary_free(Dictionary *dictionary);

#endif
