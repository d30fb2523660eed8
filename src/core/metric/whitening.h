// The map that undoes the scales and correlations of some rows' columns.
#ifndef KNNLAB_CORE_METRIC_WHITENING_H
#define KNNLAB_CORE_METRIC_WHITENING_H

#include "knnlab/core/metric/metric.h"

// Mahalanobis distance is the length of (axes) x (difference).
typedef struct {
    size_t rank;
    double *axes;   // `rank` rows, each as long as a row of data
    double *centre; // the training mean
} Whitening;

// `progress` is asked whether to stop, and is not advanced.
bool whitening_fit(Whitening *whitening, const Matrix *train, Progress *progress, Arena *arena,
                   Error *error);

#endif
