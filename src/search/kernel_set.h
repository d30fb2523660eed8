// Defines KERNELS, given KERNELS_NAME, TILE_QUERIES and what vector.h asks for.
#include "kernel_round.h"
#include "kernel_scan.h"
#include "kernel_walk.h"

static size_t count_within(const int32_t *scores, size_t count, int32_t limit)
{
    Ints above = {0};
    for (size_t i = 0; i < count; i += LANES)
        above -= (Ints)load(scores + i) > limit;
    return count - lanes_sum((Words)above);
}

// Bisects the range of the scores. Counting has no branch to mispredict, as a quickselect has.
static int32_t cut(Hits *hits, size_t k, size_t spare)
{
    int32_t *scores = hits->scores;
    size_t count = hits->count;
    Ints lows = (Ints)repeat(NO_LIMIT), highs = {0};
    Words padding = repeat((uint32_t)scores[0]);
    memcpy(scores + count, &padding, sizeof padding);
    for (size_t i = 0; i < count; i += LANES) {
        Ints some = (Ints)load(scores + i);
        lows = (Ints)choose((Words)(some < lows), (Words)some, (Words)lows);
        highs = (Ints)choose((Words)(some > highs), (Words)some, (Words)highs);
    }
    int32_t low = NO_LIMIT, high = 0;
    for (int lane = 0; lane < LANES; lane++) {
        low = lows[lane] < low ? lows[lane] : low;
        high = highs[lane] > high ? highs[lane] : high;
    }
    memset(scores + count, 0, sizeof padding);
    for (size_t within = count; low < high && within - k > spare;) {
        int32_t middle = low + (high - low) / 2;
        within = count_within(scores, count, middle);
        int32_t too_few = -(within < k);
        low += too_few & (middle + 1 - low);
        high = middle + (too_few & (high - middle));
    }
    return high;
}

const Kernels KERNELS = {KERNELS_NAME, PANEL_ROWS, TILE_QUERIES, scan, walk_tree, cut, round_row};
