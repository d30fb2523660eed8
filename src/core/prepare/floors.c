#include "knnlab/core/prepare/floors.h"

#include "knnlab/core/search/search.h"

#include <float.h>
#include <string.h>
#include <sys/param.h>

enum { WIDTH = 256, MOST_ROWS = 25000 }; // 100 MB

bool training_only_stretches(const Training *training)
{
    const Problem *problem = training->problem;
    const Method *method = training->method;
    if (method->rival || !method_can_share_fits(method) || method_transforming_step(method))
        return false;
    for (size_t f = 0; f < problem->features.count; f++)
        if (method_coding(method, &problem->table->columns[problem->features.items[f]]) ==
            CODING_ONEHOT)
            return false;
    return method->metric->scales_with_gaps && !training_keeps_missing(training);
}

Stretch stretch_between(const Preparation *before, const Feature *after, const Metric *metric)
{
    Stretch least = {.stretch = 1};
    for (size_t f = 0; f < before->feature_count; f++) {
        Scaling old = before->features[f].scale, new = after[f].scale;
        if (after[f].coding != CODING_NUMBER)
            continue;
        if (new.shrink != 0) // else the column is constant, and has no gaps to shrink
            least.stretch = MIN(least.stretch, old.divisor / new.divisor *new.shrink / old.shrink);
        least.moved +=
            fabs(scaling_apply(old, after[f].fill) - scaling_apply(old, before->features[f].fill));
    }
    if (least.moved > 0 && !metric_obeys_triangle(metric))
        least.moved = INFINITY;
    return least;
}

static void keep_nearest(void *context, size_t worker, size_t row, const Neighbor *found,
                         size_t count)
{
    (void)worker, (void)count;
    const DistanceFloors *floors = context;
    memcpy(floors->nearest + row * floors->width, found, floors->width * sizeof *found);
}

static double rounding_of(const Matrix *matrix)
{
    double largest = 0;
    for (size_t row = 0; row < matrix->rows; row++)
        for (size_t column = 0; column < matrix->columns; column++)
            largest = MAX(largest, fabs(matrix_row(matrix, row)[column]));
    return 100 * DBL_EPSILON * largest * (double)matrix->columns + DBL_MIN;
}

bool floors_measure(const Training *training, const DistanceFloors **floors, Arena *arena,
                    Error *error)
{
    size_t rows = training->rows.count;
    if (rows > MOST_ROWS || !training_only_stretches(training))
        return true;
    DistanceFloors *made = ARENA_NEW(arena, DistanceFloors, 1);
    Matrix matrix;
    TrainingSet set;
    if (!prepare_fit_features(&made->preparation, training, arena, error) ||
        !prepare_apply_features(&made->preparation, training->problem->table, training->rows,
                                &matrix, training->progress, arena, error))
        return false;
    if (!training_set_start(&set, training, matrix, arena, error) ||
        !training_set_fit_metric(&set, arena, error))
        return false;
    if (!metric_obeys_triangle(set.metric)) // then rounding could add up to more
        return true;
    made->rows = training->rows;
    made->rounding = rounding_of(&matrix);
    made->width = MIN(rows, WIDTH);
    made->nearest = ARENA_TRY(arena, Neighbor, rows * made->width, error);
    if (!made->nearest)
        return false;
    *floors = made;
    Search search = {.train = &matrix,
                     .queries = &matrix,
                     .metric = set.metric,
                     .k = made->width,
                     .sink = keep_nearest,
                     .context = made,
                     .progress = training->progress};
    const char *route;
    return search_run(&search, &route, error);
}
