// Permutation importance (Breiman, 2001): how much worse the score gets when one feature's values
// are shuffled among the test rows.
#ifndef KNNLAB_CORE_STUDY_IMPORTANCE_H
#define KNNLAB_CORE_STUDY_IMPORTANCE_H

#include "knnlab/core/evaluate/evaluate.h"

typedef struct {
    size_t column;
    double loss;      // the mean over the shuffles; above 0 if the score got worse
    double deviation; // of the loss
} Importance;

typedef struct {
    Importance *features; // the largest loss first
    size_t count;
    size_t shuffles; // of each feature
} Importances;

// `intact` is the evaluation of this method in this experiment, with nothing shuffled.
bool importance_measure(const Experiment *experiment, const Method *method,
                        const Evaluation *intact, Importances *importances, Arena *arena,
                        Error *error);

#endif
