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

static size_t partition_column(const float *keys, float pivot, void *items, size_t count,
                               uint32_t *scratch)
{
    uint32_t *words = items, *lows = scratch, *highs = scratch + count + LANES;
    size_t low_count = 0, high_count = 0;
    for (size_t i = 0; i < count; i += LANES) {
        uint32_t present = (1U << least(count - i, LANES)) - 1;
        uint32_t is_low = lanes_above((Ints){0}, (Floats)load(keys + i) <= pivot);
        Uints some = load(words + i);
        low_count += store_chosen(lows + low_count, some, is_low & present);
        high_count += store_chosen(highs + high_count, some, ~is_low & present);
    }
    memcpy(words, lows, low_count * sizeof *words);
    memcpy(words + low_count, highs, high_count * sizeof *words);
    return low_count;
}

#endif
