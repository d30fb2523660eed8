// How often each value of a column occurs, where those values could be classes.
#ifndef KNNLAB_DATA_TABLE_TALLY_H
#define KNNLAB_DATA_TABLE_TALLY_H

#include "knnlab/data/table/table.h"

enum { FEW_VALUES = 20, MOST_TALLIED = 1000 };

typedef struct {
    bool countable; // whole numbers or levels, at most MOST_TALLIED different; else nothing is set
    size_t present, distinct;
    size_t commonest, rarest; // counts of rows
    double least, greatest;
} Tally;

// Looks at about `sample` rows spread over the table, or at all if there are no more.
Tally tally_column(const Table *table, size_t column, size_t sample);
// True if the column, which has this tally, reads as classes rather than as amounts.
bool tally_means_classes(Tally tally, const Column *column);

#endif
