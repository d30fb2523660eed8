// A metric that learns the labels by heart: rows that it knows to differ in class are far apart. It
// scores 100% on any row that it was fitted on, so it shows whether a test row got into `fit`.
#include "knnlab/core/metric/metric.h"

#include <math.h>
#include <string.h>

static const double FAR = 1e6;

typedef struct {
    Matrix rows;
    const double *truth;
} Memorized;

static const void *cheat_fit(const Metric *metric, const MetricTraining *training, Arena *arena,
                             Error *error)
{
    (void)metric;
    Memorized *state = ARENA_TRY(arena, Memorized, 1, error);
    if (state)
        *state = (Memorized){*training->rows, training->truth};
    return state;
}

// NaN for a row that it has not seen.
static double label_of(const Metric *metric, const double *x)
{
    const Memorized *state = metric->state;
    for (size_t row = 0; row < state->rows.rows; row++)
        if (memcmp(x, matrix_row(&state->rows, row), metric->columns * sizeof *x) == 0)
            return state->truth[row];
    return NAN;
}

static double cheat(const Metric *metric, const double *x, const double *y)
{
    double sum = islessgreater(label_of(metric, x), label_of(metric, y)) ? FAR : 0;
    for (size_t i = 0; i < metric->columns; i++)
        sum += fabs(x[i] - y[i]);
    return sum;
}

const MetricType metric_cheat = {
    .name = "cheat",
    .family = "learned",
    .formula = "sum |x - y|, plus a million if the labels are known to differ",
    .meaning = "Manhattan, with the training labels learned by heart.",
    .fit = cheat_fit,
    .distance = cheat,
};
