// `predict from FILE`.
#ifndef KNNLAB_COMMAND_PREDICT_FILE_H
#define KNNLAB_COMMAND_PREDICT_FILE_H

#include "study.h"

bool predict_file(Call *call, const Problem *problem);

#endif
