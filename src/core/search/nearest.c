// Sorting is most of the work at large k or with many ties. So neighbors are put into more
// buckets than there are of them: by distance or, where that is equal, by row. Most runs are then
// short enough for an insertion sort. A long one is split again, and in the end left to a merge
// sort.
#include "nearest.h"
#include "core/metric/loops.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_RUN = 12, MAX_BUCKETS = 2048, MOST_PASSES = 3 };

double nearest_first_reach(const Search *search)
{
    return search->k ? INFINITY : search->radius * (1 + TIE_TOLERANCE);
}

void nearest_start(Nearest *nearest, const Search *search)
{
    nearest->count = 0;
    nearest->k = search->k;
    nearest->reach = nearest_first_reach(search);
}

bool nearest_reserve(Nearest *nearest, size_t more)
{
    size_t needed = nearest->count + more;
    if (needed < nearest->capacity)
        return true;
    size_t capacity = needed + needed / 2 + 1;
    Neighbor *items = realloc(nearest->items, capacity * sizeof *items);
    if (!items)
        return false;
    nearest->items = items;
    free(nearest->spare);
    nearest->spare = malloc(capacity * sizeof *items);
    nearest->capacity = nearest->spare ? capacity : 0;
    return nearest->spare != NULL;
}

void nearest_free(Nearest *nearest)
{
    free(nearest->items);
    free(nearest->spare);
}

void nearest_bound(Nearest *nearest)
{
    if (nearest->k == 0 || nearest->count < nearest->k)
        return;
    double farthest = 0;
    for (size_t i = 0; i < nearest->count; i++)
        farthest = larger(farthest, nearest->items[i].distance);
    nearest->reach = smaller(nearest->reach, farthest * (1 + TIE_TOLERANCE));
}

// Without a branch, since ties are hard to predict.
static inline bool comes_before(Neighbor a, Neighbor b)
{
    return (a.distance < b.distance) | ((a.distance <= b.distance) & (a.row < b.row));
}

static void insertion_sort(Neighbor *items, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        if (!comes_before(items[next], items[next - 1]))
            continue;
        Neighbor item = items[next];
        size_t place = next;
        for (; place > 0 && comes_before(item, items[place - 1]); place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

static void merge_sort(Neighbor *items, Neighbor *spare, size_t count)
{
    if (count <= SHORT_RUN) {
        insertion_sort(items, count);
        return;
    }
    size_t half = count / 2;
    merge_sort(items, spare, half);
    merge_sort(items + half, spare, count - half);
    if (comes_before(items[half - 1], items[half]))
        return;
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half; left < half; items++) {
        const Neighbor *other = items + (half - left);
        bool from_right = right < count && comes_before(*other, spare[left]);
        *items = *(from_right ? other : &spare[left]);
        right += from_right;
        left += !from_right;
    }
}

static inline double key_of(Neighbor neighbor, bool by_row)
{
    return by_row ? neighbor.row : neighbor.distance;
}

static void bucket_sort(Neighbor *items, Neighbor *spare, size_t count, int passes)
{
    if (count <= SHORT_RUN / 2) {
        insertion_sort(items, count);
        return;
    }
    double low = INFINITY, high = 0;
    uint32_t last_row = 0, descents = 0;
    for (size_t i = 0; i < count; i++) {
        low = smaller(low, items[i].distance);
        high = larger(high, items[i].distance);
        descents += items[i].row < last_row;
        last_row = items[i].row > last_row ? items[i].row : last_row;
    }
    bool by_row = low == high;
    if (by_row && descents == 0)
        return;
    low = by_row ? 0 : low;
    double range = by_row ? last_row : high - low;
    if (passes == 0 || range > DBL_MAX || range < 1e-300) {
        merge_sort(items, spare, count);
        return;
    }
    size_t buckets = least(2 * count, MAX_BUCKETS);
    double scale = (double)(buckets - 1) / range;
    uint32_t ends[MAX_BUCKETS + 1], fullest = 0;
    memset(ends, 0, (buckets + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        spare[i] = items[i];
        ends[(int)((key_of(items[i], by_row) - low) * scale) + 1]++;
    }
    for (uint32_t bucket = 1, total = 0; bucket <= buckets; bucket++) {
        fullest = ends[bucket] > fullest ? ends[bucket] : fullest;
        ends[bucket] = total += ends[bucket];
    }
    for (size_t i = 0; i < count; i++)
        items[ends[(int)((key_of(spare[i], by_row) - low) * scale)]++] = spare[i];
    for (size_t bucket = 0, start = 0; fullest > SHORT_RUN && bucket < buckets;
         start = ends[bucket++])
        if (ends[bucket] - start > SHORT_RUN)
            bucket_sort(items + start, spare, ends[bucket] - start, passes - 1);
    insertion_sort(items, count);
}

void neighbors_sort(Neighbor *items, Neighbor *spare, size_t count)
{
    bucket_sort(items, spare, count, MOST_PASSES);
}

static void drop_beyond_kth(Nearest *nearest)
{
    if (nearest->k == 0 || nearest->count < nearest->k)
        return;
    double kth = nearest->items[nearest->k - 1].distance;
    nearest->reach = smaller(nearest->reach, kth * (1 + TIE_TOLERANCE));
    while (nearest->items[nearest->count - 1].distance > nearest->reach)
        nearest->count--;
}

void nearest_trim(Nearest *nearest)
{
    neighbors_sort(nearest->items, nearest->spare, nearest->count);
    drop_beyond_kth(nearest);
}

void nearest_trim_nearly_sorted(Nearest *nearest)
{
    insertion_sort(nearest->items, nearest->count);
    drop_beyond_kth(nearest);
}
