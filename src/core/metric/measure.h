// The loop that measures one query against many rows, for a descriptor's `measure`.
#ifndef KNNLAB_CORE_METRIC_MEASURE_H
#define KNNLAB_CORE_METRIC_MEASURE_H

#include "knnlab/core/metric/metric.h"
#include "loops.h"

typedef double Distance(const Metric *metric, const double *x, const double *y);

INLINE void measure_with(Distance *distance, const Metric *metric, const double *x,
                         const Matrix *train, Neighbor *rows, size_t count)
{
    for (size_t i = 0; i < count + FETCH_AHEAD; i++) {
        if (i < count)
            fetch(matrix_row(train, rows[i].row), metric->columns * sizeof *x);
        if (i >= FETCH_AHEAD) {
            Neighbor *due = &rows[i - FETCH_AHEAD];
            due->distance = distance(metric, x, matrix_row(train, due->row));
        }
    }
}

// The same for a distance that passes `next` on to sum_fetching.
typedef double FetchingDistance(const Metric *metric, const double *x, const double *y,
                                const double *next);

INLINE void measure_long_rows(FetchingDistance *distance, const Metric *metric, const double *x,
                              const Matrix *train, Neighbor *rows, size_t count)
{
    for (size_t i = 0; i < least(count, LONG_ROWS_AHEAD); i++)
        fetch(matrix_row(train, rows[i].row), metric->columns * sizeof *x);
    for (size_t i = 0; i < count; i++) {
        const double *next = matrix_row(train, rows[least(i + LONG_ROWS_AHEAD, count - 1)].row);
        rows[i].distance = distance(metric, x, matrix_row(train, rows[i].row), next);
    }
}

#endif
