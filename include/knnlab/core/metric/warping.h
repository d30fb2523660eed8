// Dynamic time warping. A path pairs the steps of two series of one length, from both first steps
// to both last ones. It moves on by one step in either series or in both, and never pairs steps
// that are more than `window` apart.
#ifndef KNNLAB_CORE_METRIC_WARPING_H
#define KNNLAB_CORE_METRIC_WARPING_H

#include "knnlab/base/arena.h"

#include <stdint.h>

// One distance cannot be interrupted, and at this length it takes a tenth of a second.
enum { LONGEST_WARPED_SERIES = 10000 };

typedef struct {
    const double *x, *y;
    size_t length; // at most LONGEST_WARPED_SERIES
    size_t window;
} SeriesPair;

// The root of the least sum of squared differences along a path.
double warping_distance(const SeriesPair *pair);

typedef struct {
    uint32_t x, y; // steps, from 0
} StepPair;

typedef struct {
    StepPair *pairs;
    size_t count;
} WarpingPath;

// A path with that least sum. Where moves are equally good, it moves on in both series.
bool warping_path(const SeriesPair *pair, WarpingPath *path, Arena *arena, Error *error);

#endif
