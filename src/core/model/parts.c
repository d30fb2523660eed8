#include "knnlab/core/model/parts.h"

#include <assert.h>

void feature_parts_add(const Model *model, const double *x, const double *y, double weight,
                       double *parts)
{
    assert(!preparation_mixing_step(&model->preparation));
    Arena arena = {0};
    double *columns = ARENA_NEW(&arena, double, model->matrix.columns);
    metric_parts(model->metric, x, y, columns);
    for (size_t f = 0; f < model->preparation.feature_count; f++) {
        const Feature *feature = &model->preparation.features[f];
        for (size_t i = 0; i < feature->width; i++)
            parts[f] += weight * columns[feature->column + i];
    }
    arena_free(&arena);
}

double *feature_parts_mean(const Model *model, const double *query, const Explanation *explanation,
                           Arena *arena)
{
    double *parts = ARENA_NEW(arena, double, model->problem->features.count);
    const Voter *voters = explanation->voters;
    double total = 0;
    for (size_t i = 0; i < explanation->voter_count; i++)
        if (voters[i].distance > 0) // no distance has no parts
            total += voters[i].share;
    if (total == 0)
        return parts;
    for (size_t i = 0; i < explanation->voter_count; i++)
        feature_parts_add(model, query, matrix_row(&model->matrix, voters[i].row),
                          voters[i].share / total, parts);
    return parts;
}
