// The Bayes boundary of generated data: where the likeliest class changes, by the generator's own
// densities and class shares. It does not depend on the rows that were drawn.
#ifndef KNNLAB_DATA_TABLE_BAYES_H
#define KNNLAB_DATA_TABLE_BAYES_H

#include "knnlab/base/range.h"
#include "knnlab/data/table/generators.h"

typedef struct {
    size_t columns[2]; // of the table, on x and y
    Range window[2];

    const double *x, *y; // line segments, with a NaN after each; they last as long as the table
    size_t count;        // 0 if no boundary is known on these columns
} BayesBoundary;

// Keeps with a new table what made it.
bool bayes_remember(const Table *table, const Generator *generator, const GeneratorOptions *options,
                    Error *error);
// Takes the columns and the window, and fills in the rest.
bool bayes_boundary(const Table *table, BayesBoundary *boundary, Progress *progress, Error *error);

#endif
