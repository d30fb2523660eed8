#include "knnlab/core/study/axioms.h"

#include "knnlab/base/parallel.h"
#include "knnlab/base/statistics.h"
#include "knnlab/core/study/row_sample.h"

#include <sys/param.h>

enum { FEWEST_SAMPLED = 10 };

// Of a typical distance. Rounding leaves a formula such as 1 - cos about 1e-16 from 0, and its root
// 1e-8, so a smaller breach is none.
static const double ROUNDING = 1e-6;
static const double AS_GOOD_AS_ZERO = 1e-13;

typedef struct {
    const Model *model;
    Rows sample;
    double *distances; // from each row of the sample to each
    double typical;
} DistanceTable;

static const double *row_of(const DistanceTable *table, size_t place)
{
    return matrix_row(&table->model->matrix, table->sample.items[place]);
}

static double between(const DistanceTable *table, size_t a, size_t b)
{
    return table->distances[a * table->sample.count + b];
}

static void measure_from(void *context, size_t a, size_t worker)
{
    (void)worker;
    const DistanceTable *table = context;
    const Model *model = table->model;
    for (size_t b = 0; b < table->sample.count; b++) {
        if (model->progress && model->progress->cancelled)
            return;
        table->distances[a * table->sample.count + b] =
            metric_distance(model->metric, row_of(table, a), row_of(table, b));
    }
    progress_advance(model->progress, 1);
}

// Fails on the first pair that a formula gives no distance for.
static bool check_distances(const DistanceTable *table, Error *error)
{
    size_t count = table->sample.count;
    for (size_t i = 0; i < count * count; i++)
        if (!is_distance(table->distances[i]))
            return metric_checked_distance(table->model->metric, row_of(table, i / count),
                                           row_of(table, i % count), &table->distances[i], error);
    return true;
}

// The median of the distances that are above 0 and finite.
static bool find_typical(DistanceTable *table, Arena *arena, Error *error)
{
    size_t pairs = table->sample.count * table->sample.count, count = 0;
    double *values = ARENA_TRY(arena, double, pairs, error);
    if (!values)
        return false;
    for (size_t i = 0; i < pairs; i++)
        if (table->distances[i] > 0 && isfinite(table->distances[i]))
            values[count++] = table->distances[i];
    table->typical = count ? statistics_select(values, count, count / 2) : 0;
    return true;
}

// How far `longer` exceeds `shorter`, less what rounding may explain.
static double excess(const DistanceTable *table, double longer, double shorter)
{
    return longer * (1 - TIE_TOLERANCE) - shorter - ROUNDING * table->typical;
}

static Counterexample test_symmetry(const DistanceTable *table)
{
    const uint32_t *rows = table->sample.items;
    Counterexample found = {0};
    double worst = 0;
    for (size_t a = 0; a < table->sample.count; a++) {
        for (size_t b = 0; b < table->sample.count; b++) {
            double there = between(table, a, b), back = between(table, b, a);
            if (excess(table, there, back) > worst) {
                worst = excess(table, there, back);
                found = (Counterexample){2, {rows[a], rows[b]}, 2, {there, back}};
            }
        }
    }
    return found;
}

static bool rows_differ(const DistanceTable *table, size_t a, size_t b, double *largest_gap)
{
    const double *x = row_of(table, a), *y = row_of(table, b);
    *largest_gap = 0;
    bool differ = false;
    for (size_t i = 0; i < table->model->matrix.columns; i++) {
        *largest_gap = MAX(*largest_gap, fabs(x[i] - y[i]));
        differ |= fabs(x[i] - y[i]) > ROUNDING * MAX(fabs(x[i]), fabs(y[i]));
    }
    return differ;
}

static Counterexample test_identity(const DistanceTable *table)
{
    const uint32_t *rows = table->sample.items;
    for (size_t a = 0; a < table->sample.count; a++)
        if (excess(table, between(table, a, a), 0) > 0)
            return (Counterexample){1, {rows[a]}, 1, {between(table, a, a)}};
    Counterexample found = {0};
    double worst = 0, gap;
    for (size_t a = 0; a < table->sample.count; a++) {
        for (size_t b = 0; b < table->sample.count; b++) {
            if (between(table, a, b) > AS_GOOD_AS_ZERO * table->typical)
                continue;
            if (rows_differ(table, a, b, &gap) && gap > worst) {
                worst = gap;
                found = (Counterexample){2, {rows[a], rows[b]}, 1, {between(table, a, b)}};
            }
        }
    }
    return found;
}

static Counterexample test_triangle(const DistanceTable *table)
{
    const uint32_t *rows = table->sample.items;
    size_t count = table->sample.count;
    Counterexample found = {0};
    double worst = 0;
    for (size_t a = 0; a < count && progress_advance(table->model->progress, 1); a++) {
        for (size_t b = 0; b < count; b++) {
            for (size_t c = 0; c < count; c++) {
                double direct = between(table, a, c);
                double first = between(table, a, b), second = between(table, b, c);
                if (excess(table, direct, first + second) > worst && a != c) {
                    worst = excess(table, direct, first + second);
                    found = (Counterexample){
                        3, {rows[a], rows[b], rows[c]}, 3, {direct, first, second}};
                }
            }
        }
    }
    return found;
}

bool axioms_test(const Model *model, uint64_t seed, Axioms *axioms, Arena *arena, Error *error)
{
    if (model->matrix.rows < 3)
        return FAIL(error, "a triangle needs at least three rows");
    size_t affordable = (size_t)sqrt((double)row_sample_pair_budget(model->metric));
    size_t most = MIN(AXIOMS_MOST_ROWS, MAX(affordable, FEWEST_SAMPLED));
    DistanceTable table = {.model = model};
    if (!row_sample_draw(model->matrix.rows, most, seed, &table.sample, arena, error))
        return false;
    size_t count = table.sample.count;
    table.distances = arena_try(arena, count, count * sizeof(double), error);
    if (!table.distances)
        return false;
    progress_plan(model->progress, "measuring", 2 * count);
    parallel_for(count, measure_from, &table);
    if (!progress_check(model->progress, error) || !check_distances(&table, error))
        return false;
    if (!find_typical(&table, arena, error))
        return false;
    *axioms = (Axioms){.symmetry = test_symmetry(&table),
                       .identity = test_identity(&table),
                       .triangle = test_triangle(&table),
                       .rows = count};
    return progress_check(model->progress, error);
}
