// `model centroid`: the class whose mean is nearest, under the chosen metric.
#include "knnlab/core/model/rival.h"

#include <string.h>

// A sum, and what rounding took from it. With both, adding a number and taking it away again leaves
// the mean as it was.
typedef struct {
    double sum, lost;
} LongSum;

typedef struct {
    LongSum *sums; // of each column, class after class
    double *means; // likewise
    double shrink; // of the terms, so that no sum overflows
} Centroids;

// Knuth's two-sum.
static LongSum add_term(LongSum old, double term)
{
    double sum = old.sum + term, added = sum - old.sum;
    return (LongSum){sum, old.lost + ((old.sum - (sum - added)) + (term - added))};
}

// The remainder of the division makes the mean of equal numbers exact.
static double divide_sum(LongSum total, size_t count)
{
    total = add_term((LongSum){total.sum, 0}, total.lost);
    double size = (double)count, mean = total.sum / size;
    return mean + (fma(-mean, size, total.sum) + total.lost) / size;
}

// False if a sum overflowed.
static bool find_means(const Model *model, Centroids *centroids)
{
    size_t columns = model->matrix.columns, cells = model->problem->labels.count * columns;
    double shrink = centroids->shrink;
    memset(centroids->sums, 0, cells * sizeof(LongSum));
    for (size_t row = 0; row < model->matrix.rows && progress_advance(model->progress, 0); row++) {
        const double *values = matrix_row(&model->matrix, row);
        LongSum *sums = centroids->sums + (size_t)model->truth[row] * columns;
        for (size_t i = 0; i < columns; i++)
            sums[i] = add_term(sums[i], values[i] * shrink);
    }
    bool finite = true;
    for (size_t i = 0; i < cells; i++) {
        centroids->means[i] =
            divide_sum(centroids->sums[i], model->class_sizes[i / columns]) / shrink;
        finite &= isfinite(centroids->sums[i].sum);
    }
    return finite;
}

static const void *fit_means(const Model *model, Arena *arena, Error *error)
{
    size_t cells = model->problem->labels.count * model->matrix.columns;
    Centroids *centroids = ARENA_NEW(arena, Centroids, 1);
    *centroids = (Centroids){ARENA_TRY(arena, LongSum, cells, error),
                             ARENA_TRY(arena, double, cells, error), 1};
    if (!centroids->sums || !centroids->means)
        return NULL;
    if (!find_means(model, centroids)) {
        centroids->shrink = 0x1p-32;
        find_means(model, centroids);
    }
    return progress_check(model->progress, error) ? centroids : NULL;
}

// The mean of the row's class, without the row.
static const double *mean_without(const Model *model, size_t row, double *mean)
{
    const Centroids *centroids = model->rival_state;
    size_t label = (size_t)model->truth[row], columns = model->matrix.columns;
    const double *values = matrix_row(&model->matrix, row);
    for (size_t i = 0; i < columns; i++) {
        LongSum rest =
            add_term(centroids->sums[label * columns + i], -values[i] * centroids->shrink);
        mean[i] = divide_sum(rest, model->class_sizes[label] - 1) / centroids->shrink;
    }
    return mean;
}

// Taken relative to the nearest mean, 1/d^2 cannot overflow. A mean at distance 0 takes it all.
static bool share_by_nearness(const Model *model, RivalQuery query, double *shares, Error *error)
{
    const Centroids *centroids = model->rival_state;
    size_t classes = model->problem->labels.count;
    double nearest = INFINITY, total = 0;
    for (size_t label = 0; label < classes; label++) {
        shares[label] = NAN;
        bool loses_row = query.left_out && (size_t)model->truth[*query.left_out] == label;
        if (model->class_sizes[label] == loses_row)
            continue;
        const double *mean = loses_row ? mean_without(model, *query.left_out, query.scratch)
                                       : centroids->means + label * model->matrix.columns;
        if (!metric_checked_distance(model->metric, query.row, mean, &shares[label], error))
            return false;
        nearest = fmin(nearest, shares[label]);
    }
    for (size_t label = 0; label < classes; label++) {
        double ratio = shares[label] == nearest;
        if (nearest > 0 && shares[label] > nearest)
            ratio = nearest / shares[label];
        shares[label] = ratio * ratio;
        total += shares[label];
    }
    for (size_t label = 0; label < classes; label++)
        shares[label] /= total;
    return true;
}

const Rival rival_centroid = {
    .name = "centroid",
    .share_meaning = "the nearest class mean wins; shares go by 1/d^2 to each mean",
    .uses_metric = true,
    .needs_classes = true,
    .can_leave_out = true,
    .fit = fit_means,
    .answer = share_by_nearness,
};
