// Neighborhood components analysis (Goldberger, Roweis, Hinton and Salakhutdinov, 2004).
#ifndef KNNLAB_CORE_PREPARE_NCA_H
#define KNNLAB_CORE_PREPARE_NCA_H

#include "knnlab/core/prepare/linear_map.h"

// Improves the map's weights, so that rows of one class become each other's nearest. Time grows
// with the square of the rows, and memory with the rows.
bool nca_improve(LinearMap *map, const Matrix *rows, const double *truth, Progress *progress,
                 Error *error);

#endif
