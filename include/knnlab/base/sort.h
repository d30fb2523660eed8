// Sorting that can be stopped, for arrays as long as the user's data.
#ifndef KNNLAB_BASE_SORT_H
#define KNNLAB_BASE_SORT_H

#include "knnlab/base/progress.h"

typedef int SortOrder(const void *a, const void *b);

// As qsort, and `compare` must give 0 for an item and its copy. If the work is cancelled, the items
// are left in some order.
void sort_items(void *items, size_t count, size_t size, SortOrder *compare,
                const Progress *progress);
void sort_numbers(double *values, size_t count, const Progress *progress);

#endif
