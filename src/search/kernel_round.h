// Rounds a row of doubles to the shorts or bytes of an integer formula.
#ifndef KNNLAB_SEARCH_KERNEL_ROUND_H
#define KNNLAB_SEARCH_KERNEL_ROUND_H

#include "kernels.h"
#include "vector.h"

enum { DOUBLE_LANES = LANES / 2 };

typedef VECTOR_OF(double, 2 * VECTOR_BYTES) WideDoubles;
typedef VECTOR_OF(int16_t, VECTOR_BYTES / 2) NarrowShorts;
typedef VECTOR_OF(uint8_t, VECTOR_BYTES / 4) NarrowBytes;

// Rounds LANES values, and adds up how far that moved them.
INLINE Ints round_lanes(const Grid *grid, const double *x, const double *origin, Doubles *errors)
{
    const Doubles zero = {0};
    const double no_fraction = 0x1p52; // a double this large has no bits for one
    union {
        Doubles halves[2];
        WideDoubles whole;
    } rounded;
    _Pragma("GCC unroll 2") for (size_t half = 0; half < 2; half++)
    {
        size_t at = half * DOUBLE_LANES;
        Doubles exact = ((Doubles)load(x + at) - (Doubles)load(origin + at)) * grid->scale;
        exact = doubles_clamp(exact, zero, zero + grid->top);
        rounded.halves[half] = (exact + no_fraction) - no_fraction;
        *errors += (Doubles)((Longs)(exact - rounded.halves[half]) & INT64_MAX);
    }
    return __builtin_convertvector(rounded.whole, Ints);
}

INLINE void store_cells(Formula formula, Ints cells, size_t column, uint32_t *words)
{
    NarrowShorts shorts = __builtin_convertvector(cells, NarrowShorts);
    NarrowBytes bytes = __builtin_convertvector(shorts, NarrowBytes);
    if (formula == SHORT_SQUARES)
        memcpy(words + column / 2, &shorts, sizeof shorts);
    else
        memcpy(words + column / 4, &bytes, sizeof bytes);
}

static double round_row(Formula formula, const Grid *shared_grid, const double *x, size_t count,
                        uint32_t *words)
{
    Grid grid = *shared_grid;
    Doubles errors = {0};
    Words squares = {0};
    for (size_t column = 0; column < count; column += LANES) {
        const double *values = x + column;
        double last[LANES];
        if (column + LANES > count) { // past the row's end, the origin is 0 too
            for (size_t lane = 0; lane < LANES; lane++)
                last[lane] = column + lane < count ? values[lane] : 0;
            values = last;
        }
        Ints cells = round_lanes(&grid, values, grid.origin + column, &errors);
        squares += short_products((Shorts)cells, (Shorts)cells);
        store_cells(formula, cells, column, words);
    }
    if (formula == SHORT_SQUARES)
        words[divide_up(count, 2)] = lanes_sum(squares);
    double error = 0;
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        error += errors[lane];
    return error;
}

#endif
