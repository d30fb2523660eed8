// Along each ray from the center, bisect for the place where the distance passes the radius. The
// rays include the axes and diagonals, where corners lie.
#include "knnlab/core/metric/ball.h"

#include <math.h>
#include <string.h>

enum { MOST_BISECTIONS = 200 }; // under a high root, the edge is very near the center

// The cosine of a right angle comes out as 6e-17, and a high root of that is far from 0.
static double without_noise(double component)
{
    return fabs(component) < 1e-12 ? 0 : component;
}

// Moves the point so far along the ray. Its distance is NaN where the metric is not defined.
static double distance_along(const Ball *ball, const double direction[2], double length,
                             double *point)
{
    for (size_t axis = 0; axis < 2; axis++) {
        size_t column = ball->columns[axis];
        point[column] = ball->center[column] + length * direction[axis];
        if (point[column] < 0 && ball->metric->chosen->data == DATA_NONNEGATIVE)
            return NAN;
    }
    return metric_distance(ball->metric, ball->center, point);
}

// Infinite if the edge is out of reach. NaN if the ball ends short of its radius, because the
// distance jumps or is not defined.
static double find_edge(const Ball *ball, const double direction[2], double *point)
{
    double inside = 0, outside = ball->reach;
    for (int step = 0; step < MOST_BISECTIONS && outside - inside > 1e-13 * outside; step++) {
        double middle = (inside + outside) / 2;
        double distance = distance_along(ball, direction, middle, point);
        if (is_distance(distance) && distance <= ball->radius)
            inside = middle;
        else
            outside = middle;
    }
    if (!(outside < ball->reach))
        return INFINITY;
    double miss = distance_along(ball, direction, inside, point) - ball->radius;
    return fabs(miss) <= 1e-6 * ball->radius ? inside : NAN;
}

bool ball_outline(const Ball *ball, double *const offsets[2], Arena *arena)
{
    double *point = ARENA_NEW(arena, double, ball->metric->columns);
    memcpy(point, ball->center, ball->metric->columns * sizeof *point);
    bool is_within_reach = true;
    for (size_t ray = 0; ray < BALL_POINTS; ray++) {
        double angle = 2 * M_PI * (double)ray / (BALL_POINTS - 1);
        double direction[2] = {without_noise(cos(angle)), without_noise(sin(angle))};
        double edge = find_edge(ball, direction, point);
        is_within_reach &= !isinf(edge);
        for (size_t axis = 0; axis < 2; axis++)
            offsets[axis][ray] = isinf(edge) ? NAN : edge * direction[axis];
    }
    return is_within_reach;
}
