// Small helpers for inner loops. Among them is the one order in which this layer adds up doubles:
// four running sums, which fit vector registers and give the same bits on every machine.
#ifndef KNNLAB_CORE_METRIC_LOOPS_H
#define KNNLAB_CORE_METRIC_LOOPS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

// For a function that takes another as an argument, and is fast only once the two are merged.
#define INLINE static inline __attribute__((always_inline))

typedef double Pair __attribute__((vector_size(2 * sizeof(double))));
typedef double Term(double x, double y, const void *constants);

INLINE double sum_terms(Term *term, const double *x, const double *y, size_t count,
                        const void *constants)
{

    Pair front = {0}, back = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        front += (Pair){term(x[i], y[i], constants), term(x[i + 1], y[i + 1], constants)};
        back += (Pair){term(x[i + 2], y[i + 2], constants), term(x[i + 3], y[i + 3], constants)};
    }
    front += back;
    double sum = front[0] + front[1];
    for (; i < count; i++)
        sum += term(x[i], y[i], constants);
    return sum;
}

// A test is -1 in each lane where it holds. It must not hold between two zeros.
typedef int64_t Truths __attribute__((vector_size(sizeof(Pair))));
typedef Truths Test(Pair x, Pair y);

INLINE double count_where(Test *test, const double *x, const double *y, size_t count)
{
    Truths sums = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        sums -= test((Pair){x[i], x[i + 1]}, (Pair){y[i], y[i + 1]}) +
                test((Pair){x[i + 2], x[i + 3]}, (Pair){y[i + 2], y[i + 3]});
    for (; i < count; i++)
        sums -= test((Pair){x[i]}, (Pair){y[i]});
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

// The start of a long row is enough, since the processor follows it from there.
INLINE void fetch(const void *row, size_t bytes)
{
    enum { LINE = 64, LINES = 8 };
    size_t last = least(bytes, (size_t)LINES * LINE) - (bytes > 0);
    for (size_t at = 0; at < last; at += LINE)
        __builtin_prefetch((const char *)row + at);
    __builtin_prefetch((const char *)row + last);
}

#endif
