// What a method does to a column, which depends on its metric as well as its settings.
#ifndef KNNLAB_CORE_PREPARE_CODING_H
#define KNNLAB_CORE_PREPARE_CODING_H

#include "knnlab/core/prepare/prepare.h"

static inline Coding coding_of(const Method *method, const Column *column)
{
    if (column->kind == COLUMN_NUMBER || method->encode == ENCODE_ORDINAL)
        return CODING_NUMBER;
    if (method->metric->categories == CATEGORIES_ALWAYS)
        return CODING_OVERLAP;
    bool overlap =
        method->encode == ENCODE_OVERLAP && method->metric->categories == CATEGORIES_OPTIONAL;
    return overlap ? CODING_OVERLAP : CODING_ONEHOT;
}

static inline Normalize normalize_of(const Method *method)
{
    return method->metric->scales_by_range ? NORMALIZE_MINMAX : method->normalize;
}

static inline bool scales_on_all(const Method *method)
{
    return method->scale_on == SCALE_ON_ALL && !method->metric->scales_by_range;
}

// Numbers without gaps that stand side by side in the table can be used where they are.
static inline bool features_lie_ready(const Preparation *preparation, const Table *table)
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
    double *room = ARENA_NEW(arena, double, 3 * count);
    return (Scalings){room, room + count, room + 2 * count};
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
