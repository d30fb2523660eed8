// Puts points in k-d order, so that neighbors in the order are neighbors in space.
#ifndef KNNLAB_CORE_SEARCH_KD_ORDER_H
#define KNNLAB_CORE_SEARCH_KD_ORDER_H

#include "knnlab/base/arena.h"
#include "knnlab/base/progress.h"

#include <stdint.h>

enum { MOST_ORDERED_COLUMNS = 64 };

typedef struct {
    const float *values; // point after point
    size_t count, columns;
} PointArray;

// Writes the indices of the points. Each aligned run of `leaf` times a power of two of them is one
// cell of a k-d tree. If it is cancelled, the order is still a permutation.
bool order_points(PointArray points, size_t leaf, uint32_t *order, Progress *progress,
                  Error *error);

#endif
