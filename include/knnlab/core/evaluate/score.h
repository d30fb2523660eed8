// How good predictions are. A score that is not defined is NaN.
#ifndef KNNLAB_CORE_EVALUATE_SCORE_H
#define KNNLAB_CORE_EVALUATE_SCORE_H

#include "knnlab/data/table/table.h"

typedef enum {
    SCORE_ACCURACY,
    SCORE_BALANCED,
    SCORE_F1,
    SCORE_KAPPA,
    SCORE_AUC,
    SCORE_RMSE,
    SCORE_MAE,
    SCORE_R2,
    SCORE_COUNT,
} Score;

typedef struct {
    const char *name, *title;
    Task task;
    bool percent; // reads as a percentage
    bool lower_is_better;
} ScoreInfo;

const ScoreInfo *score_info(Score score);
const char *score_text(Score score, double number, Arena *arena); // for people
// Better by more than rounding. Anything is better than NaN.
bool score_better(Score score, double a, double b);

// Predictions beside the truth.
typedef struct {
    size_t count;
    size_t classes; // 0 in regression
    const double *truth, *predictions;
    const double *shares; // count x classes, for the AUC; or NULL
} Answers;

Answers answers_slice(Answers answers, size_t start, size_t end);
size_t answers_wrong(Answers answers);
// One class's share of the vote for one row, rounded so that equal shares compare equal.
double answers_share(Answers answers, size_t row, size_t label);
// Fills in every score; those of the other task, and the AUC without shares, are NaN.
void score_answers(Answers answers, double scores[SCORE_COUNT]);

typedef struct {
    size_t actual, predicted, right;
} ClassCounts;

void answers_count(Answers answers, ClassCounts *counts);
void score_counts(const ClassCounts *counts, size_t classes, double scores[SCORE_COUNT]);

#endif
