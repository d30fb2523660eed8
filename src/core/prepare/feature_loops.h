// Helpers for fast loops over the features of a row.
#ifndef KNNLAB_CORE_PREPARE_FEATURE_LOOPS_H
#define KNNLAB_CORE_PREPARE_FEATURE_LOOPS_H

#include "knnlab/core/prepare/prepare.h"

// Numbers without gaps that stand side by side in the table can be used where they are.
static inline bool features_are_contiguous(const Preparation *preparation, const Table *table)
{
    for (size_t f = 0; f < preparation->feature_count; f++) {
        size_t source = preparation->features[f].source;
        if (source != preparation->features[0].source + f ||
            table->columns[source].kind != COLUMN_NUMBER || table->columns[source].has_missing)
            return false;
    }
    return true;
}

// The Scaling of each column, laid out so that a loop over a row can use vector instructions.
typedef struct {
    double *shrink, *center, *divisor;
} Scalings;

static inline Scalings scalings_new(size_t count, Arena *arena)
{
    double *numbers = ARENA_NEW(arena, double, 3 * count);
    return (Scalings){numbers, numbers + count, numbers + 2 * count};
}

static inline void scalings_set(Scalings scalings, size_t column, Scaling scaling)
{
    scalings.shrink[column] = scaling.shrink;
    scalings.center[column] = scaling.center;
    scalings.divisor[column] = scaling.divisor;
}

static inline double scalings_apply(Scalings scalings, size_t column, double value)
{
    return scaling_apply(
        (Scaling){scalings.shrink[column], scalings.center[column], scalings.divisor[column]},
        value);
}

#endif
