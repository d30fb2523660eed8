#include "knnlab/base/statistics.h"

#include "knnlab/base/random.h"
#include "knnlab/base/sort.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <sys/param.h>

// Multiplying by a power of two is exact, so the scale changes no digit of an answer.
void moments_rescale(Moments *moments, double value)
{
    int exponent = MAX(DBL_MIN_EXP, MIN(ilogb(value), DBL_MAX_EXP));
    double scale = ldexp(0.5, -exponent);
    if (moments->count > 0) {
        double change = scale / moments->scale;
        moments->mean *= change;
        moments->squares *= change * change;
    } else {
        moments->least = moments->greatest = value;
    }
    moments->scale = scale;
}

double moments_mean(const Moments *moments)
{
    return moments->count > 0 ? moments->mean / moments->scale : NAN;
}

static double deviation(const Moments *moments, size_t estimated)
{
    if (moments->count <= estimated)
        return NAN;
    return sqrt(moments->squares / (double)(moments->count - estimated)) / moments->scale;
}

double moments_population_deviation(const Moments *moments)
{
    return deviation(moments, 0);
}

double moments_sample_deviation(const Moments *moments)
{
    return deviation(moments, 1);
}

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
    Moments moments = {0};
    for (size_t i = 0; i < count; i++)
        moments_add(&moments, values[i]);
    return moments_sample_deviation(&moments);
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
    assert(place < count);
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

void statistics_sort(double *values, size_t count)
{
    sort_numbers(values, count, NULL);
}

size_t statistics_count_below(const double *sorted, size_t count, double value)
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
    size_t not_above = statistics_count_below(sorted, count, nextafter(value, INFINITY));
    return (double)(statistics_count_below(sorted, count, value) + not_above) / 2;
}
