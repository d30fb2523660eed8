// Arithmetic on vectors of VECTOR_BYTES bytes of doubles. It uses only operations that IEEE 754
// rounds exactly, so even log and exp give the same bits on every processor. Where the includer
// defines X86(name), a few operations use that instruction set's own instruction.
#ifndef KNNLAB_CORE_METRIC_FORMULA_REALS_H
#define KNNLAB_CORE_METRIC_FORMULA_REALS_H

#include "core/metric/loops.h"

#include <stdbool.h>

typedef double Reals __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));
typedef uint64_t RealBits __attribute__((vector_size(VECTOR_BYTES))); // a test sets all or none

enum { REAL_LANES = VECTOR_BYTES / sizeof(double), FRACTION_BITS = 52 };

// Of two vectors laid end to end.
#if VECTOR_BYTES == 64
#define EVERY_OTHER_LANE(i) (i), (i) + 2, (i) + 4, (i) + 6, (i) + 8, (i) + 10, (i) + 12, (i) + 14
#elif VECTOR_BYTES == 32
#define EVERY_OTHER_LANE(i) (i), (i) + 2, (i) + 4, (i) + 6
#else
#define EVERY_OTHER_LANE(i) (i), (i) + 2
#endif

// The logarithm of 2 in two parts; the first is short, so that its multiples are exact.
static const double LOG_2_HIGH = 0x1.62e42feep-1, LOG_2_LOW = 0x1.a39ef35793c76p-33;

INLINE Reals reals_repeat(double x)
{
    return x - (Reals){0};
}

INLINE Reals reals_where(RealBits test, Reals x) // and 0 elsewhere
{
    return (Reals)(test & (RealBits)x);
}

INLINE Reals reals_choose(RealBits test, Reals yes, Reals no)
{
    return (Reals)((test & (RealBits)yes) | (~test & (RealBits)no));
}

// The result, or NaN where the operand is NaN.
INLINE Reals reals_if_defined(Reals operand, Reals result)
{
    return (Reals)((RealBits)result | (RealBits)(operand != operand)); // NOLINT(misc-redundant-*)
}

INLINE Reals reals_abs(Reals x)
{
    return (Reals)((RealBits)x & (uint64_t)INT64_MAX);
}

// With a NaN these two give b.
INLINE Reals reals_min(Reals a, Reals b)
{
#ifdef X86
    return X86(min_pd)(a, b);
#else
    return reals_choose((RealBits)(a < b), a, b);
#endif
}

INLINE Reals reals_max(Reals a, Reals b)
{
#ifdef X86
    return X86(max_pd)(a, b);
#else
    return reals_choose((RealBits)(a > b), a, b);
#endif
}

INLINE Reals reals_sqrt(Reals x)
{
#ifdef X86
    return X86(sqrt_pd)(x);
#else
    for (int lane = 0; lane < REAL_LANES; lane++)
        x[lane] = sqrt(x[lane]);
    return x;
#endif
}

// A bit for each lane that passes.
INLINE uint32_t reals_passing(RealBits test)
{
#if defined(X86) && VECTOR_BYTES == 64
    return _mm512_test_epi64_mask((__m512i)test, (__m512i)test);
#elif defined(X86)
    return (uint32_t)X86(movemask_pd)((Reals)test);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < REAL_LANES; lane++)
        bits |= (uint32_t)test[lane] & 1U << lane;
    return bits;
#endif
}

INLINE bool reals_all(RealBits test)
{
    return reals_passing(test) == (1U << REAL_LANES) - 1;
}

// Splits a finite x of at least DBL_MIN into 2^k m, with m between sqrt(1/2) and sqrt(2).
INLINE Reals reals_mantissa(Reals x, Reals *k)
{
    const uint64_t one = 0x3FF0000000000000, root_of_half = 0x3FE6A09E667F3BCD;
    const uint64_t fraction = ((uint64_t)1 << FRACTION_BITS) - 1;
    RealBits bits = (RealBits)x + (one - root_of_half);
    *k = (Reals)(bits >> FRACTION_BITS | (RealBits)reals_repeat(0x1p52)) - (0x1p52 + 1023);
    return (Reals)((bits & fraction) + root_of_half);
}

// For the mantissa m of such an x, log m = 2 (s + s^3/3 + s^5/5 + ...) with this s.
INLINE Reals reals_log_ratio(Reals x, Reals *k)
{
    Reals m = reals_mantissa(x, k);
    return (m - 1) / (m + 1);
}

// The logarithm of 2^k m. With z = s^2, the series after its first term is z times a polynomial,
// which here is the one that meets it at seven Chebyshev points. It is summed in pairs, which do
// not wait for each other.
INLINE Reals reals_log_series(Reals s, Reals k)
{
    static const double C[] = {0.666666666666667,  0.39999999999899505, 0.28571428625975487,
                               0.2222221113479508, 0.18182889125261723, 0.15331721600556042,
                               0.14616449685043403};
    Reals z = s * s, z2 = z * z, z4 = z2 * z2;
    Reals low = (C[0] + C[1] * z) + (C[2] + C[3] * z) * z2, high = (C[4] + C[5] * z) + C[6] * z2;
    return k * M_LN2 + s * (2 + z * (low + high * z4));
}

// The logarithm of x / 2^shift, for such an x.
INLINE Reals reals_log_of_normal(Reals x, Reals shift)
{
    Reals k, s = reals_log_ratio(x, &k);
    return reals_log_series(s, k - shift);
}

INLINE RealBits reals_are_normal(Reals x)
{
    return (RealBits)(x >= DBL_MIN) & (RealBits)(x < INFINITY);
}

INLINE Reals reals_log(Reals x)
{
    if (reals_all(reals_are_normal(x)))
        return reals_log_of_normal(x, reals_repeat(0));
    RealBits is_tiny = (RealBits)(x < DBL_MIN);
    Reals result = reals_log_of_normal(reals_choose(is_tiny, x * 0x1p64, x),
                                       reals_where(is_tiny, reals_repeat(64)));
    Reals special = reals_choose((RealBits)(x == 0), reals_repeat(-INFINITY),
                                 (Reals)((RealBits)x | (RealBits)(x < 0)));
    return reals_choose((RealBits)(x > 0) & (RealBits)(x < INFINITY), result, special);
}

// Adding this rounds to a whole number, which then stands in the lowest bits.
static const double ROUNDING_SHIFT = 0x1.8p52;

INLINE Reals reals_power_of_two(Reals shifted)
{
    return (Reals)(((RealBits)shifted + 1023) << FRACTION_BITS);
}

// exp x = 2^k exp r, with Taylor's series for the small rest r. 2^k comes in two factors, since it
// may overflow or underflow where the result does not.
INLINE Reals reals_exp(Reals x)
{
    x = reals_min(reals_repeat(710), reals_max(reals_repeat(-746), x));
    Reals shifted = x * M_LOG2E + ROUNDING_SHIFT, k = shifted - ROUNDING_SHIFT;
    Reals r = x - k * LOG_2_HIGH - k * LOG_2_LOW, r2 = r * r, r4 = r2 * r2;
    Reals low = (1.0 / 2 + 1.0 / 6 * r) + (1.0 / 24 + 1.0 / 120 * r) * r2;
    Reals middle = (1.0 / 720 + 1.0 / 5040 * r) + (1.0 / 40320 + 1.0 / 362880 * r) * r2;
    Reals high = (1.0 / 3628800 + 1.0 / 39916800 * r) + 1.0 / 479001600 * r2;
    Reals series = 1 + (r + r2 * (low + (middle + high * r4) * r4));
    Reals half = k * 0.5 + ROUNDING_SHIFT;
    return series * reals_power_of_two(half) *
           reals_power_of_two(shifted - (half - ROUNDING_SHIFT));
}

// 0 times anything is 0, which makes 0 log 0 so.
INLINE Reals reals_multiply(Reals a, Reals b)
{
    return reals_where((RealBits)(a != 0) & (RealBits)(b != 0), a * b);
}

// By squaring.
INLINE Reals reals_whole_power(Reals base, double exponent)
{
    Reals result = reals_repeat(1);
    for (uint32_t bits = (uint32_t)fabs(exponent); bits; bits /= 2, base *= base)
        if (bits % 2)
            result *= base;
    if (exponent < 0)
        return 1 / result;
    return result;
}

#endif
