#include "gap_bound.h"
#include "core/metric/gaps.h"

#include "knnlab/base/random.h"

#include <float.h>

enum {
    PROBES = 8,
    MOST_PROBED_ROWS = 1024,
    PAIRS_FOR_A_PROBED_ROW = 1024,
    FEWEST_PROBED_ROWS = 64
};
enum { PAIRS_SCANNED_FOR_ONE_MEASURED = 32 };

// From 0 to 1, x + y is at most sqrt(x) + sqrt(y), so Canberra's term |x - y| / (x + y) is at least
// |sqrt(x) - sqrt(y)|. Clamping to that range never raises a term.
static double to_roots(const Metric *metric, const double *row, bool is_query UNUSED, double *roots)
{
    for (size_t i = 0; i < metric->columns; i++)
        roots[i] = sqrt(smaller(larger(row[i], 0), 1));
    return (double)metric->columns * DBL_EPSILON;
}

static inline double size_term(double x, double y UNUSED, const void *constants UNUSED)
{
    return fabs(x);
}

// The largest sum of a point's absolute values; infinite if the search was cancelled.
static double largest_total(const Embedding *ratio, const Search *search, bool of_queries,
                            double *scratch)
{
    const Matrix *rows = of_queries ? search->queries : search->train;
    double largest = 0;
    for (size_t row = 0; row < rows->rows; row++) {
        if (search->progress && search->progress->cancelled)
            return INFINITY;
        const double *x =
            embedding_point(ratio, matrix_row(rows, row), of_queries, scratch).numbers;
        largest = larger(largest, sum_terms(size_term, x, x, ratio->numbers, NULL));
    }
    return largest;
}

bool gap_bound_fit(Embedding *bound, const Embedding *ratio, const Search *search, Arena *arena,
                   Error *error)
{
    *bound = (Embedding){0};
    MetricType *type = ARENA_NEW(arena, MetricType, 1);
    *type = *search->metric->type;
    type->fast.formula = FAST_GAPS;
    double unit = 1;
    if (ratio->formula == FLOAT_CANBERRA && !type->fast.to_point) {
        type->fast.to_point = to_roots;
    } else if (ratio->formula == FLOAT_BRAYCURTIS) {
        // It divides the gaps by no more than the totals of both points.
        double *scratch = ARENA_NEW(arena, double, ratio->numbers);
        unit = largest_total(ratio, search, false, scratch) +
               largest_total(ratio, search, true, scratch);
        if (!(unit > 1e-100 && unit < 1e100))
            return true;
    } else {
        return true;
    }
    Metric *metric = ARENA_NEW(arena, Metric, 1);
    *metric = *search->metric;
    metric->type = type;
    if (!embedding_fit(bound, metric, search->train, arena, error))
        return false;
    bound->unit = unit;
    return true;
}

// The sampled rows that the bound cannot tell from the query's two nearest among them.
static size_t count_in_vain(const Embedding *bound, const Search *search, const double *query,
                            Neighbor *rows, size_t count, double *scratch)
{
    metric_measure(search->metric, query, search->train, rows, count);
    double nearest = INFINITY, second = INFINITY;
    for (size_t i = 0; i < count; i++) {
        second = smaller(second, larger(nearest, rows[i].distance));
        nearest = smaller(nearest, rows[i].distance);
    }
    double reach = embedding_distance(bound, second);
    const double *x = embedding_point(bound, query, true, scratch + bound->numbers).numbers;
    size_t in_vain = 0;
    for (size_t i = 0; i < count; i++) {
        const double *row = matrix_row(search->train, rows[i].row);
        const double *y = embedding_point(bound, row, false, scratch).numbers;
        in_vain +=
            rows[i].distance > second && sum_terms(gap_term, x, y, bound->numbers, NULL) <= reach;
    }
    return in_vain;
}

bool gap_bound_is_tight(const Embedding *bound, const Search *search, Arena *arena)
{
    const Matrix *train = search->train, *queries = search->queries;
    size_t count = least(train->rows * queries->rows / PAIRS_FOR_A_PROBED_ROW, MOST_PROBED_ROWS);
    count = least(count, metric_batch(search->metric) * 16);
    if (count < FEWEST_PROBED_ROWS)
        return false;
    Neighbor *rows = ARENA_NEW(arena, Neighbor, count);
    double *scratch = ARENA_NEW(arena, double, 2 * bound->numbers);
    for (size_t i = 0; i < count; i++)
        rows[i].row = (uint32_t)(random_mix(i) % train->rows);
    size_t in_vain = 0;
    for (size_t probe = 0; probe < PROBES; probe++)
        in_vain += count_in_vain(bound, search, matrix_row(queries, probe * queries->rows / PROBES),
                                 rows, count, scratch);
    return in_vain * PAIRS_SCANNED_FOR_ONE_MEASURED <= PROBES * count;
}
