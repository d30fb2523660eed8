// One prediction by a model that has no neighbors to show.
#ifndef KNNLAB_COMMANDS_MODEL_RIVAL_ANSWER_H
#define KNNLAB_COMMANDS_MODEL_RIVAL_ANSWER_H

#include "explanation.h"

bool rival_answer_show(Call *call, const Model *model, Query *query);

#endif
