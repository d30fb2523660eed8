// Matrices that are laid out for fast products. The BLAS that comes with GSL is too slow for them,
// and a tuned one gives other roundings on other processors. Here every sum runs in one order.
#ifndef KNNLAB_CORE_PREPARE_DENSE_H
#define KNNLAB_CORE_PREPARE_DENSE_H

#include "knnlab/base/arena.h"
#include "knnlab/base/progress.h"
#include "knnlab/core/metric/matrix.h"

enum { DENSE_TILE = 8 };

// Each row is padded with zeros to a multiple of DENSE_TILE.
typedef struct {
    double *values;
    size_t rows, columns, stride;
} Dense;

// All zeros.
bool dense_new(Dense *dense, size_t rows, size_t columns, Arena *arena, Error *error);
void dense_clear(Dense dense);

static inline double *dense_row(Dense dense, size_t row)
{
    return dense.values + row * dense.stride;
}

static inline Dense dense_rows(Dense dense, size_t start, size_t end)
{
    return (Dense){dense_row(dense, start), end - start, dense.columns, dense.stride};
}

static inline Matrix dense_matrix(Dense dense)
{
    return (Matrix){.values = dense.values,
                    .rows = dense.rows,
                    .columns = dense.columns,
                    .stride = dense.stride};
}

// Fills `out` with the rows from `start` on, each as (row - center) * factor.
void dense_center(Dense out, const Matrix *rows, size_t start, const double *center, double factor);
void dense_transpose(Dense out, Dense dense);

// The left side of a product: a matrix, or its transpose, without a copy.
typedef struct {
    const double *values;
    size_t row_step, column_step;
} Factor;

static inline Factor dense_plain(Dense dense)
{
    return (Factor){dense.values, dense.stride, 1};
}

static inline Factor dense_transposed(Dense dense)
{
    return (Factor){dense.values, 1, dense.stride};
}

// sum += left x right, on the calling thread.
void dense_add_product(Dense sum, Factor left, Dense right);
// out = left x right, on all cores. False if cancelled.
bool dense_product(Dense out, Factor left, Dense right, Progress *progress, Error *error);

double vector_dot(const double *a, const double *b, size_t count);
// sum += factor x vector
void vector_add(double *sum, double factor, const double *vector, size_t count);

#endif
