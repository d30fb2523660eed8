// What a reader must know about the steps behind the distances and rows that are shown.
#ifndef KNNLAB_COMMANDS_COMMON_STEP_NOTES_H
#define KNNLAB_COMMANDS_COMMON_STEP_NOTES_H

#include "knnlab/core/model/model.h"
#include "knnlab/shell/command.h"

// Names the weights and the map that the numbers went through, if any.
void notes_on_maps(Call *call);
// Says which of these voters had their label or cells spoiled by noise.
void notes_on_noise(Call *call, const Model *model, const Explanation *explanation);
// Names each weight that has no effect because its column is no feature.
void notes_on_idle_weights(Call *call, const Problem *problem, const Method *method);

#endif
