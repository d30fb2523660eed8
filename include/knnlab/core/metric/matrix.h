// Rows of numbers, as metrics and the search see them.
#ifndef KNNLAB_CORE_METRIC_MATRIX_H
#define KNNLAB_CORE_METRIC_MATRIX_H

#include <stddef.h>
#include <stdint.h>

// A view of finite numbers that someone else owns.
typedef struct {
    const double *values;
    size_t rows, columns;
    size_t stride;         // from one stored row to the next, in doubles
    const uint32_t *picks; // row i is stored row picks[i]; NULL for row i
    size_t categories;     // the last so many columns are codes (0, 1, 2...) that differ by 0 or 1
} Matrix;

static inline const double *matrix_row(const Matrix *matrix, size_t row)
{
    return matrix->values + (matrix->picks ? matrix->picks[row] : row) * matrix->stride;
}

typedef struct {
    double distance;
    uint32_t row; // of the training matrix
} Neighbor;

#endif
