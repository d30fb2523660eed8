// How often each value of a column occurs, where those values could be classes.
#ifndef KNNLAB_DATA_TABLE_VALUE_COUNTS_H
#define KNNLAB_DATA_TABLE_VALUE_COUNTS_H

#include "knnlab/data/table/table.h"

enum { FEW_VALUES = 20, MOST_COUNTED = 1000 };

typedef struct {
    bool countable; // whole numbers or levels, at most MOST_COUNTED different; else nothing is set
    size_t present, distinct;
    size_t commonest, rarest; // counts of rows
    double least, greatest;
} ValueCounts;

// Looks at about `most_rows` rows spread over the table, or at all if there are no more.
ValueCounts value_counts(const Table *table, size_t column, size_t most_rows);
// The same for all rows, remembered with the table. The column's cells must not change afterwards.
ValueCounts value_counts_cached(const Table *table, size_t column);
// True if the column, which has these counts, looks like classes rather than as amounts.
bool value_counts_suggest_classes(ValueCounts counts, const Column *column);
// True if the column holds whole numbers or levels that hardly ever repeat.
bool values_nearly_unique(const Table *table, size_t column);

#endif
