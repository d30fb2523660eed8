// Metrics that count columns, and ignore how far apart two values are.
#include "gaps.h"
#include "presence.h"

// The middle of a pixel is neither 0 nor the value of any row, so all pixels are alike.
static void any_other_value(double point[2])
{
    point[0] = point[1] = M_PI;
}

static double hamming(const Metric *metric, const double *x, const double *y)
{
    return count_where(are_unequal, x, y, metric->columns) / (double)most(metric->columns, 1);
}

static void hamming_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    for (size_t i = 0; i < metric->columns; i++)
        parts[i] = x[i] != y[i];
}

static void hamming_change(const Metric *metric, ColumnChange change, double y, PairMemo *memo)
{
    memo->distance += ((change.after != y) - (change.before != y)) / (double)metric->columns;
}

static PointShape all_codes(const Metric *metric)
{
    return (PointShape){.codes = metric->columns};
}

const MetricType metric_hamming = {
    .name = "hamming",
    .aliases = {"matching"},
    .family = "counting",
    .formula = "mean(x != y)",
    .meaning = "The fraction of features that differ at all.",
    .suits = "For categories and codes; measurements nearly always differ.",
    .categories = CATEGORIES_OPTIONAL,
    .distance = hamming,
    .parts = hamming_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .fast = {.formula = FAST_GAPS, .shape = all_codes, .point_distance = mean_to_sum},
    .change_column = hamming_change,
    .merge_pixel = any_other_value,
};

static inline PairMask one_is_present(DoublePair x, DoublePair y)
{
    return (PairMask)((PairMask)(x != 0) ^ (PairMask)(y != 0));
}

static inline PairMask any_is_present(DoublePair x, DoublePair y)
{
    return (PairMask)((DoublePair)((PairMask)x | (PairMask)y) != 0);
}

static double jaccard(const Metric *metric, const double *x, const double *y)
{
    return count_where(one_is_present, x, y, metric->columns) /
           larger(count_where(any_is_present, x, y, metric->columns), 1);
}

static void jaccard_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    for (size_t i = 0; i < metric->columns; i++)
        parts[i] = (x[i] != 0) != (y[i] != 0);
}

static void jaccard_memo(const Metric *metric, const double *x, const double *y, PairMemo *memo)
{
    memo->sums[0] = count_where(one_is_present, x, y, metric->columns);
    memo->sums[1] = count_where(any_is_present, x, y, metric->columns);
}

static void jaccard_change(const Metric *metric UNUSED, ColumnChange change, double y,
                           PairMemo *memo)
{
    int gained = (change.after != 0) - (change.before != 0);
    memo->sums[0] += y == 0 ? gained : -gained;
    memo->sums[1] += y == 0 ? gained : 0;
    memo->distance = memo->sums[0] / larger(memo->sums[1], 1);
}

// Between rows of 0 and 1, Jaccard's J is 2B / (1 + B) for their Bray-Curtis distance B.
static double to_braycurtis(const Metric *metric UNUSED, double distance)
{
    return distance < 1 ? distance / (2 - distance) : 1;
}

const MetricType metric_jaccard = {
    .name = "jaccard",
    .family = "counting",
    .formula = "sum((x != 0) != (y != 0)) / sum(max(x != 0, y != 0))",
    .meaning = "Reads a row as the set of its features that are not 0.",
    .suits = "For presence and absence, where lacking the same thing is no likeness.",
    .distance = jaccard,
    .parts = jaccard_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .fast = {.formula = FAST_BRAYCURTIS,
             .to_point = to_presence,
             .point_distance = to_braycurtis,
             .points_decide = true},
    .change_column = jaccard_change,
    .start_memo = jaccard_memo,
    .merge_pixel = any_other_value,
};
