// Predictions beside the truth.
#ifndef KNNLAB_CORE_EVALUATE_ANSWERS_H
#define KNNLAB_CORE_EVALUATE_ANSWERS_H

#include "knnlab/base/progress.h"

typedef struct {
    size_t count;
    size_t classes; // 0 in regression
    const double *truth, *predictions;
    const double *shares; // of the vote, count x classes; or NULL
    bool has_positive;    // whether one class is the one to find,
    size_t positive;      // and which
    Progress *progress;   // or NULL. Once it is cancelled, a score may be any number.
} Answers;

// For a slow loop over the rows: whether this one exists, and the work is not cancelled.
static inline bool answers_go_on(Answers answers, size_t row)
{
    return row < answers.count && !progress_is_cancelled(answers.progress);
}

Answers answers_slice(Answers answers, size_t start, size_t end);
size_t answers_wrong(Answers answers);
// One class's share of the vote for one row, rounded so that equal shares compare equal.
double answers_share(Answers answers, size_t row, size_t label);

typedef struct {
    size_t actual, predicted, right;
} ClassCounts;

// Fills one entry for each class.
void answers_count(Answers answers, ClassCounts *counts);

#endif
