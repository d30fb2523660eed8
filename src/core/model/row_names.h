// Lets a metric's errors name rows of the table.
#ifndef KNNLAB_CORE_MODEL_ROW_NAMES_H
#define KNNLAB_CORE_MODEL_ROW_NAMES_H

#include "knnlab/core/model/model.h"

// The model must be complete.
void model_name_rows(Model *model, Arena *arena);

#endif
