// Finds the best of a query's hits, and drops the rest.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_HITS_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_HITS_H

#include "kernel_terms.h"

enum { FEW_VECTORS = 4 }; // up to so many, comparing all pairs of scores is faster than bisecting

static size_t count_within(const int32_t *scores, size_t count, int32_t limit)
{
    Ints above = {0};
    for (size_t i = 0; i < count; i += LANES)
        above -= (Ints)load(scores + i) > limit;
    return count - lanes_sum((Uints)above);
}

typedef struct {
    int32_t low, high;
} ScoreRange;

// The lowest and the highest score that are in the range.
static ScoreRange shrink_range(const int32_t *scores, size_t count, ScoreRange range)
{
    Ints lows = (Ints)repeat((uint32_t)range.high), highs = (Ints)repeat((uint32_t)range.low);
    for (size_t i = 0; i < count; i += LANES) {
        Ints some = (Ints)load(scores + i);
        lows = (Ints)choose((Uints)((some < lows) & (some >= range.low)), (Uints)some, (Uints)lows);
        highs =
            (Ints)choose((Uints)((some > highs) & (some <= range.high)), (Uints)some, (Uints)highs);
    }
    range = (ScoreRange){NO_LIMIT, 0};
    for (int lane = 0; lane < LANES; lane++) {
        range.low = lows[lane] < range.low ? lows[lane] : range.low;
        range.high = highs[lane] > range.high ? highs[lane] : range.high;
    }
    return range;
}

// The k-th lowest score is the highest that has fewer than k below it.
static int32_t kth_lowest(const int32_t *scores, size_t count, size_t k)
{
    Ints highs = {0};
    for (size_t i = 0; i < count; i += LANES) {
        Ints some = (Ints)load(scores + i), below = {0};
        _Pragma("GCC unroll 2") for (size_t other = 0; other < count; other++) below -=
            some > scores[other];
        highs =
            (Ints)choose((Uints)((below < (int32_t)k) & (some > highs)), (Uints)some, (Uints)highs);
    }
    int32_t high = 0;
    for (int lane = 0; lane < LANES; lane++)
        high = highs[lane] > high ? highs[lane] : high;
    return high;
}

// Bisects the range of the scores. Counting has no branch to mispredict, as a quickselect has.
// Now and then the range is shrunk to the scores in it, which ends the search where they tie.
static int32_t cut(Hits *hits, size_t k, size_t spare)
{
    enum { HALVINGS = 7 };
    size_t count = hits->count, within = count;
    memset(hits->scores + count, UINT8_MAX, sizeof(Ints)); // -1 is in no range, and above no limit
    if (count <= (size_t)FEW_VECTORS * LANES)
        return kth_lowest(hits->scores, count, k);
    ScoreRange range = shrink_range(hits->scores, count, (ScoreRange){0, NO_LIMIT});
    for (size_t round = 1; range.low < range.high && within - k > spare; round++) {
        int32_t middle = range.low + (range.high - range.low) / 2;
        within = count_within(hits->scores, count, middle);
        int32_t too_few = -(within < k);
        range.low += too_few & (middle + 1 - range.low);
        range.high = middle + (too_few & (range.high - middle));
        if (round % HALVINGS == 0)
            range = shrink_range(hits->scores, count, range);
    }
    return range.high;
}

static void drop(Hits *hits)
{
    Hits own = *hits;
    size_t kept = 0;
    for (size_t i = 0; i < own.count; i += LANES) {
        Uints scores = load(own.scores + i), slots = load(own.slots + i);
        uint32_t present = (1U << least(own.count - i, LANES)) - 1;
        uint32_t bits = present & ~lanes_above((Ints)scores, (Ints)repeat((uint32_t)own.limit));
        store_chosen(own.scores + kept, scores, bits);
        kept += store_chosen(own.slots + kept, slots, bits);
    }
    hits->count = (uint32_t)kept;
}

#endif
