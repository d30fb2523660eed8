// Intervals and tests. Every p-value is two-sided.
#ifndef KNNLAB_CORE_EVALUATE_STATISTICS_H
#define KNNLAB_CORE_EVALUATE_STATISTICS_H

#include <stddef.h>

typedef struct {
    double low, high;
} Interval;

// These two pass over NaN. The deviation is the sample's, with n - 1.
double statistics_mean(const double *values, size_t count);
double statistics_deviation(const double *values, size_t count);
// Interpolates between the two nearest values, as numpy and R do. It reorders the values.
double statistics_quantile(double *values, size_t count, double fraction);
// The value that would be at `place` after sorting. It reorders the values.
double statistics_select(double *values, size_t count, size_t place);
void statistics_sort(double *values, size_t count);
// How many of the sorted values are below `value`, counting an equal one as half.
double statistics_midrank(const double *sorted, size_t count, double value);

// Wilson's 95% interval for a proportion seen in `count` trials.
Interval statistics_wilson(double proportion, size_t count);
// McNemar's exact test, from the rows that only one or only the other got right.
double statistics_mcnemar(size_t only_first, size_t only_second);
// Nadeau and Bengio's t-test for score differences on folds whose training rows overlap.
double statistics_corrected_t(const double *differences, size_t count, double test_over_train);
// Holm's adjustment for having made all these tests, in place.
void statistics_holm(double *p_values, size_t count);

#endif
