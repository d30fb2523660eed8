// Along each ray from the center, bisect for the place where the distance passes the radius. The
// rays include the axes and diagonals, where corners lie.
#include "knnlab/core/metric/ball.h"

#include <math.h>
#include <string.h>

enum { BISECTIONS = 40 };

// The cosine of a right angle comes out as 6e-17, and a high root of that is far from 0.
static double without_noise(double component)
{
    return fabs(component) < 1e-12 ? 0 : component;
}

// A ball also ends where its metric is not defined.
static bool contains(const Ball *ball, const double *point)
{
    bool is_signed = point[ball->columns[0]] < 0 || point[ball->columns[1]] < 0;
    if (is_signed && ball->metric->chosen->data == DATA_NONNEGATIVE)
        return false;
    double distance = metric_distance(ball->metric, ball->center, point);
    return is_distance(distance) && distance <= ball->radius;
}

static double find_edge(const Ball *ball, const double direction[2], double *point)
{
    double inside = 0, outside = ball->reach;
    for (int step = 0; step < BISECTIONS && isfinite(ball->reach); step++) {
        double middle = (inside + outside) / 2;
        for (size_t axis = 0; axis < 2; axis++) {
            size_t column = ball->columns[axis];
            point[column] = ball->center[column] + middle * direction[axis];
        }
        if (contains(ball, point))
            inside = middle;
        else
            outside = middle;
    }
    return outside < ball->reach ? inside : NAN;
}

void ball_outline(const Ball *ball, double *const offsets[2], Arena *arena)
{
    double *point = ARENA_NEW(arena, double, ball->metric->columns);
    memcpy(point, ball->center, ball->metric->columns * sizeof *point);
    for (size_t ray = 0; ray < BALL_POINTS; ray++) {
        double angle = 2 * M_PI * (double)ray / (BALL_POINTS - 1);
        double direction[2] = {without_noise(cos(angle)), without_noise(sin(angle))};
        double edge = find_edge(ball, direction, point);
        for (size_t axis = 0; axis < 2; axis++)
            offsets[axis][ray] = edge * direction[axis];
    }
}
