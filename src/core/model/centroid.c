// `model centroid`: the class whose mean is nearest, under the chosen metric.
#include "knnlab/core/model/rival.h"

#include "knnlab/core/prepare/linear_map.h"

static const void *fit_means(const Model *model, Arena *arena, Error *error)
{
    Dense *means = ARENA_NEW(arena, Dense, 1);
    size_t classes = model->problem->labels.count;
    return class_means(&model->matrix, model->truth, classes, means, arena, error) ? means : NULL;
}

// Taken relative to the nearest mean, 1/d^2 cannot overflow. A mean at distance 0 takes it all.
static bool share_by_nearness(const Model *model, const double *row, double *shares, Error *error)
{
    const Dense *means = model->rival_state;
    double nearest = INFINITY, total = 0;
    for (size_t label = 0; label < means->rows; label++) {
        shares[label] = NAN;
        if (model->class_sizes[label] == 0)
            continue;
        const double *mean = dense_row(*means, label);
        if (!metric_checked_distance(model->metric, row, mean, &shares[label], error))
            return false;
        nearest = fmin(nearest, shares[label]);
    }
    for (size_t label = 0; label < means->rows; label++) {
        double ratio = shares[label] == nearest;
        if (nearest > 0 && shares[label] > nearest)
            ratio = nearest / shares[label];
        shares[label] = ratio * ratio;
        total += shares[label];
    }
    for (size_t label = 0; label < means->rows; label++)
        shares[label] /= total;
    return true;
}

const Rival rival_centroid = {
    .name = "centroid",
    .share_meaning = "the nearest class mean wins; shares go by 1/d^2 to each mean",
    .uses_metric = true,
    .needs_classes = true,
    .fit = fit_means,
    .answer = share_by_nearness,
};
