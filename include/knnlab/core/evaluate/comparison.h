// Whether the methods of one evaluation differ by more than chance.
#ifndef KNNLAB_CORE_EVALUATE_COMPARISON_H
#define KNNLAB_CORE_EVALUATE_COMPARISON_H

#include "knnlab/core/evaluate/evaluate.h"

typedef enum { TEST_NONE, TEST_MCNEMAR, TEST_JACKKNIFE } TestKind;

typedef enum {
    VERDICT_BEST,
    VERDICT_WORSE, // by more than chance: exactly when the interval leaves out 0
    VERDICT_SAME,  // the same answer for every test row
    VERDICT_UNDECIDED,
} Verdict;

// How one method stands against the best. The last three are NaN for the best, and without a test.
typedef struct {
    Verdict verdict;
    double value;      // its score less the best one
    Interval interval; // all of a comparison's intervals hold at once in 95% of tables
    double p_value, p_adjusted;
} Difference;

typedef struct {
    TestKind test;
    double tests;            // so many independent ones would err as often as this comparison
    double critical_value;   // in standard errors
    Difference *differences; // one for each outcome
    size_t worse_count;
} Comparison;

// The experiment must have intervals. `best` is an outcome with the best score.
bool comparison_run(const Experiment *experiment, const Evaluation *evaluation, const Outcome *best,
                    Comparison *comparison, Arena *arena, Error *error);

// For each of the evaluation's methods, the mean fraction of a test row's k neighbors that are also
// among those of method `best`. NaN for a method without k neighbors. The experiment must have
// kept the neighbors.
void comparison_common_neighbors(const Evaluation *evaluation, const Method *methods, size_t best,
                                 double *fractions);

#endif
