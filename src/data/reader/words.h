// Turns the words of text columns into levels. Each worker lists the words that it meets, with
// their labels, and remembers the recent ones so that most cells cost one look-up. A word that it
// has forgotten is listed again. The lists are then merged in the file's order.
#ifndef KNNLAB_DATA_READER_WORDS_H
#define KNNLAB_DATA_READER_WORDS_H

#include "rows.h"

typedef struct {
    const char *label;     // NULL if it means a missing value
    uint32_t column, hash; // of the label
} ListedWord;

// One worker's. {0} is an empty one.
typedef struct {
    ListedWord *items;
    size_t count, capacity;
    uint32_t *levels; // after the merge: each word's, from 1; 0 if it means a missing value
    TextPool labels;
    struct RecentWord *recent;
    size_t recent_count;
    size_t misses; // in batches that repeated a word, since `recent` grew
    struct ColumnWords {
        size_t count;
        size_t new_in_a_row; // since the last batch that repeated one
    } * columns;
    Arena arena;
    Buffer scratch;
} WordList;

// The words that one block added to a list.
typedef struct {
    WordList *list;
    size_t first, end;
} WordRange;

// Prepares an empty list for a file with this many columns and text cells.
bool words_begin(WordList *list, size_t columns, size_t cells, Error *error);
// Sets each cell of the column to the place of its field's word in the list. If a word is refused,
// `fault` is set to where it begins.
bool words_add(WordList *list, const Reader *reader, const FieldBatch *batch, size_t column,
               const char **fault, Error *error);
// Gives the text columns their levels in order of first appearance, and the lists their `levels`.
// The table takes over the labels. There is one range for each of the reader's blocks.
bool words_merge(Reader *reader, const WordRange *ranges, Columns texts);
void words_free(WordList *list);
// Zeroed, as by arena_try.
void *words_new_hash_table(Arena *arena, size_t count, size_t size, Error *error);

#endif
