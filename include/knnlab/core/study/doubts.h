// Reasons to doubt a score that only the user can settle. The checks run on a sample, once for each
// table and choice of columns. Their thresholds are in knnlab-method(7).
#ifndef KNNLAB_CORE_STUDY_DOUBTS_H
#define KNNLAB_CORE_STUDY_DOUBTS_H

#include "knnlab/core/study/experiment.h"

typedef enum { DOUBT_GIVEAWAY, DOUBT_ORDER, DOUBT_TWINS, DOUBT_KINDS } DoubtKind;

typedef struct {
    DoubtKind kind;
    Columns columns;   // the giveaways, or the one that marks rows as near twins
    double twin_share; // of the test rows, for exact twins
    Settings settings; // of the evaluation that is free of this doubt
    double score;      // of that evaluation
    bool is_sampled;   // the table is large, so those settings take only part of it
} Doubt;

typedef struct {
    const char *group; // "copies" or the column's name; NULL if no rows are kept together
    Doubt items[DOUBT_KINDS];
    size_t count;
} Doubts;

// "giveaway", "order" or "twins".
const char *doubt_name(DoubtKind kind);

// `score` is what these settings gave. A doubt whose own score is no worse is left out, and NaN
// keeps them all.
bool doubts_find(const Settings *settings, const Table *table, double score, Progress *progress,
                 Doubts *doubts, Arena *arena, Error *error);

#endif
