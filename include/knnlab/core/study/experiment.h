// From a table and settings to an experiment, and the small questions that every study asks of one.
#ifndef KNNLAB_CORE_STUDY_EXPERIMENT_H
#define KNNLAB_CORE_STUDY_EXPERIMENT_H

#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/core/evaluate/settings.h"
#include "knnlab/core/evaluate/significance.h"

// Fails if the problem has no features or no rows to learn from.
bool experiment_check_problem(const Problem *problem, Error *error);
// Fails if the score belongs to the other task.
bool experiment_check_score(const Settings *settings, const Table *table, Error *error);
// Sets the problem, the plan and the score, after both checks. The other fields are the caller's.
// With `keep_incomplete`, the problem keeps the rows that `missing drop` would leave out.
bool experiment_from_settings(Experiment *experiment, const Settings *settings, const Table *table,
                              bool keep_incomplete, Arena *arena, Error *error);

// The experiment's score for one method, with nothing else kept.
bool experiment_score(const Experiment *experiment, const Method *method, double *score,
                      Error *error);
// The fewest rows that any prediction would be made from, which is the largest k allowed.
bool experiment_training_rows(const Experiment *experiment, size_t *rows, Error *error);
// Draws the first repeat's split and predicts nothing: `evaluation` gets no outcomes.
bool experiment_split(const Experiment *experiment, Evaluation *evaluation, Arena *arena,
                      Error *error);
// One standard error either side of the score, cut at a perfect score. NaN for a single fold.
Interval experiment_error_bar(const Experiment *experiment, const Evaluation *evaluation,
                              const Outcome *outcome);

#endif
