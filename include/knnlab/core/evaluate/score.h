// How good predictions are. A score that is not defined is NaN.
#ifndef KNNLAB_CORE_EVALUATE_SCORE_H
#define KNNLAB_CORE_EVALUATE_SCORE_H

#include "knnlab/core/evaluate/answers.h"
#include "knnlab/data/table/table.h"

// A place in the table of scores. Results list the scores in this order.
typedef enum {
    SCORE_ACCURACY,
    SCORE_BALANCED,
    SCORE_F1,
    SCORE_KAPPA,
    SCORE_AUC,
    SCORE_ERROR,
    SCORE_MCC,
    SCORE_AP,
    SCORE_RMSE,
    SCORE_MAE,
    SCORE_R2,
    SCORE_COUNT,
} Score;

typedef struct {
    const char *name; // as it is typed
    const char *key;  // in JSON, where that is not the name: see score_key
    const char *title;
    double least; // that it can be; the most is 1, unless it is in the target's units
    Task task;
    bool lower_is_better;
    bool percent;         // reads as a percentage
    bool in_target_units; // and so has no upper bound
    bool is_proportion;   // of the test rows, so Wilson's interval and McNemar's test apply
    bool on_request;      // a result holds it only when it is the chosen score
    // It reads Answers.shares. Those of two models do not compare, so it is the mean over the
    // folds, and it is computed only when it is the chosen score.
    bool needs_shares;

    // Exactly one of these two computes it.
    double (*from_counts)(const ClassCounts *counts, size_t classes);
    double (*from_answers)(Answers answers);
    // A shortcut for `from_answers`: fills in how much each row adds to the score (influence.h).
    // Without it, an interval takes time with the square of the rows.
    void (*influences)(Answers answers, double *influences);
} ScoreInfo;

const ScoreInfo *score_info(Score score);
const char *score_key(Score score); // in JSON and CSV
// The score of a task when none is chosen.
Score score_default(Task task);
// Whether an evaluation of this task computes `score` when `chosen` is the experiment's.
bool score_is_computed(Score score, Task task, Score chosen);
const char *score_text(Score score, double number, Arena *arena); // for people
bool score_is_bounded(Score score);                               // on both sides
// Better by more than rounding. Anything is better than NaN.
bool score_better(Score score, double a, double b);

// NaN for a score of the other task, and for one that needs shares where there are none.
double score_of(Score score, Answers answers);
// The same for every score.
void score_answers(Answers answers, double scores[SCORE_COUNT]);

#endif
