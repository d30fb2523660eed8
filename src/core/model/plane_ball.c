// The outline of a ball under any metric: along each ray from the query, bisect for the place where
// the distance passes the radius. The rays include the axes and diagonals, where corners lie.
#include "knnlab/core/model/plane.h"

#include <assert.h>
#include <string.h>

enum { BISECTIONS = 40 };

void plane_ball(const Model *model, const Feature *const features[2], const double *query,
                double radius, const double far[2], double *offsets[2], Arena *arena)
{
    assert(model->preparation.transform_count == 0);
    double *point = ARENA_NEW(arena, double, model->matrix.columns);
    memcpy(point, query, model->matrix.columns * sizeof *point);
    double units[2] = {feature_unit(features[0]), feature_unit(features[1])};
    double reach = hypot(far[0] * units[0], far[1] * units[1]);
    for (size_t ray = 0; ray < BALL_POINTS; ray++) {
        double angle = 2 * M_PI * (double)ray / (BALL_POINTS - 1);
        double direction[2] = {cos(angle), sin(angle)}, inside = 0, outside = reach;
        for (int step = 0; step < BISECTIONS && isfinite(reach); step++) {
            double middle = (inside + outside) / 2;
            for (size_t axis = 0; axis < 2; axis++) {
                size_t column = features[axis]->column;
                point[column] = query[column] + middle * direction[axis];
            }
            if (metric_distance(model->metric, query, point) <= radius)
                inside = middle;
            else
                outside = middle;
        }
        for (size_t axis = 0; axis < 2; axis++)
            offsets[axis][ray] = outside < reach ? inside * direction[axis] / units[axis] : NAN;
    }
}
