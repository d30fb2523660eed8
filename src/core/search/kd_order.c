// Friedman, Bentley and Finkel's rule (1977): split a cell across its widest coordinate, at a fixed
// rank. An item holds that coordinate above its point's index, so no two are equal and a
// quickselect can compare them as integers.
#include "kd_order.h"
#include "core/metric/loops.h"

#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"

#include <assert.h>
#include <string.h>

enum { SAMPLED = 16, SHARED_CELLS = 16, SMALL_CELL = 4096, PIVOT_SAMPLE = 63 };

typedef struct {
    PointArray points;
    size_t leaf;
    uint64_t *items;
    size_t span; // of the cells that are being split
    bool to_the_leaves;
    Progress *progress;
} Sorter;

static size_t widest_column(const PointArray *points, const uint64_t *items, size_t count)
{
    float low[MOST_ORDERED_COLUMNS], high[MOST_ORDERED_COLUMNS];
    size_t columns = points->columns, widest = 0;
    for (size_t column = 0; column < columns; column++)
        low[column] = high[column] = points->values[(uint32_t)items[0] * columns + column];
    size_t step = most(count / (count > SMALL_CELL ? 8 * SAMPLED : SAMPLED), 2);
    for (size_t i = step; i < count; i += step) {
        const float *x = points->values + (uint32_t)items[i] * columns;
        for (size_t column = 0; column < columns; column++) {
            low[column] = x[column] < low[column] ? x[column] : low[column];
            high[column] = x[column] > high[column] ? x[column] : high[column];
        }
    }
    float width = 0;
    for (size_t column = 0; column < columns; column++) {
        widest = high[column] - low[column] > width ? column : widest;
        width = high[column] - low[column] > width ? high[column] - low[column] : width;
    }
    return widest;
}

// Bits that sort as the float does.
static uint64_t sort_key(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 31) | 1U << 31);
}

// Lomuto's partition, without a branch. Returns how many items are up to the pivot.
static size_t partition(uint64_t *items, size_t count, uint64_t pivot)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += item <= pivot;
    }
    return below;
}

static size_t random_index(Random *random, size_t count)
{
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (random->state >> 32) * count >> 32;
}

static void select_lowest(uint64_t *items, size_t count, size_t wanted, Random *random);

// An item near the wanted rank.
static uint64_t choose_pivot(const uint64_t *items, size_t count, size_t wanted, Random *random)
{
    if (count < (size_t)16 * PIVOT_SAMPLE) {
        uint64_t a = items[random_index(random, count)], b = items[random_index(random, count)];
        uint64_t c = items[random_index(random, count)], low = a < b ? a : b, high = a < b ? b : a;
        if (4 * wanted < count)
            return c < low ? c : low;
        high = c < high ? c : high;
        return high < low ? low : high;
    }
    uint64_t sample[PIVOT_SAMPLE], pivot = 0;
    for (size_t i = 0; i < PIVOT_SAMPLE; i++)
        sample[i] = items[i * (count / PIVOT_SAMPLE) + random_index(random, count / PIVOT_SAMPLE)];
    // Aiming a little toward the middle leaves the wanted rank in the smaller part.
    size_t rank = 4 + wanted * (PIVOT_SAMPLE - 7) / count;
    select_lowest(sample, PIVOT_SAMPLE, rank, random);
    for (size_t i = 0; i < rank; i++)
        pivot = sample[i] > pivot ? sample[i] : pivot;
    return pivot;
}

// Moves the `wanted` lowest items to the front.
static void select_lowest(uint64_t *items, size_t count, size_t wanted, Random *random)
{
    while (wanted > 0 && wanted < count) {
        size_t below = partition(items, count, choose_pivot(items, count, wanted, random));
        if (below > wanted) {
            count = below;
        } else {
            items += below;
            count -= below;
            wanted -= below;
        }
    }
}

static void split(const Sorter *sorter, size_t first, size_t span)
{
    const PointArray *points = &sorter->points;
    if (span <= sorter->leaf || first >= points->count ||
        (span >= SMALL_CELL && !progress_advance(sorter->progress, 0)))
        return;
    uint64_t *items = sorter->items + first;
    size_t count = least(span, points->count - first), columns = points->columns;
    if (count > span / 2) {
        const float *values = points->values + widest_column(points, items, count);
        for (size_t i = 0; i < count; i++)
            items[i] = sort_key(values[(uint32_t)items[i] * columns]) << 32 | (uint32_t)items[i];
        select_lowest(items, count, span / 2, &(Random){first + span});
    }
    if (sorter->to_the_leaves) {
        split(sorter, first, span / 2);
        split(sorter, first + span / 2, span / 2);
    }
}

static void split_cell(void *context, size_t cell, size_t worker)
{
    (void)worker;
    const Sorter *sorter = context;
    split(sorter, cell * sorter->span, sorter->span);
}

bool order_points(PointArray points, size_t leaf, uint32_t *order, Progress *progress, Error *error)
{
    assert(points.columns <= MOST_ORDERED_COLUMNS);
    Arena arena = {0};
    Sorter sorter = {.points = points,
                     .leaf = leaf,
                     .items = ARENA_TRY(&arena, uint64_t, points.count, error),
                     .span = leaf,
                     .to_the_leaves = false,
                     .progress = progress};
    if (!sorter.items)
        return false;
    for (size_t i = 0; i < points.count; i++)
        sorter.items[i] = i;
    while (sorter.span < points.count)
        sorter.span *= 2;
    // One level at a time, until there are cells enough for the threads to finish on their own.
    for (; !sorter.to_the_leaves; sorter.span /= 2) {
        size_t cells = divide_up(points.count, sorter.span);
        sorter.to_the_leaves =
            sorter.span <= SMALL_CELL || cells >= SHARED_CELLS * parallel_workers();
        parallel_for(cells, split_cell, &sorter);
    }
    for (size_t i = 0; i < points.count; i++)
        order[i] = (uint32_t)sorter.items[i];
    arena_free(&arena);
    return true;
}
