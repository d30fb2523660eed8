// Which entries of a sweep scored best. Among equal scores the smaller k wins, and then the earlier
// entry. The sweep must have run.
#ifndef KNNLAB_CORE_STUDY_BEST_H
#define KNNLAB_CORE_STUDY_BEST_H

#include "knnlab/core/evaluate/comparison.h"
#include "knnlab/core/study/sweep.h"

double entry_score(const Entry *entry);

// NULL among entries that were tested on different rows, and a training score is never best. Of
// several scores, the first decides.
const Entry *best_entry(const Sweep *sweep);

// The best entry, and how the others on its rows stand against it.
typedef struct {
    const Entry *best; // or NULL, and then nothing is compared
    Comparison comparison;
} Standings;

bool best_compare(const Sweep *sweep, Standings *standings, Arena *arena, Error *error);
// NULL for an entry that was not compared.
const Difference *standings_difference(const Standings *standings, const Entry *entry);
bool standings_is_worse(const Standings *standings, const Entry *entry);

// All entries, from the best down. They must have the same score.
const Entry **best_first(const Sweep *sweep, Arena *arena);
// The one-standard-error rule. A larger k is a smoother model, and so the safer choice: this is the
// largest along the list of k whose score is within one standard error of `best`.
const Entry *best_within_one_error(const Sweep *sweep, const SettingList *list, const Entry *best);
// Along a list such as the seeds, no value is best: what counts is the mean of a series.
double series_mean_score(const Sweep *sweep, const SettingList *list, size_t series);

#endif
