// From a call to the core: its problem, its experiment, its model.
#ifndef KNNLAB_COMMANDS_COMMON_EVALUATION_H
#define KNNLAB_COMMANDS_COMMON_EVALUATION_H

#include "knnlab/core/study/experiment.h"
#include "knnlab/shell/command.h"

// Fails if there is nothing to learn from. Rows that are left out are noted in the result.
const Problem *call_problem(Call *call, const Settings *settings);
// Refuses a score of the other task, and points at it.
bool call_check_score(Call *call, const Settings *settings);
// Both of those, and the experiment that the settings describe.
bool call_experiment(Call *call, const Settings *settings, Experiment *experiment);
// A model of every labelled row of the data. `queries` is a table it will be asked about, or NULL.
bool call_fit_model(Call *call, const Problem *problem, const Table *queries, Model *model);
// The call's own settings, evaluated: `experiment` brings the keep_ flags and gets the rest.
// Writes the heading and the notes, and checks for doubts.
bool call_evaluate(Call *call, Experiment *experiment, Evaluation *evaluation);

#endif
