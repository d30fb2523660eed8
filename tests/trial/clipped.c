// Manhattan distance in which no feature counts for more than `cap`.
#include "knnlab/core/metric/metric.h"

#include <math.h>

static const Setting CAP = {
    .name = "cap",
    .help = "The most that one feature adds to a clipped distance.",
    .values = "any number above 0",
    .stage = STAGE_SEARCH,
    .type = &type_positive,
    .initial.number = 0.5,
    .always_named = true,
    .unused_note = "cap changes nothing without `metric clipped`",
};

static double clipped(const Metric *metric, const double *x, const double *y)
{
    double cap = metric->values[0].number, sum = 0;
    for (size_t i = 0; i < metric->columns; i++)
        sum += fmin(fabs(x[i] - y[i]), cap);
    return sum;
}

const MetricType metric_clipped = {
    .name = "clipped",
    .family = "robust",
    .formula = "sum(min(abs(x - y), cap))",
    .meaning = "Manhattan, but no feature counts for more than the cap.",
    .suits = "For measurements with a few wild values.",
    .settings = {&CAP},
    .distance = clipped,
    .is_symmetric = true,
};
