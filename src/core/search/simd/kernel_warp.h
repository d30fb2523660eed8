// Dynamic time warping in floats, with one training series in each lane. A row of the table of
// sums is a step of those series, and a column is a step of the query.
//
// A cell is alive if, in some lane, its sum and the least that the rows below must add are within
// the limit. Only the columns between living cells are filled, and the work ends when none is left.
#include "kernels.h"
#include "vector.h"

// A cell must wait for the one before it, so several rows are filled side by side.
enum { STRIP_ROWS = 4 };

typedef struct {
    const WarpQuery *query;
    const Floats *panel;
    Floats *sums;      // of the last row that was filled
    size_t first, end; // its columns that may be alive
} WarpTable;

INLINE Floats floats_repeat(float value)
{
    return (Floats){0} + value;
}

INLINE bool any_within(Floats sums, Floats limits)
{
    return lanes_above((Ints)sums, (Ints)limits) != (1U << LANES) - 1;
}

// How far each value lies outside the envelope.
INLINE Floats envelope_gaps(Floats values, Floats lows, Floats highs)
{
    return values - floats_min(floats_max(values, lows), highs);
}

// Keogh's bound: each step is paired with some step of the query within the window.
static float warp_bound(const WarpQuery *query, const float *series)
{
    Floats sums = {0};
    for (size_t step = 0; step < query->length; step += LANES) {
        Floats gaps = envelope_gaps((Floats)load(series + step), (Floats)load(query->lows + step),
                                    (Floats)load(query->highs + step));
        sums += gaps * gaps;
    }
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

typedef struct {
    size_t row, height;
    Floats values[STRIP_ROWS];
    Floats left[STRIP_ROWS]; // the sums of the last column that was filled
    Floats corner;           // the sum above that column
} WarpStrip;

// Fills one more column of the strip. At an edge, some of its cells may lie outside the window.
INLINE void fill_column(const WarpTable *table, WarpStrip *strip, size_t column, Floats above,
                        bool at_edge)
{
    size_t window = table->query->window;
    float value = table->query->values[column];
    Floats diagonal = strip->corner;
    strip->corner = above;
#pragma GCC unroll 8
    for (size_t i = 0; i < strip->height; i++) {
        Floats gap = strip->values[i] - value, left = strip->left[i];
        above = multiply_add(gap, gap, sums_min(sums_min(diagonal, left), above));
        if (at_edge && column + window - (strip->row + i) > 2 * window)
            above = floats_repeat(INFINITY);
        strip->left[i] = above;
        diagonal = left;
    }
    table->sums[column] = above;
}

INLINE bool column_is_alive(const WarpStrip *strip, Floats limits)
{
    Floats sums = strip->left[0];
#pragma GCC unroll 8
    for (size_t i = 1; i < strip->height; i++)
        sums = sums_min(sums, strip->left[i]);
    return any_within(sums, limits);
}

// `limits` are those of the strip's last row, which are the highest.
INLINE void fill_strip(WarpTable *table, size_t row, size_t height, Floats limits)
{
    const Floats never = floats_repeat(INFINITY);
    size_t window = table->query->window;
    WarpStrip strip = {.row = row, .height = height, .corner = row == 0 ? (Floats){0} : never};
#pragma GCC unroll 8
    for (size_t i = 0; i < height; i++) {
        strip.values[i] = table->panel[row + i];
        strip.left[i] = never;
    }
    size_t column = table->first;
    for (; column < table->end && column + window < row + height - 1; column++)
        fill_column(table, &strip, column, table->sums[column], true);
    for (size_t end = table->end; column < end; column++)
        fill_column(table, &strip, column, table->sums[column], false);
    for (size_t end = least(table->query->length, row + height + window); column < end; column++) {
        fill_column(table, &strip, column, never, true);
        if (!column_is_alive(&strip, limits))
            break;
    }
    table->end = column;
    while (table->first < table->end && !any_within(table->sums[table->first], limits))
        table->first++;
    while (table->first < table->end && !any_within(table->sums[table->end - 1], limits))
        table->end--;
}

static void warp(const WarpQuery *query, const float *series, float limit, float *scratch,
                 float *sums)
{
    size_t length = query->length;
    WarpTable table = {query, (const Floats *)series, (Floats *)scratch, 0, 0};
    Floats *limits = table.sums + length, below = {0};
    for (size_t row = length; row-- > 0;) {
        limits[row] = limit - below;
        Floats gaps = envelope_gaps(table.panel[row], floats_repeat(query->lows[row]),
                                    floats_repeat(query->highs[row]));
        below += gaps * gaps;
    }
    size_t row = 0;
    do {
        size_t height = row + STRIP_ROWS <= length ? STRIP_ROWS : 1;
        if (height == STRIP_ROWS)
            fill_strip(&table, row, STRIP_ROWS, limits[row + STRIP_ROWS - 1]);
        else
            fill_strip(&table, row, 1, limits[row]);
        row += height;
    } while (row < length && table.first < table.end);
    bool arrived = table.first < table.end && table.end == length;
    Floats last = arrived ? table.sums[length - 1] : floats_repeat(INFINITY);
    memcpy(sums, &last, sizeof last);
}
