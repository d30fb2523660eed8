// Rounds a row of doubles to shorts or bytes.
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

// Values beyond `count` are taken as 0, as their origin is.
INLINE Doubles from_origin(const double *x, const double *origin, size_t at, size_t count)
{
    Doubles values = {0};
    if (count >= at + DOUBLE_LANES)
        values = (Doubles)load(x + at);
    else if (count > at)
        values = load_some(x + at, count - at);
    return values - (Doubles)load(origin + at);
}

INLINE double doubles_sum(Doubles values)
{
    double sum = 0;
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        sum += values[lane];
    return sum;
}

// Rounds LANES values, and adds up how far that moved them.
INLINE Ints round_lanes(KernelFormula formula, const RoundingGrid *grid, const double *x,
                        size_t count, const double *origin, Doubles *errors)
{
    const Doubles zero = {0};
    const double no_fraction = 0x1.8p52; // a double this large has no bits for one
    union {
        Doubles halves[2];
        WideDoubles whole;
    } rounded;
    UNROLLED
    for (size_t half = 0; half < 2; half++) {
        size_t at = half * DOUBLE_LANES;
        Doubles exact = from_origin(x, origin, at, count) * grid->scale;
        exact = doubles_clamp(exact, formula == SCALED_BYTES ? zero - grid->top : zero,
                              zero + grid->top);
        rounded.halves[half] = (exact + no_fraction) - no_fraction;
        Doubles error = exact - rounded.halves[half];
        *errors += is_integer_gaps(formula) ? doubles_abs(error) : error * error;
    }
    return __builtin_convertvector(rounded.whole, Ints);
}

// The same from a column of `x`, fetching as much of `next`. Whole vectors get faster code.
INLINE Ints round_from(KernelFormula formula, const RoundingGrid *grid, const double *x,
                       const double *next, size_t column, size_t count, Doubles *errors)
{
    __builtin_prefetch(next + column);
    if (__builtin_expect(column + LANES > count, false))
        return round_lanes(formula, grid, x + column, count - column, grid->origin + column,
                           errors);
    __builtin_prefetch(next + column + LANES / 2);
    return round_lanes(formula, grid, x + column, LANES, grid->origin + column, errors);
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
        Ints cells = round_from(formula, &grid, x, next, column, count, &errors);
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
    return is_integer_gaps(formula) ? doubles_sum(errors) : sqrt(doubles_sum(errors));
}

// The step in which a row's farthest coordinate is INT8_MAX steps from the origin. Only the longest
// step clamps anything, and the shortest keeps floats from underflow.
INLINE float own_step(const RoundingGrid *grid, const double *x, size_t count)
{
    Doubles peaks = {0};
    for (size_t at = 0; at < count; at += DOUBLE_LANES)
        peaks = doubles_max(peaks, doubles_abs(from_origin(x, grid->origin, at, count)));
    double peak = 0;
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        peak = larger(peak, peaks[lane]);
    return (float)smaller(larger(peak * grid->scale / INT8_MAX, 0x1p-40), 0x1p33);
}

// With m for BYTE_PIVOT - 128, the kernel takes -x y to be (x + 128) (m - y) - m (x + 128) + 128 y.
// A training row's rounding error is taken off its norm, as quantizer.c explains.
static double round_scaled(const RowFormat *format, RoundingGrid grid, const double *x,
                           const double *next, size_t count, bool is_query, uint32_t *words)
{
    const double float_errors = 0x1p-20; // more than a score errs by, as a part of the two norms
    double step = own_step(&grid, x, count);
    grid.scale /= step;
    grid.top = INT8_MAX + 0.25; // the step may have been rounded down
    Doubles errors = {0};
    Uints sums = {0}, squares = {0};
    for (size_t column = 0; column < count; column += LANES) {
        Ints cells = round_from(SCALED_BYTES, &grid, x, next, column, count, &errors);
        sums += (Uints)cells;
        squares += (Uints)(cells * cells);
        cells += 128;
        store_cells(SCALED_BYTES, is_query ? BYTE_PIVOT - cells : cells, column,
                    words + SCALED_WORDS);
    }
    uint32_t sum = lanes_sum(sums), bytes = 4 * (uint32_t)format->number_words;
    double error = step * (sqrt(doubles_sum(errors)) + float_errors);
    double norm = step * step * lanes_sum(squares) * (1 - float_errors);
    if (!is_query)
        norm -= scaled_allowance(error) * (1 + float_errors);
    words[SCALED_OFFSET] =
        is_query ? 128 * sum : (uint32_t)(128 - BYTE_PIVOT) * (sum + 128 * bytes);
    memcpy(words + SCALED_STEP, &(float){(float)(is_query ? 2 * step : step)}, sizeof(float));
    memcpy(words + SCALED_NORM, &(float){(float)norm}, sizeof(float));
    return is_query ? error : 0;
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
    case SCALED_BYTES:
        return round_scaled(format, *grid, x, next, count, is_query, words);
    default:
        return round_with(SHORT_ROWS, *grid, x, next, count, is_query, words, numbers);
    }
}

#endif
