// For making a matrix that is a view of some rows of another.
#ifndef KNNLAB_CORE_PREPARE_MATRIX_VIEW_H
#define KNNLAB_CORE_PREPARE_MATRIX_VIEW_H

#include "knnlab/core/metric/metric.h"

// The stored row behind `row`, to put in the new view's picks.
static inline uint32_t matrix_pick(const Matrix *matrix, size_t row)
{
    return matrix->picks ? matrix->picks[row] : (uint32_t)row;
}

static inline Matrix matrix_view(Matrix matrix, const uint32_t *picks, size_t count)
{
    matrix.picks = picks;
    matrix.rows = count;
    return matrix;
}

// Whether there are some, and each is the one after the last. They then need no picks.
static inline bool picks_are_a_run(const uint32_t *picks, size_t count)
{
    uint32_t differences = 0;
    for (size_t i = 1; i < count; i++)
        differences |= picks[i] ^ (picks[i - 1] + 1);
    return count > 0 && differences == 0;
}

#endif
