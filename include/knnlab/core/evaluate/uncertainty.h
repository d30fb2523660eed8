// How far a score could move with other rows from the same source. `evaluate` gathers this when the
// experiment asks, and intervals and comparisons are made from it. knnlab-method(7) has the method.
#ifndef KNNLAB_CORE_EVALUATE_UNCERTAINTY_H
#define KNNLAB_CORE_EVALUATE_UNCERTAINTY_H

#include "knnlab/core/evaluate/score.h"
#include "knnlab/core/evaluate/significance.h"
#include "knnlab/core/evaluate/split.h"

// A unit is what counts as one independent case: a tested row, a group, or a run of ordered rows.
// Each has a slot for its sums. On large data several share one, which keeps their variance.
typedef struct {
    size_t count;
    size_t rows; // that were ever tested
    size_t slots;
    double *weights; // for each slot, its fraction of all predictions
    size_t repeats;
    double overlap; // from 0 to 1: how far the tested rows also train for each other
    // The rows of one repeat that are taken to err together, where too few err to show it: all of
    // a group, and some of a run.
    double rows_as_one;
    size_t classes, first_tested;
    ClassCounts *class_sizes; // among the `first_tested` rows of the first repeat, all as right
} Units;

// Of one score of one method.
typedef struct {
    double *influences; // for each slot; NULL if the score was not followed
    // Where holding rows out can bias the score, it would otherwise be near one of these. They are
    // NaN where they do not apply.
    double chance; // if the predictions were unrelated to the truth
    double alike;  // if many equal rows all got one prediction
    double pooled; // if the folds were scored together
} Uncertainty;

// By how much the overlap multiplies a variance.
double uncertainty_inflation(const Units *units);
// How far a perfect score falls if one unit of the smallest class is wrong. For a bounded score.
double uncertainty_one_mistake(const Units *units, Score score);
// The score, and as far as its bias may reach.
Interval uncertainty_bias_range(const Uncertainty *uncertainty, Score score, double value);
// The 95% interval. NaN for an undefined score, or too few units.
Interval uncertainty_interval(const Units *units, const Uncertainty *uncertainty, Score score,
                              double value);

#endif
