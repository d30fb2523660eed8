// For metrics built on the gap in each column: |x - y| for a number, and 0 or 1 for a category.
#ifndef KNNLAB_CORE_METRIC_GAPS_H
#define KNNLAB_CORE_METRIC_GAPS_H

#include "knnlab/core/metric/metric.h"
#include "loops.h"

static inline double gap_term(double x, double y, const void *constants UNUSED)
{
    return fabs(x - y);
}

static inline PairMask are_unequal(DoublePair x, DoublePair y)
{
    return (PairMask)(x != y);
}

static inline double unequal_categories(const Metric *metric, const double *x, const double *y)
{
    size_t first = metric->numbers;
    if (first == metric->columns)
        return 0;
    return count_where(are_unequal, x + first, y + first, metric->columns - first);
}

INLINE bool has_unequal_category(const Metric *metric, const double *x, const double *y)
{
    enum { GLANCE = 4 }; // most pairs differ within so many
    size_t first = metric->numbers;
    if (metric->columns - first >= GLANCE &&
        count_where(are_unequal, x + first, y + first, GLANCE) > 0)
        return true;
    return unequal_categories(metric, x, y) > 0;
}

static inline double gap_between(const Metric *metric, size_t column, double x, double y)
{
    return column < metric->numbers ? fabs(x - y) : x != y;
}

static inline double gap_at(const Metric *metric, const double *x, const double *y, size_t column)
{
    return gap_between(metric, column, x[column], y[column]);
}

INLINE double sum_of_gaps(const Metric *metric, const double *x, const double *y)
{
    return sum_terms(gap_term, x, y, metric->numbers, NULL) + unequal_categories(metric, x, y);
}

INLINE double largest_gap(const Metric *metric, const double *x, const double *y)
{
    double even = has_unequal_category(metric, x, y), odd = 0;
    size_t i = 0;
    for (; i + 1 < metric->numbers; i += 2) {
        even = larger(even, fabs(x[i] - y[i]));
        odd = larger(odd, fabs(x[i + 1] - y[i + 1]));
    }
    return larger(larger(even, odd), i < metric->numbers ? fabs(x[i] - y[i]) : 0);
}

// Each gap as a fraction of the largest, so that their sum cannot overflow.
static inline void gap_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    double largest = smaller(largest_gap(metric, x, y), DBL_MAX);
    for (size_t i = 0; i < metric->columns; i++)
        parts[i] = smaller(gap_at(metric, x, y, i), DBL_MAX) / largest;
}

// From a mean over the columns back to their sum, for FastRoute.point_distance.
static inline double mean_to_sum(const Metric *metric, double distance)
{
    return distance * (double)metric->columns;
}

#endif
