// Predictions beside the truth.
#ifndef KNNLAB_CORE_EVALUATE_ANSWERS_H
#define KNNLAB_CORE_EVALUATE_ANSWERS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count;
    size_t classes; // 0 in regression
    const double *truth, *predictions;
    const double *shares; // of the vote, count x classes; or NULL
    bool has_positive;    // whether one class is the one to find,
    size_t positive;      // and which
} Answers;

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
