// Choosing by cross-validation inside the training rows, so that the test rows stay unseen.
#ifndef KNNLAB_CORE_STUDY_NESTED_H
#define KNNLAB_CORE_STUDY_NESTED_H

#include "knnlab/core/evaluate/evaluate.h"

// Under `cv` this is nested cross-validation: the choice that is kept is made on all rows, and the
// score comes from making the choice again for each outer fold. Leave-one-out would make it again
// for every row, so folds take its place. Any other split gives one test set.
typedef struct {
    Experiment outer; // folds, a test file or a holdout; never repeated
    Experiment inner; // cross-validation on the rows that the kept choice may see
    bool has_outer_folds, replaces_leave_one_out;
    bool may_drop_rows; // set by the caller: some fold may choose `missing drop`
} NestedSplit;

typedef struct {
    Method method;
    Columns features;
} NestedChoice;

// Makes the choice by `inner` alone. What the choice points to must last as long as the arena.
typedef bool NestedChooser(void *context, const Experiment *inner, NestedChoice *choice,
                           Arena *arena, Error *error);

bool nested_split(const Experiment *experiment, NestedSplit *nested, Arena *arena, Error *error);
// Scores the choice on the outer test rows, or under outer folds has `choose` make one for each.
// Call it once, when the choice is final.
bool nested_test(const NestedSplit *nested, const NestedChoice *chosen, NestedChooser *choose,
                 void *context, Evaluation *evaluation, Arena *arena, Error *error);

#endif
