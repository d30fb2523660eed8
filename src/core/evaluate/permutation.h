// The paired permutation test.
#ifndef KNNLAB_CORE_EVALUATE_PERMUTATION_H
#define KNNLAB_CORE_EVALUATE_PERMUTATION_H

#include "knnlab/base/progress.h"
#include "knnlab/core/evaluate/score.h"

// The two-sided p-value for the difference in `score` between two sets of answers to one test.
double permutation_test(Answers a, Answers b, const ScoreInfo *score, uint64_t seed,
                        Progress *progress);

#endif
