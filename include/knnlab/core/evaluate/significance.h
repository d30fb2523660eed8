// Confidence intervals and significance tests. Every p-value is two-sided.
#ifndef KNNLAB_CORE_EVALUATE_SIGNIFICANCE_H
#define KNNLAB_CORE_EVALUATE_SIGNIFICANCE_H

#include <stddef.h>

#define SIGNIFICANCE_LEVEL 0.05

typedef struct {
    double low, high;
} Interval;

// Wilson's 95% interval for a proportion seen in `count` trials.
Interval significance_wilson(double proportion, double count);
// McNemar's exact test, from the rows that only one or only the other got right.
double significance_mcnemar(size_t only_first, size_t only_second);

#endif
