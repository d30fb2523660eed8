// Small helpers for inner loops. Among them is the one order in which this layer adds up doubles:
// four running sums, which fit vector registers and give the same bits on every machine.
#ifndef KNNLAB_CORE_METRIC_LOOPS_H
#define KNNLAB_CORE_METRIC_LOOPS_H

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

// For a function that takes another as an argument, and is fast only once the two are merged.
#ifndef INLINE // builds with the sanitizers define it, or would spend minutes on the inlined copies
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNUSED __attribute__((unused))

#define SAFE_SQUARES 1e-280 // above this, what underflow took from a sum of squares is nothing

typedef double DoublePair __attribute__((vector_size(2 * sizeof(double))));
typedef double ColumnTerm(double x, double y, const void *constants);

// On the way it fetches `next`, a row that will be wanted soon, unless that is NULL.
INLINE double sum_fetching(ColumnTerm *term, const double *x, const double *y, size_t count,
                           const void *constants, const double *next)
{
    DoublePair front = {0}, back = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        if (next)
            __builtin_prefetch(next + i);
        front += (DoublePair){term(x[i], y[i], constants), term(x[i + 1], y[i + 1], constants)};
        back +=
            (DoublePair){term(x[i + 2], y[i + 2], constants), term(x[i + 3], y[i + 3], constants)};
    }
    front += back;
    double sum = front[0] + front[1];
    for (; i < count; i++)
        sum += term(x[i], y[i], constants);
    return sum;
}

INLINE double sum_terms(ColumnTerm *term, const double *x, const double *y, size_t count,
                        const void *constants)
{
    return sum_fetching(term, x, y, count, constants, NULL);
}

// A test is -1 in each lane where it holds. It must not hold between two zeros.
typedef int64_t PairMask __attribute__((vector_size(sizeof(DoublePair))));
typedef PairMask PairTest(DoublePair x, DoublePair y);

INLINE double count_where(PairTest *test, const double *x, const double *y, size_t count)
{
    PairMask sums = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        sums -= test((DoublePair){x[i], x[i + 1]}, (DoublePair){y[i], y[i + 1]}) +
                test((DoublePair){x[i + 2], x[i + 3]}, (DoublePair){y[i + 2], y[i + 3]});
    for (; i < count; i++)
        sums -= test((DoublePair){x[i]}, (DoublePair){y[i]});
    return (double)(sums[0] + sums[1]);
}

static inline double product_term(double x, double y, const void *constants)
{
    (void)constants;
    return x * y;
}

static inline double dot_product(const double *x, const double *y, size_t count)
{
    return sum_terms(product_term, x, y, count, NULL);
}

// fmax and fmin, without the call that their care for NaN costs. With a NaN these give `b`.
static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

// A power of two that brings the largest of the values near 1.
static inline double shrink_for(const double *x, size_t count)
{
    double largest = DBL_MIN;
    for (size_t i = 0; i < count; i++)
        largest = larger(largest, fabs(x[i]));
    return ldexp(1, -ilogb(smaller(largest, DBL_MAX)));
}

static inline size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t most(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t divide_up(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

// Rows in no order are asked for so many rows before they are needed.
enum { FETCH_AHEAD = 8 };
// A processor drops some of a long burst of requests. So from this many doubles on, it is faster to
// fetch a row bit by bit while working on another, a few rows before it.
enum { LONG_ROW = 320, LONG_ROWS_AHEAD = 3 };

// The processor follows a very long row by itself, once it has the start.
INLINE void fetch(const void *row, size_t bytes)
{
    enum { LINE = 64, LINES = 128 };
    size_t last = least(bytes, (size_t)LINES * LINE) - (bytes > 0);
    for (size_t at = 0; at < last; at += LINE)
        __builtin_prefetch((const char *)row + at);
    __builtin_prefetch((const char *)row + last);
}

#endif
