// A target that is written as a block of columns, with a 1 in just one of them in each row.
#ifndef KNNLAB_DATA_TABLE_ONE_HOT_H
#define KNNLAB_DATA_TABLE_ONE_HOT_H

#include "knnlab/data/table/table.h"

// Neighboring columns. It is a block if `first` is less than `last`, and else one column.
typedef struct {
    size_t first, last;
} ColumnBlock;

// The block that ends with this column, or the column alone if there is none.
ColumnBlock one_hot_ending_at(const Table *table, size_t last);
// What `target WORD` means: one column, or a range A..B that must be one-hot.
bool one_hot_find_target(const Table *table, const char *word, ColumnBlock *block, Error *error);
// "A..B", or the name of the one column.
const char *one_hot_name(const Table *table, ColumnBlock block, Arena *arena);
// A copy whose target is a new last column, called one_hot_name. It holds the name of the column
// that has the row's 1. The block stays, but is no feature.
Table *one_hot_join(const Table *original, ColumnBlock block, Error *error);

#endif
