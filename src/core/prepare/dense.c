#include "knnlab/core/prepare/dense.h"

#include "core/metric/loops.h"
#include "knnlab/base/parallel.h"

#include <assert.h>
#include <string.h>
#include <sys/param.h>

enum { TILE_ROWS = 4, DEPTH = 128, BLOCK_ROWS = 32 };

typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef double Quad __attribute__((vector_size(32), aligned(8), may_alias));

bool dense_new(Dense *dense, size_t rows, size_t columns, Arena *arena, Error *error)
{
    *dense =
        (Dense){.rows = rows, .columns = columns, .stride = roundup(columns, (size_t)DENSE_TILE)};
    dense->values = arena_try(arena, rows, dense->stride * sizeof(double), error);
    return dense->values != NULL;
}

void dense_clear(Dense dense)
{
    memset(dense.values, 0, dense.rows * dense.stride * sizeof(double));
}

void dense_center(Dense out, const Matrix *rows, size_t start, const double *center, double factor)
{
    for (size_t row = 0; row < out.rows; row++) {
        const double *from = matrix_row(rows, start + row);
        double *to = dense_row(out, row);
        for (size_t i = 0; i < out.columns; i++)
            to[i] = (from[i] / 2 - center[i] / 2) * (2 * factor); // halves cannot overflow
    }
}

void dense_transpose(Dense out, Dense dense)
{
    for (size_t row = 0; row < out.rows; row++)
        for (size_t column = 0; column < out.columns; column++)
            dense_row(out, row)[column] = dense_row(dense, column)[row];
}

// A tile of 4 x 8 sums stays in registers. Past the last row it repeats that row, and drops it.
INLINE void add_tile(Dense sum, Factor left, Dense right, size_t row, size_t column)
{
    const double *lefts[TILE_ROWS];
    for (size_t i = 0; i < TILE_ROWS; i++)
        lefts[i] = left.values + MIN(row + i, sum.rows - 1) * left.row_step;
    Quad tile[TILE_ROWS][2] = {0};
    for (size_t step = 0; step < right.rows; step++) {
        const Quad *from = (const Quad *)(dense_row(right, step) + column);
#pragma GCC unroll 4
        for (size_t i = 0; i < TILE_ROWS; i++) {
            tile[i][0] += lefts[i][step * left.column_step] * from[0];
            tile[i][1] += lefts[i][step * left.column_step] * from[1];
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE_ROWS; i++) {
        if (row + i >= sum.rows)
            continue;
        Quad *to = (Quad *)(dense_row(sum, row + i) + column);
        to[0] += tile[i][0];
        to[1] += tile[i][1];
    }
}

// Each piece of the right side serves a block of rows while it is in the cache.
INLINE void add_tiles(Dense sum, Factor left, Dense right)
{
    for (size_t start = 0; start < sum.rows; start += BLOCK_ROWS)
        for (size_t column = 0; column < sum.columns; column += DENSE_TILE)
            for (size_t row = start; row < MIN(start + BLOCK_ROWS, sum.rows); row += TILE_ROWS)
                add_tile(sum, left, right, row, column);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void add_tiles_avx2(Dense sum, Factor left, Dense right)
{
    add_tiles(sum, left, right);
}
#endif

static void add_layer(Dense sum, Factor left, Dense right)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        add_tiles_avx2(sum, left, right);
        return;
    }
#endif
    add_tiles(sum, left, right);
}

void dense_add_product(Dense sum, Factor left, Dense right)
{
    assert(sum.columns == right.columns);
    for (size_t depth = 0; depth < right.rows; depth += DEPTH) {
        add_layer(sum,
                  (Factor){left.values + depth * left.column_step, left.row_step, left.column_step},
                  dense_rows(right, depth, MIN(depth + DEPTH, right.rows)));
    }
}

typedef struct {
    Dense out, right;
    Factor left;
    Progress *progress;
} ProductJob;

static void multiply_rows(void *context, size_t index, size_t worker)
{
    (void)worker;
    const ProductJob *job = context;
    if (!progress_advance(job->progress, 0))
        return;
    size_t start = index * BLOCK_ROWS;
    Dense out = dense_rows(job->out, start, MIN(start + BLOCK_ROWS, job->out.rows));
    Factor left = job->left;
    left.values += start * left.row_step;
    dense_clear(out);
    dense_add_product(out, left, job->right);
}

bool dense_product(Dense out, Factor left, Dense right, Progress *progress, Error *error)
{
    parallel_for(howmany(out.rows, BLOCK_ROWS), multiply_rows,
                 &(ProductJob){out, right, left, progress});
    return progress_check(progress, error);
}

double vector_dot(const double *a, const double *b, size_t count)
{
    Pair even = {0}, odd = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        even += *(const Pair *)(a + i) * *(const Pair *)(b + i);
        odd += *(const Pair *)(a + i + 2) * *(const Pair *)(b + i + 2);
    }
    double sum = even[0] + even[1] + odd[0] + odd[1];
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

void vector_add(double *sum, double factor, const double *vector, size_t count)
{
    size_t i = 0;
    for (; i + 2 <= count; i += 2)
        *(Pair *)(sum + i) += factor * *(const Pair *)(vector + i);
    for (; i < count; i++)
        sum[i] += factor * vector[i];
}
