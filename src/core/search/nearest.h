// Collects one query's neighbors from rows whose exact distance is known.
#ifndef KNNLAB_CORE_SEARCH_NEAREST_H
#define KNNLAB_CORE_SEARCH_NEAREST_H

#include "knnlab/core/search/search.h"

// {0} is ready to start, and keeps its memory from one query to the next.
typedef struct {
    Neighbor *items;
    Neighbor *spare; // as long as `items`; free for any use between calls
    size_t count, capacity;
    size_t k;
    double reach; // no neighbor is farther
} Nearest;

// By distance, then row. `spare` is as long as `items`.
void neighbors_sort(Neighbor *items, Neighbor *spare, size_t count);

// The reach before any row is seen: that of the radius, or infinite.
double nearest_first_reach(const Search *search);
void nearest_start(Nearest *nearest, const Search *search);
// Makes room for so many more offers; false if there is no memory for that.
bool nearest_reserve(Nearest *nearest, size_t more);

static inline void nearest_offer(Nearest *nearest, Neighbor neighbor)
{
    nearest->items[nearest->count] = neighbor;
    nearest->count += neighbor.distance <= nearest->reach;
}

// Lowers the reach to the farthest row so far, if there are k of them.
void nearest_bound(Nearest *nearest);
// Sorts the rows so far, lowers the reach to the k-th of them, and drops those beyond it.
void nearest_trim(Nearest *nearest);
// The same, and quicker for a few rows that are nearly in order.
void nearest_trim_nearly_sorted(Nearest *nearest);
void nearest_free(Nearest *nearest);

#endif
