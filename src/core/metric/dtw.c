// Dynamic time warping as a metric, and its window.
#include "knnlab/core/metric/metric.h"
#include "knnlab/core/metric/warping.h"
#include "loops.h"

static const Setting WINDOW = {
    .name = "window",
    .help = "How far apart two steps may be that dtw pairs. A percentage is of the length, rounded "
            "up. With 0, dtw is euclidean.",
    .values = "off, a count of steps, or a percentage such as 10%",
    .stage = STAGE_SEARCH,
    .type = &type_extent,
    .initial.size.amount = -1,
    .none = "off",
    .unused_note = "window changes nothing without `metric dtw`",
};

static size_t window_steps(const Metric *metric)
{
    Size window = metric->values[0].size;
    double length = (double)metric->columns, steps = window.amount;
    if (steps < 0)
        steps = length;
    else if (window.percent) // 1.1% of 1000 is 11, though the product is a little more
        steps = ceil(steps * length / 100 * (1 - 4 * DBL_EPSILON));
    return (size_t)smaller(steps, larger(length - 1, 0));
}

static double dtw(const Metric *metric, const double *x, const double *y)
{
    return warping_distance(&(SeriesPair){x, y, metric->columns, window_steps(metric)});
}

// Each pair of the path adds a term. It is asked only for a few columns, so memory is no concern.
static const char *dtw_arithmetic(const Metric *metric, const double *x, const double *y,
                                  Arena *arena)
{
    WarpingPath path = {0};
    Error unused;
    warping_path(&(SeriesPair){x, y, metric->columns, window_steps(metric)}, &path, arena, &unused);
    const char *terms = "";
    for (size_t i = 0; i < path.count; i++)
        terms = arena_format(arena, "%s%s%s^2", terms, i > 0 ? " + " : "",
                             number_brief(fabs(x[path.pairs[i].x] - y[path.pairs[i].y])).text);
    return arena_format(arena, "sqrt(%s)", terms);
}

static const MetricType *dtw_special_case(const Metric *metric)
{
    return metric->values[0].size.amount == 0 ? metric_default() : NULL;
}

static size_t dtw_cost(const Metric *metric)
{
    return 4 * (least(2 * window_steps(metric), metric->columns) + 1);
}

const MetricType metric_dtw = {
    .name = "dtw",
    .family = "series",
    .data = DATA_SERIES,
    .formula = "sqrt(least sum of (x[i] - y[j])^2 along a warping path)",
    .meaning = "Dynamic time warping: euclidean, once time is stretched so that the two series "
               "fit best. `window` limits the stretch, and all columns share one scale.",
    .suits = "For series of the same shape that run early, late, faster or slower.",
    .settings = {&WINDOW},
    .shares_scale = true,
    .most_columns = LONGEST_WARPED_SERIES,
    .distance = dtw,
    .arithmetic = dtw_arithmetic,
    .warping_window = window_steps,
    .is_symmetric = true,
    .special_case = dtw_special_case,
    .column_cost = dtw_cost,
};
