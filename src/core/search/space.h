// Turns the twelve metrics into the few formulas that the kernels know, by moving the rows.
#ifndef KNNLAB_CORE_SEARCH_SPACE_H
#define KNNLAB_CORE_SEARCH_SPACE_H

#include "core/metric/fitted.h"
#include "core/search/simd/kernels.h"

typedef struct {
    const Metric *metric;
    Formula formula;       // the float one that measures distance here
    size_t numbers, codes; // a point's coordinates; the codes are the last columns of its row
    double *leverage;      // Mahalanobis: how far a unit of each column can move a point

    // From a sample of the training points. These bear on speed, and never on the answer.
    double *low, *high, *typical;
    double variance; // of a coordinate, on average
    bool whole;      // they are all whole numbers
    // Set by space_probe, else 0. About 1% of the points are within `near` of a point, 4% within
    // `near + shell`, and half within `far`.
    double near, shell, far;
} Space;

bool space_fit(Space *space, const Metric *metric, const Matrix *train, Arena *arena, Error *error);

void space_probe(Space *space, const Matrix *train);

typedef struct {
    const double *numbers, *codes;
    bool is_query;
    double error; // how far rounding may have moved it
} Point;

// `room` holds `numbers` doubles; the point is there or in the row itself.
Point space_point(const Space *space, const double *row, bool is_query, double *room);
// Rows within this distance under the metric have points within the one returned.
double space_reach(const Space *space, double distance);

#endif
