// The outline of a ball under any metric, in the plane of two columns.
#ifndef KNNLAB_CORE_METRIC_BALL_H
#define KNNLAB_CORE_METRIC_BALL_H

#include "knnlab/core/metric/metric.h"

enum { BALL_POINTS = 129 };

typedef struct {
    const Metric *metric;
    const double *center; // a whole row
    size_t columns[2];
    double radius;
    double reach; // how far from the center to look
} Ball;

// Writes BALL_POINTS offsets from the center along each column, around a closed line. They are NaN
// where no point at the radius was found. False if the ball goes beyond the reach.
bool ball_outline(const Ball *ball, double *const offsets[2], Arena *arena);

#endif
