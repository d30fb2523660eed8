// A ball around a query, in the units of two features.
#include "knnlab/core/model/plane.h"

#include <assert.h>

void plane_ball(const Model *model, const Feature *const features[2], const double *query,
                double radius, const double far[2], double *offsets[2], Arena *arena)
{
    assert(model->preparation.transform_count == 0);
    double units[2] = {feature_unit(features[0]), feature_unit(features[1])};
    Ball ball = {.metric = model->metric,
                 .center = query,
                 .columns = {features[0]->column, features[1]->column},
                 .radius = radius,
                 .reach = hypot(far[0] * units[0], far[1] * units[1])};
    ball_outline(&ball, offsets, arena);
    for (size_t axis = 0; axis < 2; axis++)
        for (size_t ray = 0; ray < BALL_POINTS; ray++)
            offsets[axis][ray] /= units[axis];
}
