// A quadratic form as a metric, so that the search can use it.
#include "quadratic_form.h"
#include "loops.h"

#include <string.h>

static inline DoublePair pair_at(const double *values)
{
    DoublePair pair;
    memcpy(&pair, values, sizeof pair);
    return pair;
}

static double form_distance(const Metric *metric, const double *x, const double *y)
{
    const QuadraticForm *form = metric->state;
    DoublePair squares = {0}, along = {0};
    size_t i = 0;
    for (; i + 2 <= metric->columns; i += 2) {
        DoublePair gaps = pair_at(x + i) - pair_at(y + i);
        squares += pair_at(form->weights + i) * gaps * gaps;
        along += pair_at(form->pull + i) * gaps;
    }
    if (i < metric->columns) {
        squares[0] += form->weights[i] * (x[i] - y[i]) * (x[i] - y[i]);
        along[0] += form->pull[i] * (x[i] - y[i]);
    }
    return sqrt(squares[0] + squares[1] + (along[0] + along[1]) * (along[0] + along[1]));
}

static const MetricType FORM = {.name = "quadratic form", .distance = form_distance};

Metric metric_of_form(const QuadraticForm *form, size_t columns)
{
    return (Metric){
        .type = &FORM, .chosen = &FORM, .columns = columns, .numbers = columns, .state = form};
}
