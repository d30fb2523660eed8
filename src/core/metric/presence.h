// For metrics that see only which features are not 0.
#ifndef KNNLAB_CORE_METRIC_PRESENCE_H
#define KNNLAB_CORE_METRIC_PRESENCE_H

#include "knnlab/core/metric/metric.h"
#include "loops.h"

// FastRoute.to_point: 1 for each feature that is present, and 0 for the others.
static inline double to_presence(const Metric *metric, const double *row, bool is_query UNUSED,
                                 double *numbers)
{
    for (size_t i = 0; i < metric->columns; i++)
        numbers[i] = row[i] != 0;
    return 0;
}

#endif
