// What it costs to compare with a best that was picked after looking.
#ifndef KNNLAB_CORE_EVALUATE_MULTIPLICITY_H
#define KNNLAB_CORE_EVALUATE_MULTIPLICITY_H

#include "knnlab/core/evaluate/evaluate.h"

// One slot's part of a's score less b's. The parts add up to that difference.
static inline double difference_part(const Units *units, const Outcome *a, const Outcome *b,
                                     Score score, size_t slot)
{
    return a->uncertainties[score]->influences[slot] - b->uncertainties[score]->influences[slot] +
           (a->scores[score] - b->scores[score]) * units->weights[slot];
}

// The number of independent tests that would give a false difference as often: at least 1.
bool multiplicity_count_tests(const Experiment *experiment, const Evaluation *evaluation,
                              const Outcome *best, double *tests, Error *error);

#endif
