// How much of a distance is due to each feature. The model's metric must have parts, and its
// columns must still stand for its features.
#ifndef KNNLAB_CORE_MODEL_PARTS_H
#define KNNLAB_CORE_MODEL_PARTS_H

#include "knnlab/core/model/model.h"

// Adds each feature's part of the distance between two prepared rows, times `weight`.
void feature_parts_add(const Model *model, const double *x, const double *y, double weight,
                       double *parts);
// Each feature's part of the distance from a prepared query to a voter, averaged over the voters.
double *feature_parts_mean(const Model *model, const double *query, const Explanation *explanation,
                           Arena *arena);

#endif
