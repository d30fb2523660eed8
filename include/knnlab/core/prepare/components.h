// Principal components: the directions in which rows are most spread out.
#ifndef KNNLAB_CORE_PREPARE_COMPONENTS_H
#define KNNLAB_CORE_PREPARE_COMPONENTS_H

#include "knnlab/core/prepare/dense.h"

enum { MOST_COMPONENTS = 2000 };

typedef struct {
    double *mean;
    Dense directions; // one in each row: of length 1, with the largest entry positive
    double *shares;   // of the total variance, from the largest down
} Components;

// The first `count`, which is from 1 to the number of columns.
bool components_fit(const Matrix *matrix, size_t count, Components *components, Progress *progress,
                    Arena *arena, Error *error);

#endif
