#include "embedding.h"
#include "core/metric/loops.h"
#include "nearest.h"

#include "knnlab/base/random.h"

#include <assert.h>
#include <float.h>
#include <string.h>

enum { FEWEST_SAMPLED = 128, MOST_SAMPLED = 1024, SAMPLED_BATCHES = 32, PEAK_STRIDE = 8 };

enum { PROBES = 7, PROBED_ROWS = 256 };

static const KernelFormula FORMULAS[] = {
    [FAST_SQUARES] = FLOAT_SQUARES,   [FAST_GAPS] = FLOAT_GAPS,
    [FAST_LARGEST] = FLOAT_LARGEST,   [FAST_POWERS] = FLOAT_POWERS,
    [FAST_CANBERRA] = FLOAT_CANBERRA, [FAST_BRAYCURTIS] = FLOAT_BRAYCURTIS,
};

double embedding_distance(const Embedding *embedding, double distance)
{
    const FastRoute *fast = &embedding->metric->type->fast;
    if (fast->point_distance)
        distance = fast->point_distance(embedding->metric, distance);
    return distance * embedding->unit;
}

static double power_of_gaps(const Metric *metric)
{
    if (metric->type->fast.formula == FAST_POWERS)
        return metric->values[0].number;
    return metric->type->fast.formula == FAST_SQUARES ? 2 : 1;
}

static inline double squared_gap(double x, double y, const void *constants UNUSED)
{
    return (x - y) * (x - y);
}

static double largest_gap(const double *x, const double *y, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = larger(largest, fabs(x[i] - y[i]));
    return largest;
}

static void take_sample(Embedding *embedding, const Matrix *train, double *last, double *scratch)
{
    size_t count = least(most(train->rows / 16, FEWEST_SAMPLED), MOST_SAMPLED);
    count = least(least(count, train->rows), SAMPLED_BATCHES * metric_batch(embedding->metric));
    double *low = embedding->low, *high = embedding->high;
    embedding->whole = true;
    for (size_t taken = 0; taken < count; taken++) {
        if (taken + FETCH_AHEAD < count)
            fetch(matrix_row(train, (taken + FETCH_AHEAD) * train->rows / count),
                  train->columns * sizeof(double));
        const double *row = matrix_row(train, taken * train->rows / count);
        const double *x = embedding_point(embedding, row, false, scratch).numbers;
        // The typical value is the median of the first three.
        for (size_t i = 0; taken < 3 && i < embedding->numbers; i++) {
            if (taken == 0)
                low[i] = high[i] = x[i];
            embedding->typical[i] = smaller(larger(x[i], low[i]), high[i]);
        }
        for (size_t i = 0; i < embedding->numbers; i++) {
            low[i] = smaller(x[i], low[i]);
            high[i] = larger(x[i], high[i]);
        }
        if (taken > 0)
            embedding->variance += sum_terms(squared_gap, x, last, embedding->numbers, NULL) /
                                   (2 * (double)((count - 1) * most(embedding->numbers, 1)));
        memcpy(last, x, embedding->numbers * sizeof *x);
        if (taken % PEAK_STRIDE == PEAK_STRIDE - 1)
            embedding->peak += largest_gap(x, embedding->typical, embedding->numbers) *
                               PEAK_STRIDE / (double)count;
        for (size_t i = 0; embedding->whole && i < embedding->numbers; i++)
            embedding->whole = fabs(x[i]) < 0x1p52 && x[i] == (double)(int64_t)x[i];
    }
}

bool embedding_fit(Embedding *embedding, const Metric *metric, const Matrix *train, Arena *arena,
                   Error *error)
{
    const FastRoute *fast = &metric->type->fast;
    assert(fast->formula != FAST_NONE);
    PointShape shape = {metric->numbers, metric->columns - metric->numbers};
    if (fast->shape)
        shape = fast->shape(metric);
    *embedding = (Embedding){.metric = metric,
                             .formula = FORMULAS[fast->formula],
                             .power = power_of_gaps(metric),
                             .unit = 1,
                             .numbers = shape.numbers,
                             .codes = shape.codes};
    embedding->low = ARENA_TRY(arena, double, 5 * embedding->numbers, error);
    if (!embedding->low)
        return false;
    embedding->high = embedding->low + embedding->numbers;
    embedding->typical = embedding->high + embedding->numbers;
    take_sample(embedding, train, embedding->typical + embedding->numbers,
                embedding->typical + 2 * embedding->numbers);
    return true;
}

static double distance_at(Neighbor *items, size_t count, size_t rank)
{
    Neighbor spare[PROBED_ROWS];
    neighbors_sort(items, spare, count);
    return items[rank].distance;
}

void embedding_probe(Embedding *embedding, const Matrix *train)
{
    Neighbor rows[PROBED_ROWS], nears[PROBES] = {0}, shells[PROBES] = {0}, fars[PROBES] = {0};
    for (size_t probe = 0; probe < PROBES; probe++) {
        for (size_t i = 0; i < PROBED_ROWS; i++)
            rows[i].row = (uint32_t)(random_mix(i) % train->rows);
        const double *x = matrix_row(train, random_mix(PROBED_ROWS + probe) % train->rows);
        metric_measure(embedding->metric, x, train, rows, PROBED_ROWS);
        for (size_t i = 0; i < PROBED_ROWS; i++)
            rows[i].distance = smaller(embedding_distance(embedding, rows[i].distance), DBL_MAX);
        nears[probe].distance = distance_at(rows, PROBED_ROWS, PROBED_ROWS / 128 - 1);
        shells[probe].distance = rows[PROBED_ROWS / 32 - 1].distance - nears[probe].distance;
        fars[probe].distance = rows[PROBED_ROWS / 2].distance;
    }
    embedding->near = distance_at(nears, PROBES, PROBES / 2);
    embedding->shell = distance_at(shells, PROBES, PROBES / 2);
    embedding->far = distance_at(fars, PROBES, PROBES / 2);
}
