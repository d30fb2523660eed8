// Choosing by cross-validation inside the training rows, so that the test rows stay unseen.
#ifndef KNNLAB_COMMANDS_STUDY_NESTED_H
#define KNNLAB_COMMANDS_STUDY_NESTED_H

#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/shell/command.h"

typedef struct {
    Experiment outer;  // one test set: a holdout, unless there is a test file
    Experiment inner;  // cross-validation on `training`
    Problem training;  // the outer problem with only its training rows
    size_t inner_rows; // the fewest that train in an inner fold
    size_t test_rows;
} Nested;

bool nested_prepare(Call *call, const Experiment *experiment, Nested *nested);
// Scores the choice once on the test rows; writes the line, the fields and the notes.
bool nested_conclude(Call *call, const Nested *nested, const Settings *chosen, double inner_score);
const char *nested_split_text(const Nested *nested, Arena *arena);

#endif
