// Reads the commonest numbers, such as 7 or -12.3456, without a loop. The end of a loop over
// digits is guessed wrong so often that it costs more than all the arithmetic.
#ifndef KNNLAB_DATA_READER_SHORT_NUMBER_H
#define KNNLAB_DATA_READER_SHORT_NUMBER_H

#include "bytes.h"

enum { SHORT_NUMBER_READS = 24 }; // bytes from the start of the text, whatever its length

// The first byte is the lowest.
static inline uint64_t eight_bytes(const char *at)
{
    uint64_t eight;
    memcpy(&eight, at, sizeof eight);
    return le64toh(eight);
}

// The value of the first 1 to 8 bytes, which are digits. Neighbors are joined into numbers of 2,
// then 4, then 8 digits.
static inline int64_t digits_value(uint64_t eight, size_t count)
{
    eight = (eight << (64 - 8 * count) & 0x0F0F0F0F0F0F0F0FU) * (10 << 8 | 1) >> 8;
    eight = (eight & 0x00FF00FF00FF00FFU) * (100 << 16 | 1) >> 16;
    return (int64_t)((eight & 0x0000FFFF0000FFFFU) * (UINT64_C(10000) << 32 | 1) >> 32);
}

// False unless the text is perhaps a minus, 1 to 8 digits, and perhaps the point and 1 to 8 more,
// with 15 digits at most. So few are exact in a double, and the one division rounds correctly.
static inline bool short_number_read(const char *start, const char *end, char point, double *number)
{
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
    bool negative = *start == '-';
    int64_t sign = 1 - 2 * negative;
    start += negative;
    size_t length = (size_t)(end - start);
    if (length == 0 || length > sizeof(ByteVector))
        return false;
    uint64_t digits = pack_bits((ByteVector)(*(const ByteVector *)start - '0' <= 9));
    uint64_t others = ~digits & ((UINT64_C(1) << length) - 1), eight = eight_bytes(start);
    if (!others && length <= 8) {
        *number = (double)(sign * digits_value(eight, length));
        return true;
    }
    if (!others || (others & (others - 1)))
        return false;
    size_t before = (size_t)__builtin_ctzll(others), after = length - before - 1;
    if (start[before] != point || before == 0 || before > 8 || after == 0 || after > 8)
        return false;
    int64_t whole;
    if (length <= 9) { // the digits after the point move up to close its gap
        uint64_t moved = UINT64_MAX << 8 * before;
        whole = digits_value((eight & ~moved) | (eight_bytes(start + 1) & moved), length - 1);
    } else {
        whole = digits_value(eight, before) * (int64_t)powers[after] +
                digits_value(eight_bytes(end - after), after);
    }
    *number = (double)(sign * whole) / powers[after];
    return true;
}

#endif
