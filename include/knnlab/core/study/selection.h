// Forward selection: add the feature that helps most, until none helps.
#ifndef KNNLAB_CORE_STUDY_SELECTION_H
#define KNNLAB_CORE_STUDY_SELECTION_H

#include "knnlab/core/study/nested.h"

typedef struct {
    NestedSplit split;
    Columns features;     // in the order in which they were added; at least one
    const double *scores; // in cross-validation, after each addition
    Evaluation test;      // of those features, on rows that had no say in the choice
} Selection;

// The candidates are the features of the experiment's problem. Among equals the first is taken.
bool selection_run(const Experiment *experiment, const Method *method, Selection *selection,
                   Arena *arena, Error *error);

#endif
