// The checks behind the doubts. Each first looks for a cheap sign, and only then scores the default
// method twice on a sample.
#ifndef KNNLAB_CORE_STUDY_PROBES_H
#define KNNLAB_CORE_STUDY_PROBES_H

#include "knnlab/core/study/experiment.h"

enum { MOST_GIVEAWAYS = 3 };

typedef struct {
    size_t giveaways[MOST_GIVEAWAYS], giveaway_count; // features
    size_t unnamed_id;   // a feature whose values are groups of near copies, or NO_COLUMN
    bool order_flatters; // unshuffled folds score far lower
} ProbeResults;

// Of the experiment, only the problem, the groups, the order and the progress count. The table
// keeps the answer.
bool probes_run(const Experiment *experiment, ProbeResults *results, Error *error);

#endif
