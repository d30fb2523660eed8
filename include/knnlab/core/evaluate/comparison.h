// Whether the methods of one evaluation differ by more than chance.
#ifndef KNNLAB_CORE_EVALUATE_COMPARISON_H
#define KNNLAB_CORE_EVALUATE_COMPARISON_H

#include "knnlab/core/evaluate/evaluate.h"

typedef enum { TEST_NONE, TEST_MCNEMAR, TEST_PERMUTATION, TEST_CORRECTED_T } TestKind;

// For methods a and b, the entries at [a * count + b].
typedef struct {
    TestKind test;
    double *p_values;
    double *adjusted; // by Holm's method, over all pairs
} Comparison;

// The experiment must have kept its answers.
bool comparison_run(const Experiment *experiment, const Evaluation *evaluation, size_t count,
                    Comparison *comparison, Arena *arena, Error *error);

// For each method, the mean fraction of a test row's k neighbors that are also among those of
// method `best`, on a sample of the first fold. NaN for a method that votes by radius.
bool comparison_common_neighbors(const Experiment *experiment, const Split *split,
                                 const Method *methods, size_t count, size_t best,
                                 double *fractions, Error *error);

#endif
