// The constants that a preparation takes from the data.
#ifndef KNNLAB_CORE_PREPARE_SCALING_H
#define KNNLAB_CORE_PREPARE_SCALING_H

#include "knnlab/core/prepare/prepare.h"

// Sets the `fill` of each number feature that may need one to its training median.
bool scaling_fit_fills(Preparation *preparation, const Training *training, Arena *scratch,
                       Error *error);
// Sets the `scale` of each feature that is a number, from these rows.
bool scaling_fit(Preparation *preparation, const Training *training, Rows rows, Arena *scratch,
                 Error *error);

#endif
