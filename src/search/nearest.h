// Collects one query's neighbors from rows whose exact distance is known.
#ifndef KNNLAB_SEARCH_NEAREST_H
#define KNNLAB_SEARCH_NEAREST_H

#include "knnlab/search.h"

typedef struct {
    Neighbor *items, *spare; // each with room for every row that may be offered
    size_t count;
    size_t k;
    double reach; // no neighbor is farther
} Nearest;

// The reach before any row is seen: that of the radius, or infinite.
double nearest_first_reach(const Search *search);

static inline void nearest_offer(Nearest *nearest, double distance, uint32_t row)
{
    nearest->items[nearest->count] = (Neighbor){distance, row};
    nearest->count += distance <= nearest->reach;
}

// Sorts the rows so far, draws the reach in to the k-th of them, and drops those beyond it.
void nearest_settle(Nearest *nearest);

#endif
