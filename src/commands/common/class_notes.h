// The notes on classes: how many rows of each train, and those that a model fails.
#ifndef KNNLAB_COMMANDS_COMMON_CLASS_NOTES_H
#define KNNLAB_COMMANDS_COMMON_CLASS_NOTES_H

#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/shell/command.h"

// What the steps made of the training rows, whom a threshold is for, and what to try next where a
// class is never predicted or the accuracy is no better than the baseline's.
void notes_on_classes(Call *call, const Settings *settings, const Evaluation *evaluation,
                      const Outcome *outcome);
// What the steps made of the `rows` that one model of the call's settings started from.
void notes_on_resampling(Call *call, const Model *model, size_t rows);
// Whether k takes in all the training rows that `rebalance` and `reduce` leave.
bool every_row_votes(const VoteRule *rule, const Evaluation *evaluation, const Outcome *outcome);

#endif
