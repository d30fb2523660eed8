// What building a k-d tree does to one column of a cell.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_SPLIT_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_SPLIT_H

#include "kernel_terms.h"

// Trades each run of `width` lanes with the run beside it.
INLINE Floats swap_lanes(Floats values, int width)
{
    Floats swapped = values;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        swapped[lane] = values[lane ^ width];
    return swapped;
}

static FloatRange column_range(const float *values, size_t count, size_t step)
{
    const Uints first = repeat(load(values)[0]);
    Floats lows = (Floats)first, highs = lows;
    for (size_t i = 0; i < count; i += step * LANES) {
        Uints is_present = (Uints)(lane_numbers() < (int32_t)least(count - i, LANES));
        Floats some = (Floats)choose(is_present, load(values + i), first);
        lows = floats_min(lows, some);
        highs = floats_max(highs, some);
    }
    UNROLLED
    for (int width = LANES / 2; width > 0; width /= 2) {
        lows = floats_min(lows, swap_lanes(lows, width));
        highs = floats_max(highs, swap_lanes(highs, width));
    }
    return (FloatRange){lows[0], highs[0]};
}

// The points before `low` and from `high` on are in their places.
typedef struct {
    float *values;
    size_t stride, arrays, column;
    float pivot;
    size_t low, high;
} Partition;

// Sends the first `count` points of a vector to the two ends. Both ends get the whole vector, with
// the low points first and the high ones last, so each needs a vector of room.
INLINE void place_points(Partition *part, const float *from, size_t stride, size_t count)
{
    uint32_t present = (1U << count) - 1;
    Floats keys = (Floats)load(from + part->column * stride);
    uint32_t highs = lanes_above((Ints){0}, keys > part->pivot) & present;
    Uints order = chosen_first(highs ^ ((1U << LANES) - 1));
    float *low = part->values + part->low, *high = part->values + part->high - LANES;
    for (size_t i = 0; i < part->arrays; i++) {
        Uints words = permute(load(from + i * stride), order);
        memcpy(low + i * part->stride, &words, sizeof words);
        memcpy(high + i * part->stride, &words, sizeof words);
    }
    size_t high_count = (size_t)__builtin_popcount(highs);
    part->low += count - high_count;
    part->high -= high_count;
}

// In place, after Bramas (2017). Setting a vector aside at each end makes the room, and reading
// from the end that has less room keeps it.
static size_t partition_points(const PointColumns *points, size_t first, size_t count,
                               size_t column, float pivot)
{
    Partition part = {
        points->values + first, points->stride, points->columns + 1, column, pivot, 0, count};
    float ends[(MOST_TREE_COLUMNS + 1) * 2 * LANES];
    size_t start = LANES, end = count - LANES; // of the points that are still to be read
    for (size_t i = 0; i < part.arrays; i++) {
        memcpy(ends + 2 * i * LANES, part.values + i * part.stride, sizeof(Floats));
        memcpy(ends + (2 * i + 1) * LANES, part.values + i * part.stride + end, sizeof(Floats));
    }
    while (end - start >= LANES) {
        size_t from_start = -(size_t)(start - part.low <= part.high - end);
        size_t at = (start & from_start) | ((end - LANES) & ~from_start);
        start += LANES & from_start;
        end -= LANES & ~from_start;
        place_points(&part, part.values + at, part.stride, LANES);
    }
    place_points(&part, part.values + start, part.stride, end - start);
    place_points(&part, ends, (size_t)2 * LANES, LANES);
    place_points(&part, ends + LANES, (size_t)2 * LANES, LANES);
    return part.low;
}

#endif
