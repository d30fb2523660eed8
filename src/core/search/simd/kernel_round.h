// Rounds a row of doubles to the shorts or bytes of an integer formula.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_ROUND_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_ROUND_H

#include "kernel_terms.h"

enum { DOUBLE_LANES = LANES / 2 };

// In BYTE_SQUARES a query's byte is stored as the pivot less itself, which the product must take.
#if !defined(VECTOR_DOT)
enum { BYTE_PIVOT = SEGMENT_TOP / 2 };
#elif defined(VECTOR_NEON)
enum { BYTE_PIVOT = UINT8_MAX };
#else
enum { BYTE_PIVOT = INT8_MAX };
#endif

typedef VECTOR_OF(double, 2 * VECTOR_BYTES) WideDoubles;
typedef VECTOR_OF(int16_t, VECTOR_BYTES / 2) NarrowShorts;
typedef VECTOR_OF(uint8_t, VECTOR_BYTES / 4) NarrowBytes;

// Rounds LANES values, and adds up how far that moved them. Those beyond `count` are taken as 0, as
// their origin is.
INLINE Ints round_lanes(KernelFormula formula, const RoundingGrid *grid, const double *x,
                        size_t count, const double *origin, Doubles *errors)
{
    const Doubles zero = {0};
    const double no_fraction = 0x1p52; // a double this large has no bits for one
    union {
        Doubles halves[2];
        WideDoubles whole;
    } rounded;
    UNROLLED
    for (size_t half = 0; half < 2; half++) {
        size_t at = half * DOUBLE_LANES;
        Doubles values = zero;
        if (count >= at + DOUBLE_LANES)
            values = (Doubles)load(x + at);
        else if (count > at)
            values = load_some(x + at, count - at);
        Doubles exact = (values - (Doubles)load(origin + at)) * grid->scale;
        exact = doubles_clamp(exact, zero, zero + grid->top);
        rounded.halves[half] = (exact + no_fraction) - no_fraction;
        Doubles error = exact - rounded.halves[half];
        *errors += is_integer_gaps(formula) ? (Doubles)((Longs)error & INT64_MAX) : error * error;
    }
    return __builtin_convertvector(rounded.whole, Ints);
}

INLINE void store_cells(KernelFormula formula, Ints cells, size_t column, uint32_t *words)
{
    NarrowShorts shorts = __builtin_convertvector(cells, NarrowShorts);
    NarrowBytes bytes = __builtin_convertvector(shorts, NarrowBytes);
    if (is_bytes(formula))
        memcpy(words + column / 4, &bytes, sizeof bytes);
    else
        memcpy(words + column / 2, &shorts, sizeof shorts);
}

// A norm word of BYTE_SQUARES: half the sum, or without a dot product that for each half of a word.
// A query's is rounded up and a row's down, so that they never take a distance of 0 below 0.
INLINE uint32_t halve_norms(Uints norms, bool is_query)
{
    if (HAS_DOT_PRODUCT)
        return (uint32_t)((int32_t)(lanes_sum(norms) + is_query) >> 1);
    uint32_t sums[2] = {is_query, is_query};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        sums[lane / 2 % 2] += norms[lane];
    uint32_t signs = is_query ? 0x80008000 : 0; // flipped, so that the halves add up as signed
    return ((sums[0] / 2 & UINT16_MAX) | sums[1] / 2 << 16) ^ signs;
}

// With m for BYTE_PIVOT, the kernels take (x - y)^2 to be x^2 + y^2 + x (-2y) in shorts,
// and x (x - 2m) + y^2 + 2 x (m - y) in bytes. They take |x - y| in shorts to be x + y - 2 min(x,
// y).
INLINE double round_with(KernelFormula formula, RoundingGrid grid, const double *x,
                         const double *next, size_t count, bool is_query, uint32_t *norm_words,
                         uint32_t *words)
{
    Doubles errors = {0};
    Uints norms = {0};
    int32_t shift = formula == BYTE_SQUARES && !is_query ? 2 * BYTE_PIVOT : 0;
    for (size_t column = 0; column < count; column += LANES) {
        for (size_t lane = 0; lane < LANES; lane += 8)
            __builtin_prefetch(next + least(column + lane, count));
        Ints cells =
            round_lanes(formula, &grid, x + column, count - column, grid.origin + column, &errors);
        norms += formula == SHORT_GAPS ? (Uints)cells
                                       : short_products((Shorts)cells, (Shorts)(cells - shift));
        if (is_query && formula == SHORT_SQUARES)
            cells *= -2;
        if (is_query && formula == BYTE_SQUARES)
            cells = BYTE_PIVOT - cells;
        store_cells(formula, cells, column, words);
        size_t end = column + LANES;
        bool ends_segment = end >= count || (!HAS_DOT_PRODUCT && end / 4 % SEGMENT_WORDS == 0);
        if (formula == BYTE_SQUARES && ends_segment) {
            *norm_words++ = halve_norms(norms, is_query);
            norms = (Uints){0};
        }
    }
    if (formula == SHORT_GAPS || formula == SHORT_SQUARES)
        *norm_words = lanes_sum(norms);
    double error = 0;
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        error += errors[lane];
    return is_integer_gaps(formula) ? error : sqrt(error);
}

static double round_row(const RowFormat *format, const RoundingGrid *grid, const double *x,
                        const double *next, size_t count, bool is_query, uint32_t *words)
{
    uint32_t *numbers = words + format->norm_words;
    switch (format->formula) {
    case BYTE_GAPS:
        return round_with(BYTE_GAPS, *grid, x, next, count, is_query, words, numbers);
    case BYTE_SQUARES:
        return round_with(BYTE_SQUARES, *grid, x, next, count, is_query, words, numbers);
    case SHORT_GAPS:
        return round_with(SHORT_GAPS, *grid, x, next, count, is_query, words, numbers);
    case SHORT_SQUARES:
        return round_with(SHORT_SQUARES, *grid, x, next, count, is_query, words, numbers);
    default:
        return round_with(SHORT_ROWS, *grid, x, next, count, is_query, words, numbers);
    }
}

#endif
