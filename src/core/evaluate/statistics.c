#include "knnlab/core/evaluate/statistics.h"

#include "knnlab/base/arena.h"
#include "knnlab/base/random.h"

#include <math.h>
#include <stdlib.h>

double statistics_mean(const double *values, size_t count)
{
    double sum = 0, used = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            sum += values[i];
            used++;
        }
    }
    return used > 0 ? sum / used : NAN;
}

double statistics_deviation(const double *values, size_t count)
{
    double mean = statistics_mean(values, count), squares = 0, used = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            squares += (values[i] - mean) * (values[i] - mean);
            used++;
        }
    }
    return used > 1 ? sqrt(squares / (used - 1)) : NAN;
}

// Moves the values below the pivot (or not above it) to the front, without a branch to mispredict.
static size_t partition(double *values, size_t count, double pivot, bool or_equal)
{
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += or_equal ? value <= pivot : value < pivot;
    }
    return front;
}

// Hoare's quickselect.
double statistics_select(double *values, size_t count, size_t place)
{
    Random random = {count};
    for (;;) {
        double pivot = values[random_below(&random, count)];
        size_t below = partition(values, count, pivot, false);
        if (place < below) {
            count = below;
            continue;
        }
        size_t done = below + partition(values + below, count - below, pivot, true);
        if (place < done)
            return pivot;
        values += done;
        count -= done;
        place -= done;
    }
}

double statistics_quantile(double *values, size_t count, double fraction)
{
    double exact = fraction * (double)(count - 1), beyond = exact - floor(exact);
    size_t place = (size_t)exact;
    double low = statistics_select(values, count, place);
    if (beyond == 0)
        return low;
    double high = values[place + 1]; // selection leaves the larger values after the place
    for (size_t i = place + 2; i < count; i++)
        high = values[i] < high ? values[i] : high;
    return low == high ? low : low * (1 - beyond) + high * beyond;
}

static int by_value(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void statistics_sort(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
}

static size_t count_below(const double *sorted, size_t count, double value)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (sorted[middle] < value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

double statistics_midrank(const double *sorted, size_t count, double value)
{
    size_t not_above = count_below(sorted, count, nextafter(value, INFINITY));
    return (double)(count_below(sorted, count, value) + not_above) / 2;
}

Interval statistics_wilson(double proportion, size_t count)
{
    const double z = 1.959963984540054; // leaves 2.5% in each tail of the normal distribution
    double n = (double)count, middle = proportion + z * z / (2 * n), scale = 1 + z * z / n;
    double half = z * sqrt(proportion * (1 - proportion) / n + z * z / (4 * n * n));
    return (Interval){proportion == 0 ? 0 : (middle - half) / scale,
                      proportion == 1 ? 1 : (middle + half) / scale};
}

static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

// The regularized incomplete beta function, by the continued fraction of DLMF 8.17.22, evaluated
// from the front (Lentz). Both the binomial and Student's distribution are cases of it.
static double incomplete_beta(double a, double b, double x)
{
    if (x <= 0 || x >= 1)
        return x >= 1;
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(b, a, 1 - x);
    double fraction = 1, forward = 1, backward = 0, step = 0;
    for (int term = 1; fabs(step - 1) > 1e-15 && term < 100000; term++) {
        double m = floor(term / 2.0);
        double numerator = term % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                                    : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        backward = 1 / (1 + numerator * backward);
        forward = 1 + numerator / forward;
        step = forward * backward;
        fraction *= step;
    }
    double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
    return exp(a * log(x) + b * log1p(-x) - log_beta) / (a * fraction);
}

double statistics_mcnemar(size_t only_first, size_t only_second)
{
    double fewer = (double)(only_first < only_second ? only_first : only_second);
    double more = (double)(only_first + only_second) - fewer;
    return more - fewer <= 1 ? 1 : 2 * incomplete_beta(more, fewer + 1, 0.5);
}

double statistics_corrected_t(const double *differences, size_t count, double test_over_train)
{
    double used = 0;
    for (size_t i = 0; i < count; i++)
        used += !isnan(differences[i]);
    double mean = statistics_mean(differences, count);
    if (used < 2 || mean == 0)
        return 1;
    double t = mean / (statistics_deviation(differences, count) * sqrt(1 / used + test_over_train));
    return incomplete_beta((used - 1) / 2, 0.5, (used - 1) / (used - 1 + t * t));
}

static int by_pointed_value(const void *a, const void *b)
{
    return by_value(*(double *const *)a, *(double *const *)b);
}

void statistics_holm(double *p_values, size_t count)
{
    Arena arena = {0};
    double **order = ARENA_NEW(&arena, double *, count), floor = 0;
    for (size_t i = 0; i < count; i++)
        order[i] = &p_values[i];
    qsort(order, count, sizeof *order, by_pointed_value);
    for (size_t i = 0; i < count; i++)
        *order[i] = floor = fmax(floor, fmin(1, *order[i] * (double)(count - i)));
    arena_free(&arena);
}
