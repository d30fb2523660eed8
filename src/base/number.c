// Reading: the digits are gathered into a whole number w, and the value is w * 10^q. Where w and
// 10^|q| are both exact doubles, one multiplication or division rounds correctly (Clinger, 1990).
// Up to 19 digits and 10^-27, the quotient w / 5^-q is taken in 128-bit integers and rounded once.
// The rest is left to strtod.
#include "knnlab/base/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 19, EXACT_POWER = 22, WIDE_POWER = 27, LONGEST_NUMBER = 1100 };

static const double powers_of_ten[EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// Appends digits to `whole`, which wraps around if there are too many. Returns where they end.
static inline const char *gather_digits(const char *at, const char *end, uint64_t *whole)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    // Eight at a time: neighbors are joined into numbers of 2, then 4, then 8 digits.
    for (uint64_t eight; end - at >= 8; at += 8) {
        memcpy(&eight, at, sizeof eight);
        eight -= 0x3030303030303030U;
        if ((eight | (eight + 0x7676767676767676U)) & 0x8080808080808080U)
            break;
        eight = (eight * 10 + (eight >> 8)) & 0x00FF00FF00FF00FFU;
        eight = (eight * 100 + (eight >> 16)) & 0x0000FFFF0000FFFFU;
        *whole = *whole * 100000000 + (uint32_t)(eight * 10000 + (eight >> 32));
    }
#endif
    for (; at < end && *at >= '0' && *at <= '9'; at++)
        *whole = *whole * 10 + (uint64_t)(*at - '0');
    return at;
}

// Reads a part such as "e-7" if it is there. A huge one is cut to what is still huge.
static const char *gather_exponent(const char *at, const char *end, long *exponent)
{
    const char *digit = at + 1;
    bool negative = digit < end && *digit == '-';
    digit += digit < end && (*digit == '-' || *digit == '+');
    long size = 0;
    for (; digit < end && *digit >= '0' && *digit <= '9'; at = ++digit)
        size = size < 100000 ? size * 10 + (*digit - '0') : size;
    *exponent += negative ? -size : size;
    return at;
}

static inline bool scale_exactly(uint64_t whole, long exponent, double *number)
{
    if (whole <= UINT64_C(1) << 53 && labs(exponent) <= EXACT_POWER) {
        double exact = (double)(int64_t)whole;
        *number = exponent < 0 ? exact / powers_of_ten[-exponent] : exact * powers_of_ten[exponent];
        return true;
    }
#ifdef __SIZEOF_INT128__
    if (whole && exponent <= 0 && exponent >= -WIDE_POWER) {
        long low = -exponent / 2, high = -exponent - low; // 5^n is 10^n / 2^n
        uint64_t fives = ((uint64_t)(int64_t)powers_of_ten[low] >> low) *
                         ((uint64_t)(int64_t)powers_of_ten[high] >> high);
        // The quotient gets 62 or 63 bits; its last says whether anything was left over.
        int shift = 62 + __builtin_clzll(whole) - __builtin_clzll(fives);
        if (shift < 0)
            return false;
        unsigned __int128 dividend = (unsigned __int128)whole << shift;
        uint64_t quotient = (uint64_t)(dividend / fives);
        quotient |= (unsigned __int128)quotient * fives != dividend;
        uint64_t bits = (uint64_t)(1023 + exponent - shift) << 52;
        double power_of_two;
        memcpy(&power_of_two, &bits, sizeof bits);
        *number = (double)(int64_t)quotient * power_of_two;
        return true;
    }
#endif
    return false;
}

static __attribute__((noinline)) bool scale_slowly(const char *start, const char *end, char point,
                                                   double *number)
{
    char copy[LONGEST_NUMBER + 1];
    size_t length = (size_t)(end - start);
    if (length > LONGEST_NUMBER)
        return false;
    memcpy(copy, start, length);
    copy[length] = '\0';
    char *mark = strchr(copy, point);
    if (mark)
        *mark = '.';
    *number = strtod(copy, NULL);
    return isfinite(*number);
}

const char *number_scan(const char *start, const char *end, char point, double *number)
{
    if (start == end)
        return NULL;
    uint64_t negative = *start == '-', whole = 0;
    start += negative | (*start == '+');
    const char *at = start;
    for (; at < end && *at >= '0' && *at <= '9'; at++)
        whole = whole * 10 + (uint64_t)(*at - '0');
    long digits = at - start, exponent = 0;
    if (at < end && *at == point) {
        const char *fraction = at + 1;
        at = gather_digits(fraction, end, &whole);
        exponent = fraction - at;
        digits -= exponent;
    }
    if (!digits)
        return NULL;
    for (const char *zero = start; digits > MOST_DIGITS && (*zero == '0' || *zero == point); zero++)
        digits -= *zero == '0';
    if (at < end && (*at == 'e' || *at == 'E'))
        at = gather_exponent(at, end, &exponent);

    double size;
    bool is_short = digits <= MOST_DIGITS && at - start < LONGEST_NUMBER;
    bool exact = is_short && scale_exactly(whole, exponent, &size);
    if (!exact && !scale_slowly(start, at, point, &size))
        return NULL;
    // Signs come at random, so a branch on them would be guessed wrong half the time.
    static const double signs[] = {1, -1};
    *number = size * signs[negative] + 0.0;
    return at;
}

bool number_parse(const char *text, double *number)
{
    const char *end = text + strlen(text);
    return number_scan(text, end, '.', number) == end;
}

#ifdef __SIZEOF_INT128__
// size * 10^decimals, rounded to a whole number as printf does: exactly, and a half to the even
// one.
static uint64_t round_decimals(double size, int decimals)
{
    int exponent;
    unsigned __int128 scaled = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    for (int i = 0; i < decimals; i++)
        scaled *= 5;
    int shift = 53 - exponent - decimals;
    unsigned __int128 half = (unsigned __int128)1 << (shift - 1);
    return (uint64_t)((scaled + half - 1 + (scaled >> shift & 1)) >> shift);
}

static NumberText write_decimals(bool negative, uint64_t digits, int decimals)
{
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    NumberText written;
    char *end = written.text + sizeof written.text, *at = end;
    *--at = '\0';
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0)
            *--at = '.';
        *--at = (char)('0' + digits % 10);
    }
    if (negative)
        *--at = '-';
    memmove(written.text, at, (size_t)(end - at));
    return written;
}

// What number_exact's printf gives where it needs no exponent, in a tenth of the time.
static bool write_plainly(double number, NumberText *written)
{
    double size = fabs(number), read_back;
    if (!(size >= 1e-3 && size < 1e13))
        return false;
    int decimals = 15; // at first, as many as make 15 digits
    while (size >= powers_of_ten[15 - decimals])
        decimals--;
    decimals += (size < 0.1) + (size < 0.01);
    for (int digits = 15; digits <= 17; digits++, decimals++) {
        uint64_t whole = round_decimals(size, decimals);
        if (scale_exactly(whole, -decimals, &read_back) && read_back == size) {
            *written = write_decimals(number < 0, whole, decimals);
            return true;
        }
    }
    return false;
}
#endif

NumberText number_exact(double number)
{
    NumberText shortest;
    if (number == 0) // and no "-0"
        return (NumberText){"0"};
#ifdef __SIZEOF_INT128__
    if (write_plainly(number, &shortest))
        return shortest;
#endif
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(shortest.text, sizeof shortest.text, "%.*g", digits, number);
        if (strtod(shortest.text, NULL) == number)
            break;
    }
    return shortest;
}

NumberText number_brief(double number)
{
    NumberText brief;
    double size = fabs(number);
    int digits = 4;
    if (size >= 100 && size < 1e15)
        digits = (int)log10(size) + (size < 1e4 ? 3 : 1);
    snprintf(brief.text, sizeof brief.text, "%.*g", digits, number + 0.0);
    return brief;
}
