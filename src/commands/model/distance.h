#ifndef KNNLAB_COMMANDS_MODEL_DISTANCE_H
#define KNNLAB_COMMANDS_MODEL_DISTANCE_H

#include "knnlab/core/prepare/method.h"

// The sum behind the distance between the matrix's two rows, as in "sqrt(3^2 + 4^2) = ".
// It is "" where that would be long, or the metric is not of the Minkowski family.
const char *distance_arithmetic(const Method *method, const Matrix *ends, Arena *arena);

#endif
