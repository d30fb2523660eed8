// Metrics that divide the gaps by the size of the values.
#include "gaps.h"

static inline double canberra_term(double x, double y, const void *constants UNUSED)
{
    if (x == y)
        return 0;
    double size = fabs(x) + fabs(y);
    if (size > DBL_MAX)
        return fabs(x / 2 - y / 2) / (fabs(x / 2) + fabs(y / 2));
    return fabs(x - y) / size;
}

static double canberra(const Metric *metric, const double *x, const double *y)
{
    return sum_terms(canberra_term, x, y, metric->columns, NULL);
}

static void canberra_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    for (size_t i = 0; i < metric->columns; i++)
        parts[i] = canberra_term(x[i], y[i], NULL);
}

static void canberra_change(const Metric *metric UNUSED, ColumnChange change, double y,
                            PairMemo *memo)
{
    memo->distance += canberra_term(change.after, y, NULL) - canberra_term(change.before, y, NULL);
}

const MetricType metric_canberra = {
    .name = "canberra",
    .family = "relative",
    .formula = "sum(abs(x - y) / (abs(x) + abs(y)))",
    .meaning = "Each difference relative to the size of its values.",
    .suits = "For counts of very different sizes; near 0, a tiny gap counts for much.",
    .distance = canberra,
    .parts = canberra_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .fast = {.formula = FAST_CANBERRA},
    .change_column = canberra_change,
};

// |a x + b y|, for two factors a and b.
static inline double blend_term(double x, double y, const void *constants)
{
    const double *factors = constants;
    return fabs(x * factors[0] + y * factors[1]);
}

static double braycurtis(const Metric *metric, const double *x, const double *y)
{
    size_t count = metric->columns;
    double apart = sum_terms(blend_term, x, y, count, (double[]){1, -1});
    double total = sum_terms(blend_term, x, y, count, (double[]){1, 1});
    if (apart + total > DBL_MAX) {
        apart = sum_terms(blend_term, x, y, count, (double[]){0x1p-64, -0x1p-64});
        total = sum_terms(blend_term, x, y, count, (double[]){0x1p-64, 0x1p-64});
    }
    return apart == 0 ? 0 : apart / total; // infinite between x and -x
}

static void braycurtis_memo(const Metric *metric, const double *x, const double *y, PairMemo *memo)
{
    memo->sums[0] = sum_terms(blend_term, x, y, metric->columns, (double[]){1, -1});
    memo->sums[1] = sum_terms(blend_term, x, y, metric->columns, (double[]){1, 1});
}

static void braycurtis_change(const Metric *metric UNUSED, ColumnChange change, double y,
                              PairMemo *memo)
{
    double least_total = memo->sums[1] / 10; // a total that falls further has lost digits
    memo->sums[0] += fabs(change.after - y) - fabs(change.before - y);
    memo->sums[1] += fabs(change.after + y) - fabs(change.before + y);
    memo->distance = memo->sums[1] > least_total ? memo->sums[0] / memo->sums[1] : NAN;
}

const MetricType metric_braycurtis = {
    .name = "braycurtis",
    .aliases = {"sorensen", "czekanowski"},
    .family = "relative",
    .formula = "sum(abs(x - y)) / sum(abs(x + y))",
    .meaning = "The part of two rows' total that they do not share.",
    .suits = "For amounts that are never negative, such as counts of species.",
    .distance = braycurtis,
    .parts = gap_parts,
    .is_symmetric = true,
    .fast = {.formula = FAST_BRAYCURTIS},
    .change_column = braycurtis_change,
    .start_memo = braycurtis_memo,
};
