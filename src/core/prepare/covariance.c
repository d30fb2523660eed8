// The rows are cut into parts whose number follows from the data alone, so that the sums do not
// depend on the number of cores.
#include "covariance.h"

#include "knnlab/base/parallel.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_PARTS = 8, CHUNK_ROWS = 128, LEAST_PART_ROWS = 1000, MOST_FORMED_COLUMNS = 4096 };

enum { BAND = 16 * DENSE_TILE }; // so many columns of a chunk stay in the cache together

static const double large_work = 2e10; // rows x columns x columns

typedef float Floats
    __attribute__((vector_size(DENSE_TILE * sizeof(float)), aligned(4), may_alias));

typedef struct {
    size_t start, end;
    double *mean, *extent; // its share of the mean offset, and the largest offset
    Dense row;             // the one at hand, centered
    Dense panels;          // a chunk of such rows, a tile of columns after another
    Floats *singles;       // in place of the panels, in single precision; or NULL
    Dense squares;         // complete on the diagonal and above it
} CovariancePart;

typedef struct {
    const Matrix *rows;
    CovariancePart parts[MOST_PARTS];
    size_t part_count;
    double *mean, factor;
    bool is_single;
    Progress *progress;
} CovarianceJob;

// Offsets are from the first row, so that a constant column has none; and halved, lest they
// overflow.
static void sum_rows(void *context, size_t index, size_t worker)
{
    (void)worker;
    const CovarianceJob *job = context;
    const CovariancePart *part = &job->parts[index];
    double *restrict mean = part->mean, *restrict extent = part->extent;
    double share = 1 / (double)job->rows->rows;
    size_t columns = job->rows->columns;
    const double *first = matrix_row(job->rows, 0);
    for (size_t row = part->start; row < part->end && progress_advance(job->progress, 0); row++) {
        const double *values = matrix_row(job->rows, row);
        for (size_t i = 0; i < columns; i++) {
            double offset = values[i] / 2 - first[i] / 2;
            mean[i] += share * offset;
            extent[i] = MAX(extent[i], fabs(offset));
        }
    }
}

static void find_mean_and_factor(CovarianceJob *job, Arena *arena)
{
    size_t rows = job->rows->rows, columns = job->rows->columns;
    job->part_count = MIN(rows / MAX(4 * columns, LEAST_PART_ROWS) + 1, MOST_PARTS);
    for (size_t i = 0; i < job->part_count; i++)
        job->parts[i] = (CovariancePart){.start = i * rows / job->part_count,
                                         .end = (i + 1) * rows / job->part_count,
                                         .mean = ARENA_NEW(arena, double, columns),
                                         .extent = ARENA_NEW(arena, double, columns)};
    parallel_for(job->part_count, sum_rows, job);
    double largest = 1e-300;
    for (size_t i = 0; i < job->part_count; i++) {
        vector_add(job->mean, 1, job->parts[i].mean, columns);
        for (size_t column = 0; column < columns; column++)
            largest = MAX(largest, job->parts[i].extent[column]);
    }
    for (size_t column = 0; column < columns; column++)
        job->mean[column] = 2 * (job->mean[column] + matrix_row(job->rows, 0)[column] / 2);
    job->factor = ldexp(1, -ilogb(largest)); // a power of two rounds nothing
}

// These columns of the first `rows` rows of the chunk. Lying together, they are read fastest.
static Dense panel_at(const CovariancePart *part, size_t column, size_t rows)
{
    size_t start = column / DENSE_TILE * CHUNK_ROWS;
    return dense_rows(part->panels, start, start + rows);
}

static Floats *singles_at(const CovariancePart *part, size_t column)
{
    return part->singles + column / DENSE_TILE * CHUNK_ROWS;
}

// Only one chunk is summed in single precision, so the error does not grow with the rows.
static inline __attribute__((always_inline)) void add_singles(Dense tile, const Floats *top,
                                                              const Floats *left, size_t rows)
{
    Floats sums[DENSE_TILE] = {0};
    for (size_t row = 0; row < rows; row++) {
#pragma GCC unroll 8
        for (size_t i = 0; i < DENSE_TILE; i++)
            sums[i] += ((const float *)&top[row])[i] * left[row];
    }
    typedef double Doubles __attribute__((vector_size(2 * sizeof(Floats)), aligned(8), may_alias));
#pragma GCC unroll 8
    for (size_t i = 0; i < DENSE_TILE; i++)
        if (i < tile.rows)
            *(Doubles *)dense_row(tile, i) += __builtin_convertvector(sums[i], Doubles);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void add_singles_avx2(Dense tile, const Floats *top,
                                                             const Floats *left, size_t rows)
{
    add_singles(tile, top, left, rows);
}
#endif

static void add_square_tile(const CovariancePart *part, size_t top, size_t left, size_t rows)
{
    Dense squares = part->squares;
    Dense tile = {dense_row(squares, top) + left, MIN(DENSE_TILE, squares.rows - top), DENSE_TILE,
                  squares.stride};
    if (!part->singles) {
        dense_add_product(tile, dense_transposed(panel_at(part, top, rows)),
                          panel_at(part, left, rows));
        return;
    }
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        add_singles_avx2(tile, singles_at(part, top), singles_at(part, left), rows);
        return;
    }
#endif
    add_singles(tile, singles_at(part, top), singles_at(part, left), rows);
}

// Copies the centered row to this place of the chunk.
static void pack_row(const CovariancePart *part, size_t place)
{
    for (size_t column = 0; column < part->row.columns; column += DENSE_TILE) {
        const double *from = part->row.values + column;
        if (!part->singles) {
            memcpy(dense_row(panel_at(part, column, CHUNK_ROWS), place), from,
                   DENSE_TILE * sizeof *from);
            continue;
        }
        float *to = (float *)(singles_at(part, column) + place);
        for (size_t i = 0; i < DENSE_TILE; i++)
            to[i] = (float)from[i];
    }
}

static void add_chunk(const CovarianceJob *job, const CovariancePart *part, size_t start,
                      size_t rows)
{
    size_t columns = job->rows->columns;
    for (size_t row = 0; row < rows; row++) {
        dense_center(part->row, job->rows, start + row, job->mean, job->factor);
        pack_row(part, row);
    }
    for (size_t band = 0; band < columns; band += BAND)
        for (size_t left = band; left < columns; left += DENSE_TILE)
            for (size_t top = band; top <= left && top < band + BAND; top += DENSE_TILE)
                add_square_tile(part, top, left, rows);
}

static void sum_squares(void *context, size_t index, size_t worker)
{
    (void)worker;
    const CovarianceJob *job = context;
    const CovariancePart *part = &job->parts[index];
    for (size_t row = part->start; row < part->end; row += CHUNK_ROWS) {
        if (!progress_advance(job->progress, 0))
            return;
        add_chunk(job, part, row, MIN(CHUNK_ROWS, part->end - row));
    }
}

static bool form(CovarianceJob *job, Covariance *covariance, Arena *arena, Error *error)
{
    size_t columns = job->rows->columns;
    for (size_t i = 0; i < job->part_count; i++) {
        size_t panel_rows = howmany(columns, DENSE_TILE) * CHUNK_ROWS;
        if (!dense_new(&job->parts[i].row, 1, columns, arena, error))
            return false;
        if (!dense_new(&job->parts[i].panels, panel_rows, DENSE_TILE, arena, error))
            return false;
        if (job->is_single) // they fit in the same memory
            job->parts[i].singles = (Floats *)job->parts[i].panels.values;
        if (!dense_new(&job->parts[i].squares, columns, columns, arena, error))
            return false;
    }
    parallel_for(job->part_count, sum_squares, job);
    Dense sum = covariance->matrix = job->parts[0].squares;
    for (size_t i = 1; i < job->part_count; i++)
        vector_add(sum.values, 1, job->parts[i].squares.values, columns * sum.stride);
    for (size_t row = 0; row < columns; row++) {
        covariance->trace += dense_row(sum, row)[row];
        for (size_t column = 0; column < row; column++)
            dense_row(sum, row)[column] = dense_row(sum, column)[row];
    }
    return progress_check(job->progress, error);
}

static bool keep_rows(const CovarianceJob *job, Covariance *covariance, Arena *arena, Error *error)
{
    if (!dense_new(&covariance->matrix, job->rows->rows, job->rows->columns, arena, error))
        return false;
    Dense rows = covariance->matrix;
    dense_center(rows, job->rows, 0, job->mean, job->factor);
    for (size_t row = 0; row < rows.rows; row++)
        covariance->trace += vector_dot(dense_row(rows, row), dense_row(rows, row), rows.columns);
    return true;
}

bool covariance_of(const Matrix *rows, bool for_leading_only, double *mean, Covariance *covariance,
                   Progress *progress, Arena *arena, Error *error)
{
    size_t columns = rows->columns;
    CovarianceJob job = {.rows = rows, .mean = mean, .progress = progress};
    job.is_single = for_leading_only && (double)(rows->rows * columns * columns) > large_work;
    find_mean_and_factor(&job, arena);
    *covariance = (Covariance){.is_formed = columns <= MIN(rows->rows, MOST_FORMED_COLUMNS)};
    if (covariance->is_formed)
        return form(&job, covariance, arena, error);
    return keep_rows(&job, covariance, arena, error);
}

void covariance_multiply(const Covariance *covariance, const double *vector, double *image)
{
    Dense matrix = covariance->matrix;
    for (size_t row = 0; row < matrix.rows; row++) {
        double product = vector_dot(dense_row(matrix, row), vector, matrix.columns);
        if (covariance->is_formed)
            image[row] += product;
        else
            vector_add(image, product, dense_row(matrix, row), matrix.columns);
    }
}
