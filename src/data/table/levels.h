// Which spellings in a text column are one label, and changing a column's levels.
#ifndef KNNLAB_DATA_TABLE_LEVELS_H
#define KNNLAB_DATA_TABLE_LEVELS_H

#include "knnlab/data/table/table.h"

#define NO_LEVEL_LEFT SIZE_MAX

// Whether labels with the same label_fold are one in this column. They are not under `case keep`,
// where the file declares them, in ids and names, or where the case tells them apart, as in Aa.
bool levels_ignore_case(const Column *column);
// The level that `word` is another spelling of, or the count of levels.
size_t levels_find_spelling(const Column *column, const char *word);
// Each cell takes the level `into[level]`, which must map to itself, or becomes missing for
// NO_LEVEL_LEFT. The levels that are left keep their order. Overwrites `into`.
void levels_merge(Table *table, size_t column, size_t *into);

#endif
