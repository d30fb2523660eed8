// Takes many bytes at a time: as a number, or compared, with a bit for each result.
#ifndef KNNLAB_DATA_READER_BYTES_H
#define KNNLAB_DATA_READER_BYTES_H

#include "knnlab/base/span.h"

#include <endian.h>
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef unsigned char ByteVector __attribute__((vector_size(16), aligned(1), may_alias));

enum { WINDOW = 64 }; // bytes, whose bits fill one number

// The whole number in up to 8 bytes.
static inline uint64_t bytes_number(const void *bytes, size_t count, bool is_big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | ((const uint8_t *)bytes)[is_big_endian ? i : count - 1 - i];
    return value;
}

#define little_endian(bytes, count) bytes_number(bytes, count, false)
#define big_endian(bytes, count) bytes_number(bytes, count, true)

// A bit for each byte, which is all ones or all zeros.
static inline uint64_t pack_bits(ByteVector hits)
{
#ifdef __SSE2__
    return (uint16_t)_mm_movemask_epi8((__m128i)hits);
#else
    uint64_t halves[2], bits = 0;
    memcpy(halves, &hits, sizeof halves);
    for (int half = 0; half < 2; half++)
        bits |=
            (le64toh(halves[half]) & 0x0101010101010101U) * 0x0102040810204080U >> 56 << 8 * half;
    return bits;
#endif
}

// A bit for each of the WINDOW bytes from `at` on that is one of these two.
static inline uint64_t window_bits(const char *at, char byte, char other)
{
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t offset = 0; offset < WINDOW; offset += sizeof(ByteVector)) {
        ByteVector bytes = *(const ByteVector *)(at + offset);
        bits |= pack_bits((ByteVector)((bytes == (uint8_t)byte) | (bytes == (uint8_t)other)))
                << offset;
    }
    return bits;
}

// Whether `count` bytes from `at` on lie inside `text`. The pointer may be to any other memory.
static inline bool has_bytes_at(Span text, const char *at, size_t count)
{
    return (uintptr_t)at >= (uintptr_t)text.start && (uintptr_t)at + count <= (uintptr_t)text.end;
}

#endif
