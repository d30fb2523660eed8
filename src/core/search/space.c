// Cosine and correlation are Euclidean distance between unit vectors, Mahalanobis is Euclidean
// after whitening, Gower is Manhattan, Hamming makes every column a category, and Jaccard's J is
// 2B / (1 + B) for the Bray-Curtis distance B between rows of 0 and 1.
#include "space.h"
#include "core/metric/loops.h"
#include "nearest.h"

#include "knnlab/base/random.h"

#include <float.h>

enum { FEWEST_SAMPLED = 128, MOST_SAMPLED = 1024, SAMPLED_BATCHES = 32 };

enum { PROBES = 7, PROBED_ROWS = 256 };

static const Formula FORMULAS[METRIC_COUNT] = {
    [METRIC_EUCLIDEAN] = FLOAT_SQUARES,   [METRIC_MANHATTAN] = FLOAT_GAPS,
    [METRIC_CHEBYSHEV] = FLOAT_LARGEST,   [METRIC_MINKOWSKI] = FLOAT_POWERS,
    [METRIC_COSINE] = FLOAT_SQUARES,      [METRIC_CORRELATION] = FLOAT_SQUARES,
    [METRIC_HAMMING] = FLOAT_GAPS,        [METRIC_JACCARD] = FLOAT_BRAYCURTIS,
    [METRIC_CANBERRA] = FLOAT_CANBERRA,   [METRIC_BRAYCURTIS] = FLOAT_BRAYCURTIS,
    [METRIC_MAHALANOBIS] = FLOAT_SQUARES, [METRIC_GOWER] = FLOAT_GAPS,
};

// Whitening a row, and whitening a difference for the exact distance, each err by at most
// (columns + 4) * DBL_EPSILON times the sum of the sizes of all products.
static double whitening_error(const Space *space, const double *row)
{
    const Metric *metric = space->metric;
    double products = 0;
    for (size_t i = 0; i < metric->columns; i++)
        products += space->leverage[i] * fabs(row[i] / 2 - metric->whitening.centre[i] / 2);
    return 4 * (double)(metric->columns + 4) * DBL_EPSILON * products;
}

Point space_point(const Space *space, const double *row, bool is_query, double *room)
{
    const Metric *metric = space->metric;
    Point point = {room, row + (metric->columns - space->codes), is_query, 0};
    if (metric->kind == METRIC_COSINE || metric->kind == METRIC_CORRELATION) {
        // A row with no direction gets one at right angles to all that it is compared with.
        bool directed = metric_direction(metric, row, room);
        room[metric->columns] = !directed && is_query;
        room[metric->columns + 1] = !directed && !is_query;
    } else if (metric->kind == METRIC_JACCARD) {
        for (size_t i = 0; i < metric->columns; i++)
            room[i] = row[i] != 0;
    } else if (metric->kind == METRIC_MAHALANOBIS) {
        metric_whiten(metric, row, metric->whitening.centre, room);
        point.error = whitening_error(space, row);
    } else {
        point.numbers = row;
    }
    return point;
}

double space_reach(const Space *space, double distance)
{
    switch (space->metric->kind) {
    case METRIC_COSINE:
    case METRIC_CORRELATION:
        return sqrt(2 * larger(distance, SAME_DIRECTION));
    case METRIC_HAMMING:
    case METRIC_GOWER:
        return distance * (double)space->metric->columns;
    case METRIC_JACCARD:
        return distance < 1 ? distance / (2 - distance) : 1;
    default:
        return distance;
    }
}

static void take_sample(Space *space, const Matrix *train, double *last, double *room)
{
    size_t count = least(most(train->rows / 16, FEWEST_SAMPLED), MOST_SAMPLED);
    count = least(least(count, train->rows), SAMPLED_BATCHES * metric_batch(space->metric));
    double *low = space->low, *high = space->high;
    space->whole = true;
    for (size_t taken = 0; taken < count; taken++) {
        const double *row = matrix_row(train, taken * train->rows / count);
        const double *x = space_point(space, row, false, room).numbers;
        // The typical value is the median of the first three.
        for (size_t i = 0; taken < 3 && i < space->numbers; i++) {
            if (taken == 0)
                low[i] = high[i] = x[i];
            space->typical[i] = smaller(larger(x[i], low[i]), high[i]);
        }
        double squares = 0;
        for (size_t i = 0; i < space->numbers; i++) {
            low[i] = smaller(x[i], low[i]);
            high[i] = larger(x[i], high[i]);
            squares += (x[i] - last[i]) * (x[i] - last[i]);
            last[i] = x[i];
        }
        if (taken > 0)
            space->variance += squares / (2 * (double)((count - 1) * most(space->numbers, 1)));
        for (size_t i = 0; space->whole && i < space->numbers; i++)
            space->whole = fabs(x[i]) < 0x1p52 && x[i] == (double)(int64_t)x[i];
    }
}

bool space_fit(Space *space, const Metric *metric, const Matrix *train, Arena *arena, Error *error)
{
    *space = (Space){.metric = metric, .formula = FORMULAS[metric->kind]};
    space->numbers = metric->kind == METRIC_HAMMING ? 0 : metric->numbers;
    space->codes = metric->columns - space->numbers;
    if (metric->kind == METRIC_COSINE || metric->kind == METRIC_CORRELATION)
        space->numbers += 2;
    if (metric->kind == METRIC_MAHALANOBIS) {
        space->numbers = metric->whitening.rank;
        space->leverage = ARENA_NEW(arena, double, metric->columns);
        for (size_t cell = 0; cell < space->numbers * metric->columns; cell++)
            space->leverage[cell % metric->columns] += fabs(metric->whitening.axes[cell]);
    }
    space->low = ARENA_TRY(arena, double, 5 * space->numbers, error);
    if (!space->low)
        return false;
    space->high = space->low + space->numbers;
    space->typical = space->high + space->numbers;
    take_sample(space, train, space->typical + space->numbers, space->typical + 2 * space->numbers);
    return true;
}

static double distance_at(Neighbor *items, size_t count, size_t rank)
{
    Neighbor spare[PROBED_ROWS];
    neighbors_sort(items, spare, count);
    return items[rank].distance;
}

void space_probe(Space *space, const Matrix *train)
{
    Neighbor rows[PROBED_ROWS], nears[PROBES] = {0}, shells[PROBES] = {0}, fars[PROBES] = {0};
    for (size_t probe = 0; probe < PROBES; probe++) {
        for (size_t i = 0; i < PROBED_ROWS; i++)
            rows[i].row = (uint32_t)(random_mix(i) % train->rows);
        const double *x = matrix_row(train, random_mix(PROBED_ROWS + probe) % train->rows);
        metric_measure(space->metric, x, train, rows, PROBED_ROWS);
        for (size_t i = 0; i < PROBED_ROWS; i++)
            rows[i].distance = smaller(space_reach(space, rows[i].distance), DBL_MAX);
        nears[probe].distance = distance_at(rows, PROBED_ROWS, PROBED_ROWS / 128 - 1);
        shells[probe].distance = rows[PROBED_ROWS / 32 - 1].distance - nears[probe].distance;
        fars[probe].distance = rows[PROBED_ROWS / 2].distance;
    }
    space->near = distance_at(nears, PROBES, PROBES / 2);
    space->shell = distance_at(shells, PROBES, PROBES / 2);
    space->far = distance_at(fars, PROBES, PROBES / 2);
}
