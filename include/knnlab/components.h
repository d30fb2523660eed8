// The first two principal components: the plane in which rows are most spread out.
#ifndef KNNLAB_COMPONENTS_H
#define KNNLAB_COMPONENTS_H

#include "knnlab/metric.h"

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
