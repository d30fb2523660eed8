#include "knnlab/core/prepare/linear_map.h"

#include "knnlab/core/prepare/components.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { CHUNK_ROWS = 32 };

static const double least_variance = 1e-8; // of standardized columns; scikit-learn's LDA has it too
static const double no_variance = 1e-12;   // but for rounding

void linear_map_apply(const LinearMap *map, const Matrix *rows, double *out)
{
    Arena arena = {0};
    size_t takes = map->weights.rows, gives = map->weights.columns;
    size_t most = MIN(CHUNK_ROWS, rows->rows), stride = map->weights.stride;
    double *centered = ARENA_NEW(&arena, double, most *takes);
    double *mapped = ARENA_NEW(&arena, double, most *stride);
    for (size_t start = 0; start < rows->rows; start += most) {
        size_t count = MIN(most, rows->rows - start);
        Dense from = {centered, count, takes, takes}, to = {mapped, count, gives, stride};
        dense_center(from, rows, start, map->mean, 1);
        dense_clear(to);
        dense_add_product(to, dense_plain(from), map->weights);
        for (size_t row = 0; row < count; row++)
            memcpy(out + (start + row) * gives, dense_row(to, row), gives * sizeof *out);
    }
    arena_free(&arena);
}

static size_t class_of(const double *truth, size_t classes, size_t row)
{
    return classes ? (size_t)truth[row] : 0;
}

// A running mean cannot overflow, and that of equal numbers is exact.
bool class_means(const Matrix *rows, const double *truth, size_t classes, Dense *means,
                 Arena *arena, Error *error)
{
    if (!dense_new(means, MAX(classes, 1), rows->columns, arena, error))
        return false;
    double *sizes = ARENA_NEW(arena, double, means->rows);
    for (size_t row = 0; row < rows->rows; row++) {
        size_t label = class_of(truth, classes, row);
        const double *values = matrix_row(rows, row);
        double *mean = dense_row(*means, label), share = 1 / ++sizes[label];
        for (size_t i = 0; i < rows->columns; i++)
            mean[i] += share * values[i] - share * mean[i];
    }
    return true;
}

// Divides each column by its largest size and then by its deviation, and notes both in `units`.
static void standardize(Dense rows, double *units, Progress *progress, Arena *arena)
{
    double *largest = ARENA_NEW(arena, double, rows.columns);
    for (size_t row = 0; row < rows.rows && progress_advance(progress, 0); row++)
        for (size_t i = 0; i < rows.columns; i++)
            largest[i] = MAX(largest[i], MAX(fabs(dense_row(rows, row)[i]), 1e-290));
    for (size_t row = 0; row < rows.rows && progress_advance(progress, 0); row++) {
        for (size_t i = 0; i < rows.columns; i++) {
            double value = dense_row(rows, row)[i] / largest[i];
            units[i] += value * value;
        }
    }
    for (size_t i = 0; i < rows.columns; i++)
        units[i] = units[i] > 0 ? 1 / largest[i] / sqrt(units[i] / (double)rows.rows) : 0;
    for (size_t row = 0; row < rows.rows && progress_advance(progress, 0); row++)
        for (size_t i = 0; i < rows.columns; i++)
            dense_row(rows, row)[i] *= units[i];
}

// Whether the directions, of length 1 and at right angles, hold every gap between the means.
static bool span_gaps(Dense directions, Dense means, const double *units, Arena *scratch)
{
    double *gap = ARENA_NEW(scratch, double, means.columns);
    for (size_t label = 1; label < means.rows; label++) {
        for (size_t i = 0; i < means.columns; i++)
            gap[i] = (dense_row(means, label)[i] - means.values[i]) * units[i];
        double squares = vector_dot(gap, gap, means.columns), rest = squares;
        for (size_t which = 0; which < directions.rows; which++)
            rest -= pow(vector_dot(dense_row(directions, which), gap, means.columns), 2);
        if (!(rest <= squares * no_variance))
            return false;
    }
    return true;
}

// `within` holds each row less the mean of its class.
static bool sphere_within(Dense within, Dense means, LinearMap *map, Progress *progress,
                          Arena *scratch, Error *error)
{
    Dense weights = map->weights;
    double *units = ARENA_NEW(scratch, double, within.columns), total = 0;
    standardize(within, units, progress, scratch);
    for (size_t i = 0; i < within.columns; i++)
        total += units[i] > 0;
    Components components;
    Matrix matrix = dense_matrix(within);
    if (!components_fit(&matrix, weights.columns, &components, progress, scratch, error))
        return false;
    size_t kept = 0;
    map->is_clear_cut = within.rows > within.columns;
    for (size_t which = 0; which < weights.columns; which++) {
        double variance = components.shares[which] * total;
        kept += variance > least_variance;
        map->is_clear_cut &= variance < no_variance || variance > 4 * least_variance;
        for (size_t i = 0; i < within.columns && variance > least_variance; i++)
            dense_row(weights, i)[which] =
                dense_row(components.directions, which)[i] * units[i] / sqrt(variance);
    }
    map->is_clear_cut &=
        span_gaps(dense_rows(components.directions, 0, kept), means, units, scratch);
    return true;
}

static bool find_weights(const Matrix *rows, const double *truth, size_t classes, LinearMap *map,
                         Progress *progress, Arena *scratch, Error *error)
{
    Dense means, within;
    if (!class_means(rows, truth, classes, &means, scratch, error))
        return false;
    if (!dense_new(&within, rows->rows, rows->columns, scratch, error))
        return false;
    for (size_t row = 0; row < rows->rows; row++) {
        if (!progress_check(progress, error))
            return false;
        dense_center(dense_rows(within, row, row + 1), rows, row,
                     dense_row(means, class_of(truth, classes, row)), 1);
    }
    return sphere_within(within, means, map, progress, scratch, error);
}

bool linear_map_sphere(const Matrix *rows, const double *truth, size_t classes, LinearMap *map,
                       Progress *progress, Arena *arena, Error *error)
{
    size_t count = MIN(rows->rows, rows->columns);
    if (count > MOST_COMPONENTS)
        return FAIL(error, "a linear fit takes at most %d columns, and here are %zu",
                    MOST_COMPONENTS, rows->columns);
    Dense mean;
    if (!class_means(rows, truth, 0, &mean, arena, error))
        return false;
    map->mean = mean.values;
    if (!dense_new(&map->weights, rows->columns, count, arena, error))
        return false;
    Arena scratch = {0};
    bool ok = find_weights(rows, truth, classes, map, progress, &scratch, error);
    arena_free(&scratch);
    return ok;
}
