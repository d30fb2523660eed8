// A linear map of rows: (row - mean) x weights.
#ifndef KNNLAB_CORE_PREPARE_LINEAR_MAP_H
#define KNNLAB_CORE_PREPARE_LINEAR_MAP_H

#include "knnlab/core/prepare/dense.h"

typedef struct {
    const double *mean;
    Dense weights; // a row for each column that it takes, and a column for each that it gives
    // Of a sphering map: it drops only directions in which all rows agree, and keeps none by a
    // narrow margin. So a slightly different set of rows would have the same directions kept.
    bool is_clear_cut;
} LinearMap;

// Writes weights.columns numbers for each row.
void linear_map_apply(const LinearMap *map, const Matrix *rows, double *out);

// The mean of the rows of each class, in a row of its own; zeros for a class that has none.
bool class_means(const Matrix *rows, const double *truth, size_t classes, Dense *means,
                 Arena *arena, Error *error);

// The map after which rows have variance 1 about their class's mean in every direction. It drops
// the directions in which they do not vary. With `classes` 0 all rows are one class.
bool linear_map_sphere(const Matrix *rows, const double *truth, size_t classes, LinearMap *map,
                       Progress *progress, Arena *arena, Error *error);

#endif
