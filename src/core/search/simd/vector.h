// Vectors of VECTOR_BYTES bytes, and the few operations that C has no operator for. This is all
// that differs between instruction sets. The includer defines one of VECTOR_X86 and VECTOR_NEON,
// or neither for plain C, which also serves as the definition of each operation. VECTOR_DOT says
// that one instruction adds four products of bytes to a lane: VNNI, or ARM's dot product.
#ifndef KNNLAB_CORE_SEARCH_SIMD_VECTOR_H
#define KNNLAB_CORE_SEARCH_SIMD_VECTOR_H

#include "core/metric/loops.h"

#include <stdint.h>
#include <string.h>

enum { LANES = VECTOR_BYTES / 4 };

#ifdef VECTOR_DOT
enum { HAS_DOT_PRODUCT = 1 };
#else
enum { HAS_DOT_PRODUCT = 0 };
#endif

#define VECTOR_OF(Type, bytes) Type __attribute__((vector_size(bytes)))
typedef VECTOR_OF(uint32_t, VECTOR_BYTES) Uints; // whatever is packed in the lanes
typedef VECTOR_OF(int32_t, VECTOR_BYTES) Ints;
typedef VECTOR_OF(float, VECTOR_BYTES) Floats;
typedef VECTOR_OF(int16_t, VECTOR_BYTES) Shorts;
typedef VECTOR_OF(uint16_t, VECTOR_BYTES) Halves;
typedef VECTOR_OF(uint8_t, VECTOR_BYTES) Uchars;
typedef VECTOR_OF(uint64_t, VECTOR_BYTES) Longs;
typedef VECTOR_OF(double, VECTOR_BYTES) Doubles;

#if defined(VECTOR_X86)
#if VECTOR_BYTES == 64
#define X86(name) _mm512_##name
typedef __m512i Native;
#elif VECTOR_BYTES == 32
#define X86(name) _mm256_##name
typedef __m256i Native;
#else
#define X86(name) _mm_##name
typedef __m128i Native;
#endif
#endif

INLINE Uints load(const void *memory)
{
    Uints words;
    memcpy(&words, memory, sizeof words);
    return words;
}

// Reads no more than `count` doubles, and fills the other lanes with 0.
INLINE Doubles load_some(const double *x, size_t count)
{
#if defined(VECTOR_X86) && VECTOR_BYTES == 64
    return _mm512_maskz_loadu_pd((__mmask8)((1U << least(count, 8)) - 1), x);
#elif defined(VECTOR_X86) && VECTOR_BYTES == 32
    return _mm256_maskload_pd(x, (Native)((Native){0, 1, 2, 3} < (long long)count));
#else
    Doubles some = {0};
    for (size_t lane = 0; lane < least(count, LANES / 2); lane++)
        some[lane] = x[lane];
    return some;
#endif
}

INLINE Uints repeat(uint32_t word)
{
    return (Uints){0} + word;
}

// A bit for each lane in which a > b.
INLINE uint32_t lanes_above(Ints a, Ints b)
{
#if defined(VECTOR_X86) && VECTOR_BYTES == 64
    return _mm512_cmpgt_epi32_mask((Native)a, (Native)b);
#elif defined(VECTOR_X86)
    return (uint32_t)X86(movemask_ps)((Floats)(a > b));
#elif defined(VECTOR_NEON)
    return vaddvq_u32((Uints)(a > b) & (Uints){1, 2, 4, 8});
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (uint32_t)(a[lane] > b[lane]) << lane;
    return bits;
#endif
}

INLINE Ints lane_numbers(void)
{
    static const int32_t NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (Ints)load(NUMBERS);
}

#if VECTOR_BYTES <= 32
// For each set of 8 bits, the lanes that it chooses and then the others, in 4 bits each.
#define SET_BELOW(n, lane) __builtin_popcount((n) % (1 << (lane)))
#define PLACE_OF(n, lane)                                                                          \
    ((n) >> (lane)&1 ? SET_BELOW(n, lane) : SET_BELOW(n, 8) + (lane)-SET_BELOW(n, lane))
#define LANE_IN(n, lane) ((uint32_t)(lane) << 4 * PLACE_OF(n, lane))
#define ORDER_1(n)                                                                                 \
    (LANE_IN(n, 1) | LANE_IN(n, 2) | LANE_IN(n, 3) | LANE_IN(n, 4) | LANE_IN(n, 5) |               \
     LANE_IN(n, 6) | LANE_IN(n, 7))
#define ORDER_4(n) ORDER_1(n), ORDER_1((n) + 1), ORDER_1((n) + 2), ORDER_1((n) + 3)
#define ORDER_16(n) ORDER_4(n), ORDER_4((n) + 4), ORDER_4((n) + 8), ORDER_4((n) + 12)
#define ORDER_64(n) ORDER_16(n), ORDER_16((n) + 16), ORDER_16((n) + 32), ORDER_16((n) + 48)
static const uint32_t LANE_ORDERS[] = {ORDER_64(0), ORDER_64(64), ORDER_64(128), ORDER_64(192)};
#endif

// For `permute`: the lanes whose bit is set, and then the others. No bit beyond the lanes may be.
INLINE Uints chosen_first(uint32_t bits)
{
#if VECTOR_BYTES <= 32
    return repeat(LANE_ORDERS[bits]) >> (Uints)(4 * lane_numbers());
#elif defined(VECTOR_X86)
    Native chosen = _mm512_maskz_compress_epi32((__mmask16)bits, (Native)lane_numbers());
    Native others = _mm512_maskz_compress_epi32((__mmask16)~bits, (Native)lane_numbers());
    __mmask16 rest = (__mmask16)(UINT32_MAX << __builtin_popcount(bits));
    return (Uints)_mm512_mask_expand_epi32(chosen, rest, others);
#else
    Uints order = {0};
    int front = 0, back = __builtin_popcount(bits);
    for (uint32_t lane = 0; lane < LANES; lane++)
        order[bits >> lane & 1 ? front++ : back++] = lane;
    return order;
#endif
}

// In each lane, the value of the lane that `order` names there, modulo the lanes.
INLINE Uints permute(Uints values, Uints order)
{
#if defined(VECTOR_X86) && VECTOR_BYTES == 64
    return (Uints)_mm512_permutexvar_epi32((Native)order, (Native)values);
#elif defined(VECTOR_X86) && VECTOR_BYTES == 32
    return (Uints)_mm256_permutevar8x32_epi32((Native)values, (Native)order);
#elif defined(VECTOR_NEON)
    return (Uints)vqtbl1q_u8((Uchars)values, (Uchars)(order % LANES * 0x04040404 + 0x03020100));
#else
    Uints permuted = {0};
    for (int lane = 0; lane < LANES; lane++)
        permuted[lane] = values[order[lane] % LANES];
    return permuted;
#endif
}

// Stores the lanes whose bit is set side by side, and returns how many they are. It may write a
// whole vector. No bit beyond the lanes may be set.
INLINE size_t store_chosen(void *to, Uints values, uint32_t bits)
{
#if defined(VECTOR_NEON) || (defined(VECTOR_X86) && VECTOR_BYTES > 16)
#if VECTOR_BYTES == 64
    Native chosen = _mm512_maskz_compress_epi32((__mmask16)bits, (Native)values);
#else
    Uints chosen = permute(values, chosen_first(bits));
#endif
    memcpy(to, &chosen, sizeof chosen);
    return (size_t)__builtin_popcount(bits);
#else
    size_t count = 0;
    for (int lane = 0; lane < LANES; lane++) {
        ((uint32_t *)to)[count] = values[lane];
        count += bits >> lane & 1;
    }
    return count;
#endif
}

// In each lane, the sum of the products of its two shorts.
INLINE Uints short_products(Shorts a, Shorts b)
{
#if defined(VECTOR_X86)
    return (Uints)X86(madd_epi16)((Native)a, (Native)b);
#elif defined(VECTOR_NEON)
    return (Uints)vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
#else
    Uints sums = {0};
    for (int i = 0; i < 2 * LANES; i++)
        sums[i / 2] += (uint32_t)(a[i] * b[i]);
    return sums;
#endif
}

INLINE Uints add_short_products(Uints sums, Shorts a, Shorts b)
{
#if defined(VECTOR_X86) && defined(VECTOR_DOT)
    return (Uints)X86(dpwssd_epi32)((Native)sums, (Native)a, (Native)b);
#else
    return sums + short_products(a, b);
#endif
}

#ifdef VECTOR_DOT
// Adds to each lane the products of its four bytes. Those of b are signed, except on ARM.
INLINE Uints add_byte_products(Uints sums, Uchars a, Uchars b)
{
#if defined(VECTOR_X86)
    return (Uints)X86(dpbusd_epi32)((Native)sums, (Native)a, (Native)b);
#elif defined(VECTOR_NEON)
    // Before clang 16, vdotq_u32 exists only if the whole program is compiled for it.
    __asm__("udot %0.4s, %1.16b, %2.16b" : "+w"(sums) : "w"(a), "w"(b));
    return sums;
#else
    for (int i = 0; i < VECTOR_BYTES; i++)
        sums[i / 4] += (uint32_t)(a[i] * (int8_t)b[i]);
    return sums;
#endif
}
#endif

// In each half of a lane, the sum of the products of its two bytes, of which b's are signed.
// The sum must fit a short.
INLINE Halves byte_products(Uchars a, Uchars b)
{
#if defined(VECTOR_X86) && VECTOR_BYTES > 16
    return (Halves)X86(maddubs_epi16)((Native)a, (Native)b);
#else
    Shorts low = (Shorts)((Halves)b << 8) >> 8, high = (Shorts)b >> 8;
    return ((Halves)a & UINT8_MAX) * (Halves)low + ((Halves)a >> 8) * (Halves)high;
#endif
}

// In each pair of lanes, the sum of the absolute differences of its eight bytes.
INLINE Longs byte_gaps(Uchars a, Uchars b)
{
#if defined(VECTOR_X86)
    return (Longs)X86(sad_epu8)((Native)a, (Native)b);
#elif defined(VECTOR_NEON)
    return vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vabdq_u8(a, b))));
#else
    Longs sums = {0};
    for (int i = 0; i < VECTOR_BYTES; i++)
        sums[i / 8] += (uint64_t)(a[i] > b[i] ? a[i] - b[i] : b[i] - a[i]);
    return sums;
#endif
}

INLINE Uints choose(Uints mask, Uints yes, Uints no)
{
    return (mask & yes) | (~mask & no);
}

INLINE Shorts shorts_min(Shorts a, Shorts b)
{
#if defined(VECTOR_X86)
    return (Shorts)X86(min_epi16)((Native)a, (Native)b);
#elif defined(VECTOR_NEON)
    return vminq_s16(a, b);
#else
    return (Shorts)choose((Uints)(a < b), (Uints)a, (Uints)b);
#endif
}

INLINE Floats floats_max(Floats a, Floats b)
{
#if defined(VECTOR_X86)
    return X86(max_ps)(a, b);
#elif defined(VECTOR_NEON)
    return vmaxq_f32(a, b);
#else
    return (Floats)choose((Uints)(a > b), (Uints)a, (Uints)b);
#endif
}

INLINE Floats floats_min(Floats a, Floats b)
{
#if defined(VECTOR_X86)
    return X86(min_ps)(a, b);
#elif defined(VECTOR_NEON)
    return vminq_f32(a, b);
#else
    return (Floats)choose((Uints)(a < b), (Uints)a, (Uints)b);
#endif
}

// Of floats that are not negative. Those sort as their bits do, and more of a processor's units
// compare integers.
INLINE Floats sums_min(Floats a, Floats b)
{
#if defined(VECTOR_X86) && VECTOR_BYTES > 16
    return (Floats)X86(min_epi32)((Native)a, (Native)b);
#else
    return floats_min(a, b);
#endif
}

// a * b + c, rounded once or twice: the bounds allow either.
INLINE Floats multiply_add(Floats a, Floats b, Floats c)
{
#if defined(VECTOR_X86) && VECTOR_BYTES > 16
    return X86(fmadd_ps)(a, b, c);
#elif defined(VECTOR_NEON)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

// With a NaN it gives `b`.
INLINE Doubles doubles_max(Doubles a, Doubles b)
{
#if defined(VECTOR_X86)
    return X86(max_pd)(a, b);
#else
    return (Doubles)choose((Uints)(a > b), (Uints)a, (Uints)b);
#endif
}

// A NaN becomes `low`.
INLINE Doubles doubles_clamp(Doubles x, Doubles low, Doubles high)
{
    x = doubles_max(x, low);
#if defined(VECTOR_X86)
    return X86(min_pd)(x, high);
#else
    return (Doubles)choose((Uints)(x < high), (Uints)x, (Uints)high);
#endif
}

INLINE Floats floats_abs(Floats x)
{
    return (Floats)((Uints)x & INT32_MAX);
}

INLINE Doubles doubles_abs(Doubles x)
{
    return (Doubles)((Longs)x & INT64_MAX);
}

INLINE Uints add_halves(Halves halves) // which it takes to be signed
{
    return short_products((Shorts)halves, (Shorts){0} + 1);
}

INLINE uint32_t lanes_sum(Uints words)
{
    uint32_t sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += words[lane];
    return sum;
}

#endif
