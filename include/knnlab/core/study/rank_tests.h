// Tests on the scores of several entries over several data sets, as Demsar (2006) describes them.
#ifndef KNNLAB_CORE_STUDY_RANK_TESTS_H
#define KNNLAB_CORE_STUDY_RANK_TESTS_H

#include "knnlab/base/arena.h"
#include "knnlab/base/progress.h"

enum { WILCOXON_EXACT_LIMIT = 50 };

typedef struct {
    size_t wins, ties, losses;
    double balance; // the sum of the signed ranks: above 0 if the wins outweigh the losses
    double p_value; // two-sided
} SignedRanks;

// Wilcoxon's signed-rank test. Zeros are left out, and equal sizes share their mean rank. p is
// exact, ties included, up to WILCOXON_EXACT_LIMIT differences; above that it is from the normal
// curve.
SignedRanks rank_test_wilcoxon(const double *differences, size_t count);

typedef struct {
    size_t sets, entries;
    const double *scores;    // at [set * entries + entry]: finite, and higher is better
    const bool *is_relative; // for each set: a gap counts as a share of its two scores; or NULL
} ScoreTable;

typedef struct {
    size_t entry; // in the table
    double mean_rank;
    SignedRanks against_best; // its own wins and losses
    double p_adjusted;        // against the best; NaN for the best itself
    size_t last_undecided;    // the place after which all are worse than this one
} RankedEntry;

typedef struct {
    RankedEntry *places; // by mean rank, the best first; among equals the earlier entry
    size_t count;
    double friedman_statistic, friedman_p; // NaN for fewer than three entries, or if all tie
    size_t pairs;                          // that the adjustment allows for
    size_t sets_needed;                    // with fewer, no entry can be found worse than another
} RankTests;

// Needs a set and two entries. The best is known only after looking, so Holm's method adjusts for
// all pairs. A pair is separated only if Friedman's test and every pair around it in the order are
// too, so that the entries that are not separated always stand together.
bool rank_tests_run(const ScoreTable *table, Progress *progress, RankTests *tests, Arena *arena,
                    Error *error);
// Whether the entry at this place is worse than the best by more than chance.
bool rank_tests_is_worse(const RankTests *tests, size_t place);
bool rank_tests_friedman_rejects(const RankTests *tests);

#endif
