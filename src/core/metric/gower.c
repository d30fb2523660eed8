// Gower's distance is the mean gap, since its numbers come already divided by their range.
#include "gaps.h"

static double gower(const Metric *metric, const double *x, const double *y)
{
    return sum_of_gaps(metric, x, y) / (double)most(metric->columns, 1);
}

static void gower_change(const Metric *metric, ColumnChange change, double y, PairMemo *memo)
{
    memo->distance += (gap_between(metric, change.column, change.after, y) -
                       gap_between(metric, change.column, change.before, y)) /
                      (double)metric->columns;
}

const MetricType metric_gower = {
    .name = "gower",
    .family = "mixed",
    .formula = "mean of |x - y| / range, or of 0 or 1 for a category",
    .meaning = "Every feature adds a gap between 0 and 1.",
    .suits = "For tables that mix numbers and categories.",
    .categories = CATEGORIES_ALWAYS,
    .scales_by_range = true,
    .distance = gower,
    .parts = gap_parts,
    .is_symmetric = true,
    .ranks_like = "manhattan",
    .obeys_triangle = metric_always,
    .scales_with_gaps = true,
    .fast = {.formula = FAST_GAPS, .point_distance = mean_to_sum},
    .change_column = gower_change,
};
