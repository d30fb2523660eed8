// Asks which column to predict, where a file does not settle it.
#ifndef KNNLAB_COMMANDS_DATA_TARGET_QUESTION_H
#define KNNLAB_COMMANDS_DATA_TARGET_QUESTION_H

#include "knnlab/data/load.h"
#include "knnlab/shell/command.h"

// Lets the reader ask, if a person typed this command. The answer is added to the call's statement
// as `target COLUMN`, so that `save` records it.
void target_question_offer(Call *call, LoadReport *report);

#endif
