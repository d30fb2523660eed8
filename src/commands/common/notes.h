// The notes below a result.
#ifndef KNNLAB_COMMANDS_COMMON_NOTES_H
#define KNNLAB_COMMANDS_COMMON_NOTES_H

#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/shell/command.h"

// Notes on what may surprise: a leak, many tied votes, an empty radius, rows reduced away.
void notes_on_evaluation(Call *call, const Settings *settings, const Evaluation *evaluation,
                         const Outcome *outcome);
// Just the notes on votes, for the entry with this label; "" stands for its k.
void notes_on_votes(Call *call, const VoteRule *rule, const char *label,
                    const Evaluation *evaluation, const Outcome *outcome);

#endif
