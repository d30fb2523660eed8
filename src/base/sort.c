// Quicksort cuts a long array into pieces, which qsort finishes in a few milliseconds each.
#include "knnlab/base/sort.h"

#include "knnlab/base/random.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PIECE = 1 << 15, LARGEST_ITEM = 64 };

static void swap(char *a, char *b, size_t size)
{
    char spare[LARGEST_ITEM];
    memcpy(spare, a, size);
    memcpy(a, b, size);
    memcpy(b, spare, size);
}

// Hoare's partition around a random item. Returns the length of the first part.
static size_t partition(char *items, size_t count, size_t size, SortOrder *compare,
                        const Progress *progress)
{
    _Alignas(max_align_t) char pivot[LARGEST_ITEM];
    memcpy(pivot, items + random_below(&(Random){count}, count) * size, size);
    size_t low = 0, end = count;
    while (!progress_is_cancelled(progress)) {
        while (low < end && compare(items + low * size, pivot) < 0)
            low++;
        while (low < end && compare(items + (end - 1) * size, pivot) > 0)
            end--;
        if (low + 1 >= end)
            break;
        swap(items + low++ * size, items + --end * size, size);
    }
    return low > 0 ? low : 1; // with none before it, the first item is the least
}

void sort_items(void *items, size_t count, size_t size, SortOrder *compare,
                const Progress *progress)
{
    assert(size <= LARGEST_ITEM);
    if (progress_is_cancelled(progress))
        return;
    if (count <= LONGEST_PIECE) {
        qsort(items, count, size, compare);
        return;
    }
    size_t first = partition(items, count, size, compare, progress);
    sort_items(items, first, size, compare, progress);
    sort_items((char *)items + first * size, count - first, size, compare, progress);
}

static int by_value(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void sort_numbers(double *values, size_t count, const Progress *progress)
{
    sort_items(values, count, sizeof *values, by_value, progress);
}
