// Tuning: choose an entry by cross-validation inside the training rows, then test it once.
#ifndef KNNLAB_CORE_STUDY_TUNING_H
#define KNNLAB_CORE_STUDY_TUNING_H

#include "knnlab/core/study/best.h"
#include "knnlab/core/study/nested.h"

// The sweep's entries point into it, so it stays where it was filled.
typedef struct {
    NestedSplit split;
    const Entry *chosen;        // its score is the one in cross-validation
    Evaluation test;            // of that entry, on rows that had no say in the choice
    const Entry **fold_choices; // under outer folds, the entry that each chose and tested
    size_t fold_count;
} Tuning;

// The sweep must be built, and vary the method alone.
bool tuning_run(Sweep *sweep, Tuning *tuning, Arena *arena, Error *error);

#endif
