// The doubts under a score.
#ifndef KNNLAB_COMMANDS_COMMON_DOUBT_REPORT_H
#define KNNLAB_COMMANDS_COMMON_DOUBT_REPORT_H

#include "knnlab/core/study/doubts.h"
#include "knnlab/shell/command.h"

// For the score that these settings gave: adds the fields `group` and `doubts`, and the summary.
bool doubts_check(Call *call, const Settings *settings, double score);
// After that: a line for each doubt.
void doubts_show(Call *call);

// For a command that words them itself.
void doubts_add_fields(Call *call, const Doubts *doubts);
void doubt_add_fields(const Call *call, const Doubt *doubt, json_t *item);
const char *doubt_text(const Call *call, const Doubt *doubt);
// The group of some Doubts, as JSON has it.
const char *group_key(const char *group);

#endif
