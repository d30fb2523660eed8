// The confusion matrix of an evaluation, with each class's recall and precision.
#ifndef KNNLAB_COMMANDS_MODEL_CONFUSION_H
#define KNNLAB_COMMANDS_MODEL_CONFUSION_H

#include "knnlab/shell/command.h"

// Adds the listing and the JSON fields. `counts` is at [actual * classes + predicted].
void confusion_show(Call *call, Strings labels, const size_t *counts);

#endif
