// The line above a result, which names the data, the settings and the rows used.
#ifndef KNNLAB_COMMANDS_COMMON_HEADING_H
#define KNNLAB_COMMANDS_COMMON_HEADING_H

#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/shell/command.h"

// Such as "k 5", "euclidean" and "minmax".
Strings heading_settings(const Call *call, const Settings *settings);
// The line that every result opens with. `rows` says which rows were used, and how.
void heading_add(Call *call, const Settings *settings, const char *rows);
void heading_add_all_rows(Call *call, const Model *model);
// Such as ", ordered, group patient_id"; "" where both go without saying.
const char *heading_sampling_text(const Split *split, bool is_drawn, Arena *arena);
const char *heading_split_text(const SplitPlan *plan, const Evaluation *evaluation, Arena *arena);

#endif
