// The first two principal components: the plane in which rows are most spread out.
#ifndef KNNLAB_CORE_PREPARE_COMPONENTS_H
#define KNNLAB_CORE_PREPARE_COMPONENTS_H

#include "knnlab/core/metric/metric.h"

typedef struct {
    size_t columns;
    double *mean;
    double *directions[2]; // of length 1, with the largest entry positive; or all 0
    double shares[2];      // of the total variance
} Components;

// It reads every row many times: give it a sample of large data.
bool components_fit(const Matrix *matrix, Components *components, Arena *arena, Error *error);
double components_project(const Components *components, size_t which, const double *row);

#endif
