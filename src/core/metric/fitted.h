// What the rest of this layer may know of a fitted metric.
#ifndef KNNLAB_CORE_METRIC_FITTED_H
#define KNNLAB_CORE_METRIC_FITTED_H

#include "knnlab/core/search/search.h"

#define SAME_DIRECTION 1e-12 // a smaller cosine or correlation distance is 0

// Mahalanobis distance is the length of (axes) x (difference).
typedef struct {
    size_t rank;
    double *axes;   // `rank` rows, each as long as a row of data
    double *centre; // the training mean
} Whitening;

struct Metric {
    MetricKind kind; // Minkowski with p of 1 or 2 has become Manhattan or Euclidean
    double p;
    size_t columns;
    size_t numbers; // the columns before the categories
    Whitening whitening;
};

bool whitening_fit(Whitening *whitening, const Matrix *train, Progress *progress, Arena *arena,
                   Error *error);
// Fills in the distance from x to each of these training rows, just as metric_distance gives it.
void metric_measure(const Metric *metric, const double *x, const Matrix *train, Neighbor *rows,
                    size_t count);
// How many distances take some 20 microseconds: a batch between two looks at whether to stop.
size_t metric_batch(const Metric *metric);
// Writes the `rank` coordinates of x - y.
void metric_whiten(const Metric *metric, const double *x, const double *y, double *whitened);
// Writes the unit vector that cosine or correlation compares; zeros and false if there is none.
bool metric_direction(const Metric *metric, const double *x, double *unit);

#endif
