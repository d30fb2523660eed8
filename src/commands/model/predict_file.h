// `predict from FILE`.
#ifndef KNNLAB_COMMANDS_MODEL_PREDICT_FILE_H
#define KNNLAB_COMMANDS_MODEL_PREDICT_FILE_H

#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/shell/command.h"

bool predict_file(Call *call, const Problem *problem);

#endif
