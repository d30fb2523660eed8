// The notes below a result.
#ifndef KNNLAB_COMMANDS_COMMON_NOTES_H
#define KNNLAB_COMMANDS_COMMON_NOTES_H

#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/shell/command.h"

// The rows that were left out, and a problem with one class.
void notes_on_problem(Call *call, const Problem *problem);
// Notes on what may surprise: a leak, many tied votes, an empty radius, rows reduced away.
void notes_on_evaluation(Call *call, const Settings *settings, const Evaluation *evaluation,
                         const Outcome *outcome);
// Says that the setting has no effect, if the call gives it.
void notes_on_unused(Call *call, const Setting *setting);
// The same for each setting that none of these splits uses. They are completed plans, and all that
// the command draws.
void notes_on_splits(Call *call, const SplitPlan *const *plans, size_t count);
// Just the notes on votes, for the entry with this label; "" stands for its k.
void notes_on_votes(Call *call, const VoteRule *rule, const char *label,
                    const Evaluation *evaluation, const Outcome *outcome);
// Says why `what`, a score, is far too low.
void notes_on_tilted_votes(Call *call, const char *what);
// Whether they are enough for a note.
bool has_many_tied_votes(const Evaluation *evaluation, const Outcome *outcome);

#endif
