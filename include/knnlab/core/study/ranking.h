// The entries of a sweep on the same splits, each tested against the best.
#ifndef KNNLAB_CORE_STUDY_RANKING_H
#define KNNLAB_CORE_STUDY_RANKING_H

#include "knnlab/core/evaluate/comparison.h"
#include "knnlab/core/study/best.h"

enum { RANKING_MOST_ENTRIES = 200 };

// How one entry stands against the best.
typedef struct {
    const Entry *entry;
    double p_value, p_adjusted; // NaN for the best itself, or without a test
    bool is_worse;              // by more than chance
    bool predicts_the_same;     // on every test row; false for the best itself, and over repeats
    double common_neighbors; // if measured: the fraction of its neighbors that the best also picks
} Standing;

typedef struct {
    Standing *standings; // the best first
    size_t count;
    TestKind test;
    size_t worse_count;
    bool top_is_shared;        // the second has the best score too
    bool has_common_neighbors; // not measured where all entries share one search
} Ranking;

// The sweep must be built, vary the method alone with no default k, and have at most
// RANKING_MOST_ENTRIES entries.
bool ranking_run(Sweep *sweep, Ranking *ranking, Arena *arena, Error *error);

#endif
