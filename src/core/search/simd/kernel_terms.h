// What the scan and the tree walk share: the float formulas and the weight of categories.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_TERMS_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_TERMS_H

#include "kernels.h"
#include "vector.h"

// Fully unrolled, a loop's array of vectors can live in registers.
#ifndef UNROLLED
#define UNROLLED _Pragma("GCC unroll 16")
#endif

static const float TINY = 0x1p-60F; // keeps 0 / 0 at 0

// A float's bits, read as an integer, are a broken line under its logarithm (Mitchell, 1962).
// Going back overshoots by 6.2% at most. The result is kept below 2^100, so that sums stay finite.
INLINE Floats rough_power(Floats base, float power)
{
    const float one = 127 * 0x1p23F, highest = 227 * 0x1p23F; // the bits of 1 and of 2^100
    const Floats zero = {0};
    Floats bits = (__builtin_convertvector((Ints)base, Floats) - one) * power + one;
    return (Floats) __builtin_convertvector(floats_min(floats_max(bits, zero), zero + highest),
                                            Ints);
}

// For Bray-Curtis this is the numerator.
INLINE Floats add_term(KernelFormula formula, float power, Floats sum, Floats x, Floats y)
{
    Floats gap = x - y;
    switch (formula) {
    case FLOAT_SQUARES:
        return multiply_add(gap, gap, sum);
    case FLOAT_LARGEST:
        return floats_max(sum, floats_abs(gap));
    case FLOAT_POWERS:
        return sum + rough_power(floats_abs(gap), power);
    case FLOAT_CANBERRA:
        return sum + floats_abs(gap) / (floats_abs(x) + (floats_abs(y) + TINY));
    default:
        return sum + floats_abs(gap);
    }
}

INLINE bool takes_categories(KernelFormula formula)
{
    return formula != BYTE_SQUARES && formula != SCALED_BYTES && formula != FLOAT_CANBERRA &&
           formula != FLOAT_BRAYCURTIS;
}

// The score that so many unequal categories start a row with.
INLINE Uints weigh_categories(KernelFormula formula, Uints unequal, uint32_t weight)
{
    if (is_integer(formula))
        return unequal * weight;
    if (formula == FLOAT_LARGEST)
        return (Uints)(unequal != 0) & weight;
    return (Uints)(__builtin_convertvector((Ints)unequal, Floats) * (Floats)repeat(weight));
}

// Calls `function` with the formula as a constant, so that each gets a loop of its own.
#define FLOAT_CASES(function, ...)                                                                 \
    FORMULA_CASE(FLOAT_SQUARES, function, __VA_ARGS__)                                             \
    FORMULA_CASE(FLOAT_GAPS, function, __VA_ARGS__)                                                \
    FORMULA_CASE(FLOAT_LARGEST, function, __VA_ARGS__)                                             \
    FORMULA_CASE(FLOAT_POWERS, function, __VA_ARGS__)                                              \
    FORMULA_CASE(FLOAT_CANBERRA, function, __VA_ARGS__)                                            \
    FORMULA_CASE(FLOAT_BRAYCURTIS, function, __VA_ARGS__)
#define FORMULA_CASE(formula, function, ...)                                                       \
    case formula:                                                                                  \
        function(formula, __VA_ARGS__);                                                            \
        break;

#endif
