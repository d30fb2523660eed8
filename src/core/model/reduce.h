// Choosing prototypes: which training rows a model could do without.
#ifndef KNNLAB_CORE_MODEL_REDUCE_H
#define KNNLAB_CORE_MODEL_REDUCE_H

#include "knnlab/core/model/model.h"

// Marks the rows of the model's matrix that stay.
bool reduce_choose(const Model *model, Reduce reduce, bool *kept, Error *error);

#endif
