// Choosing by cross-validation inside the training rows, so that the test rows stay unseen.
#ifndef KNNLAB_CORE_STUDY_NESTED_H
#define KNNLAB_CORE_STUDY_NESTED_H

#include "knnlab/core/evaluate/evaluate.h"

typedef struct {
    Experiment outer; // one test set: a holdout, unless there is a test file
    Experiment inner; // cross-validation on a problem that has only the outer training rows
    size_t inner_training_rows; // in the inner fold with the fewest
    size_t test_rows;
} NestedSplit;

bool nested_split(const Experiment *experiment, NestedSplit *nested, Arena *arena, Error *error);
// Scores the chosen method on the outer test rows. Call it once, when the choice is final.
bool nested_test(const NestedSplit *nested, const Method *chosen, Evaluation *evaluation,
                 Arena *arena, Error *error);

#endif
