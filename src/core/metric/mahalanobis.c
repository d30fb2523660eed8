// Mahalanobis distance is Euclidean distance after whitening.
#include "loops.h"
#include "quadratic_form.h"
#include "whitening.h"

enum { MAX_COLUMNS = 2000, AXES_AT_ONCE = 4 };

typedef struct {
    Whitening whitening;
    double *leverage; // how far a unit of each column can move a whitened point
} Mahalanobis;

static const Whitening *whitening_of(const Metric *metric)
{
    return &((const Mahalanobis *)metric->state)->whitening;
}

static const void *mahalanobis_fit(const Metric *metric, const MetricTraining *training,
                                   Arena *arena, Error *error)
{
    size_t columns = metric->columns;
    if (columns > MAX_COLUMNS) {
        error_set(error, "mahalanobis takes at most %d columns, and this data has %zu", MAX_COLUMNS,
                  columns);
        error_hint(error, "choose another metric, or fewer columns with `features`");
        return NULL;
    }
    Mahalanobis *state = ARENA_NEW(arena, Mahalanobis, 1);
    if (!whitening_fit(&state->whitening, training->rows, training->progress, arena, error))
        return NULL;
    state->leverage = ARENA_NEW(arena, double, columns);
    for (size_t axis = 0; axis < state->whitening.rank; axis++)
        for (size_t i = 0; i < columns; i++)
            state->leverage[i] += fabs(state->whitening.axes[axis * columns + i]);
    return state;
}

// A difference, in the fours that sum_terms adds. Most are 0 between near rows of one-hot
// categories, and those add nothing.
typedef struct {
    double half[MAX_COLUMNS];       // of the difference, since that cannot overflow
    size_t starts[MAX_COLUMNS / 4]; // of the fours that are not all 0
    size_t fours, columns;
} SparseDifference;

static DoublePair pair_at(const double *values, size_t i)
{
    return (DoublePair){values[i], values[i + 1]};
}

// Equal to dot_product with each axis, to the last bit. Several axes at once hide the wait for
// each sum.
INLINE void project_on_axes(const SparseDifference *difference, const double *axes, size_t count,
                            double *whitened)
{
    const double *half = difference->half;
    size_t columns = difference->columns;
    DoublePair front[AXES_AT_ONCE] = {0}, back[AXES_AT_ONCE] = {0};
    for (size_t four = 0; four < difference->fours; four++) {
        size_t i = difference->starts[four];
#pragma GCC unroll 4
        for (size_t axis = 0; axis < count; axis++) {
            front[axis] += pair_at(axes + axis * columns, i) * pair_at(half, i);
            back[axis] += pair_at(axes + axis * columns, i + 2) * pair_at(half, i + 2);
        }
    }
#pragma GCC unroll 4
    for (size_t axis = 0; axis < count; axis++) {
        DoublePair both = front[axis] + back[axis];
        double sum = both[0] + both[1];
        for (size_t i = columns / 4 * 4; i < columns; i++)
            sum += axes[axis * columns + i] * half[i];
        whitened[axis] = 2 * sum;
    }
}

// Writes the `rank` coordinates of x - y.
static void whiten(const Metric *metric, const double *x, const double *y, double *whitened)
{
    const Whitening *whitening = whitening_of(metric);
    size_t count = metric->columns;
    SparseDifference difference;
    difference.columns = count;
    difference.fours = 0;
    double *half = difference.half;
    for (size_t i = 0; i < count; i++)
        half[i] = x[i] / 2 - y[i] / 2;
    for (size_t i = 0; i + 4 <= count; i += 4)
        if (half[i] != 0 || half[i + 1] != 0 || half[i + 2] != 0 || half[i + 3] != 0)
            difference.starts[difference.fours++] = i;
    size_t axis = 0;
    for (; axis + AXES_AT_ONCE <= whitening->rank; axis += AXES_AT_ONCE)
        project_on_axes(&difference, whitening->axes + axis * count, AXES_AT_ONCE, whitened + axis);
    for (; axis < whitening->rank; axis++)
        project_on_axes(&difference, whitening->axes + axis * count, 1, whitened + axis);
}

static double mahalanobis(const Metric *metric, const double *x, const double *y)
{
    size_t rank = whitening_of(metric)->rank;
    double whitened[MAX_COLUMNS];
    whiten(metric, x, y, whitened);
    double squares = dot_product(whitened, whitened, rank);
    if (squares >= SAFE_SQUARES && squares <= DBL_MAX)
        return sqrt(squares);
    double shrink = shrink_for(whitened, rank);
    for (size_t axis = 0; axis < rank; axis++)
        whitened[axis] *= shrink;
    squares = dot_product(whitened, whitened, rank);
    return isnan(squares) ? INFINITY : sqrt(squares) / shrink;
}

// The squared distance is the sum over columns of d * (inverse covariance x d). Correlation can
// make such a term negative, so a column's part is the size of its term.
static void mahalanobis_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    const Whitening *whitening = whitening_of(metric);
    double whitened[MAX_COLUMNS];
    whiten(metric, x, y, whitened);
    double shrink = shrink_for(whitened, whitening->rank);
    for (size_t i = 0; i < metric->columns; i++) {
        double pull = 0;
        for (size_t axis = 0; axis < whitening->rank; axis++)
            pull += whitening->axes[axis * metric->columns + i] * (whitened[axis] * shrink);
        parts[i] = fabs((x[i] / 2 - y[i] / 2) * pull * shrink);
    }
}

static PointShape whitened_shape(const Metric *metric)
{
    return (PointShape){.numbers = whitening_of(metric)->rank};
}

// Whitening a row, and whitening a difference for the exact distance, each err by at most
// (columns + 4) * DBL_EPSILON times the sum of the sizes of all products.
static double to_whitened(const Metric *metric, const double *row, bool is_query UNUSED,
                          double *numbers)
{
    const Mahalanobis *state = metric->state;
    const double *centre = state->whitening.centre;
    whiten(metric, row, centre, numbers);
    double products = 0;
    for (size_t i = 0; i < metric->columns; i++)
        products += state->leverage[i] * fabs(row[i] / 2 - centre[i] / 2);
    return 4 * (double)(metric->columns + 4) * DBL_EPSILON * products;
}

// The n points have the covariance I. Without the point z it is (I - b z z') (n - 1) / (n - 2), for
// b = n / (n - 1)^2, and Sherman and Morrison's formula inverts that.
static bool mahalanobis_without_row(const Metric *metric, const double *point, size_t rows,
                                    QuadraticForm form)
{
    size_t count = metric->columns;
    if (whitening_of(metric)->rank < count)
        return false; // a pseudo-inverse depends on the columns' units
    double n = (double)rows, b = n / ((n - 1) * (n - 1)), weight = (n - 2) / (n - 1);
    double kept = 1 - b * dot_product(point, point, count);
    if (kept < LEAST_SPREAD_KEPT)
        return false;
    for (size_t i = 0; i < count; i++) {
        form.weights[i] = weight;
        form.pull[i] = sqrt(weight * b / kept) * point[i];
    }
    return true;
}

static size_t mahalanobis_cost(const Metric *metric)
{
    return whitening_of(metric)->rank + 1;
}

const MetricType metric_mahalanobis = {
    .name = "mahalanobis",
    .family = "learned",
    .formula = "sqrt((x - y)' inverse(covariance) (x - y))",
    .meaning = "Euclidean after undoing the features' scales and correlations.",
    .suits = "For features that repeat each other, given many more rows than features.",
    .fit = mahalanobis_fit,
    .distance = mahalanobis,
    .parts = mahalanobis_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .fast = {.formula = FAST_SQUARES, .shape = whitened_shape, .to_point = to_whitened},
    .without_row = mahalanobis_without_row,
    .column_cost = mahalanobis_cost,
};
