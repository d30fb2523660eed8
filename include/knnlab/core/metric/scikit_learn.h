// The metrics that scikit-learn measures as knnlab does, under the same name and with nothing
// fitted.
#ifndef KNNLAB_CORE_METRIC_SCIKIT_LEARN_H
#define KNNLAB_CORE_METRIC_SCIKIT_LEARN_H

#include "knnlab/core/metric/metric.h"

typedef struct {
    const char *name;
    // In Python: the weight of one-hot columns at which two categories are 1 apart, as codes are.
    // NULL if no weight does that, because the metric counts columns.
    const char *one_hot_weight;
    const char *difference; // a sentence on where the two disagree, or NULL
} ScikitMetric;

const ScikitMetric *scikit_metric(const MetricType *type); // NULL if there is none

#endif
