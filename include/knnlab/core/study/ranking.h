// The entries of a sweep on the same splits, each tested against the best.
#ifndef KNNLAB_CORE_STUDY_RANKING_H
#define KNNLAB_CORE_STUDY_RANKING_H

#include "knnlab/core/study/best.h"

enum { RANKING_MOST_ENTRIES = 200 };

typedef struct {
    const Entry **order; // all entries, the best first
    Standings standings; // with no best among training scores
    bool top_is_shared;  // the second has the best score too
    // For each entry of the sweep, the fraction of its neighbors that the first in the order also
    // picks. NULL where all entries share one search.
    double *common_neighbors;
} Ranking;

// The sweep must be built, vary the method alone with no default k, and have at most
// RANKING_MOST_ENTRIES entries.
bool ranking_run(Sweep *sweep, Ranking *ranking, Arena *arena, Error *error);

#endif
