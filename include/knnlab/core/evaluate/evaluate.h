// The core evaluation: split, prepare, search, vote and score, for many methods at once.
#ifndef KNNLAB_CORE_EVALUATE_EVALUATE_H
#define KNNLAB_CORE_EVALUATE_EVALUATE_H

#include "knnlab/core/evaluate/kept_rows.h"
#include "knnlab/core/evaluate/score.h"
#include "knnlab/core/evaluate/settings.h"
#include "knnlab/core/evaluate/uncertainty.h"
#include "knnlab/core/model/model.h"

typedef enum { INTERVALS_NONE, INTERVALS_OF_CHOSEN_SCORE, INTERVALS_OF_ALL_SCORES } Intervals;

// Answers the split's test rows in place of the experiment's one method.
typedef struct {
    bool (*run)(void *context, const Split *split, Batch *answers, KeptRows *kept, Error *error);
    void *context;
} Predictor;

typedef struct {
    const Problem *problem;
    SplitPlan plan;
    const Predictor *predictor; // or NULL
    Score score; // the one kept for each fold; the AUC is computed only when it is this
    // If not 0, the methods are all alike, and each is tested with one feature shuffled among the
    // test rows: the first so many with the first feature, each by another shuffle, and so on.
    size_t shuffle_rounds;
    Intervals intervals; // which scores can have one, and can be compared
    bool keep_answers;
    bool keep_shares;
    bool keep_winning_shares; // for one method and one repeat, of classes
    bool keep_confusion;
    bool keep_neighbors; // of a sample of the first repeat's test rows
    Progress *progress;
} Experiment;

// What one method achieved. Counts are summed over the repeats.
typedef struct {
    double scores[SCORE_COUNT];
    size_t errors;
    size_t tied_votes;   // predictions that the tie-break decided
    size_t empty_radius; // predictions with no row in the radius
    KeptRows kept;       // by class only where a step resamples
    bool *is_predicted;  // for each class: whether it ever was
    double *fold_scores; // for each fold of each repeat
    Answers answers;     // if kept: the first repeat's, in the order of split.tested
    size_t *confusion;   // if kept: at [actual * classes + predicted]
    double *storage;     // what `answers` points into

    const NeighborSample *neighbors; // if kept

    // If the experiment has intervals.
    Uncertainty **uncertainties; // for each score; NULL for one that has no interval
    uint64_t fingerprint;        // equal for equal answers in every repeat
} Outcome;

static inline void outcome_count_decision(Outcome *outcome, Decision decision)
{
    outcome->empty_radius += decision == DECIDED_BY_BASELINE;
    outcome->tied_votes += decision != DECIDED_BY_BASELINE && decision != DECIDED_BY_VOTE;
}

typedef struct {
    const Problem *problem;
    bool *is_tested;   // for each class: whether a test row ever had it
    Split split;       // the first repeat
    size_t train_rows; // in the fold with the fewest
    size_t repeats;
    size_t fold_count;    // over all repeats
    size_t scored;        // predictions, over all repeats
    size_t distinct_rows; // that were ever tested
    Outcome *outcomes;    // one for each method
    size_t outcome_count;
    Units units;            // if the experiment has intervals
    Outcome baseline;       // of always guessing the training majority or mean
    double baseline_guess;  // that guess, in the first fold
    const char *route;      // of the search
    double *winning_shares; // if kept: the predicted class's, in the order of split.tested
} Evaluation;

// All methods see the same splits.
bool evaluate(const Experiment *experiment, const Method *methods, size_t method_count,
              Evaluation *evaluation, Arena *arena, Error *error);

// The 95% interval, for a score that the experiment gave one. NaN if there are too few rows.
Interval evaluation_interval(const Evaluation *evaluation, const Outcome *outcome, Score score);
// Whether holding rows out has made that score worse by more than chance, as where tied rows vote.
bool evaluation_is_far_too_low(const Evaluation *evaluation, const Outcome *outcome, Score score);
// The standard error of the experiment's score, from its spread over the folds; NaN for one fold.
double evaluation_standard_error(const Evaluation *evaluation, const Outcome *outcome);

// The model behind the test row at `place` of the evaluation's first repeat.
bool evaluation_model(const Experiment *experiment, const Split *split, const Method *method,
                      size_t place, Model *model, Arena *arena, Error *error);

#endif
