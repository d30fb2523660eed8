// Means, deviations and quantiles of plain numbers.
#ifndef KNNLAB_BASE_STATISTICS_H
#define KNNLAB_BASE_STATISTICS_H

#include <math.h>
#include <stddef.h>

// A summary of numbers that arrive one at a time; {0} is that of none. No finite value makes it
// overflow.
typedef struct {
    size_t count;
    double least, greatest;
    double scale;         // a power of two that brings every value so far below 1
    double mean, squares; // of the scaled values; the squares are of their distances from the mean
} Moments;

// For moments_add: chooses a scale that suits the first value, or one larger than those before.
void moments_rescale(Moments *moments, double value);

// Welford's update. A NaN is passed over.
static inline void moments_add(Moments *moments, double value)
{
    if (isnan(value))
        return;
    if (moments->count == 0 || fabs(value * moments->scale) >= 1)
        moments_rescale(moments, value);
    moments->count++;
    moments->least = value < moments->least ? value : moments->least;
    moments->greatest = value > moments->greatest ? value : moments->greatest;
    double scaled = value * moments->scale, step = scaled - moments->mean;
    moments->mean += step / (double)moments->count;
    moments->squares += step * (scaled - moments->mean);
}

// These three are NaN for too few values. The sample's deviation divides by n - 1.
double moments_mean(const Moments *moments);
double moments_population_deviation(const Moments *moments);
double moments_sample_deviation(const Moments *moments);

// These two pass over NaN. The deviation is the sample's.
double statistics_mean(const double *values, size_t count);
double statistics_deviation(const double *values, size_t count);
// Interpolates between the two nearest values, as numpy and R do. It reorders the values.
double statistics_quantile(double *values, size_t count, double fraction);
// The value that would be at `place` after sorting. It reorders the values.
double statistics_select(double *values, size_t count, size_t place);
void statistics_sort(double *values, size_t count);
// How many of the sorted values are below `value`.
size_t statistics_count_below(const double *sorted, size_t count, double value);
// The same, but counting an equal one as half.
double statistics_midrank(const double *sorted, size_t count, double value);

#endif
