// Which rows train and which are tested. It depends on the data and the seed alone.
#ifndef KNNLAB_CORE_EVALUATE_SPLIT_H
#define KNNLAB_CORE_EVALUATE_SPLIT_H

#include "knnlab/core/prepare/problem.h"

typedef enum { SPLIT_HOLDOUT, SPLIT_CV, SPLIT_LOO, SPLIT_FILE, SPLIT_TRAIN } SplitKind;
typedef enum { SAMPLE_STRATIFIED, SAMPLE_RANDOM, SAMPLE_BALANCED } Sampling;

enum { DEFAULT_TEST_PERCENT = 30 };

typedef struct SplitPlan {
    SplitKind kind;
    Size test_size, train_size;
    RowRange test_rows;
    Sampling sample;
    size_t folds, repeats, seed;
} SplitPlan;

// One repeat of a plan. Leave-one-out is a single fold in which each row must not see itself.
typedef struct {
    SplitKind kind;
    Rows pool;   // the rows that train in some fold, in file order
    Rows tested; // fold after fold, each in file order
    size_t folds;
    const size_t *fold_starts; // folds + 1 places in `tested`
    // For each row of the table, the first row of its group; NULL if each row stands alone.
    const uint32_t *groups;
} Split;

// Rows of one group are not independent. The answer is below the table's rows plus its test rows.
static inline size_t split_group_of(const Split *split, size_t row)
{
    return split->groups ? split->groups[row] : row;
}

bool split_is_random(const SplitPlan *plan);
// Repeating a split that has no chance in it would only repeat its answer.
size_t split_repeats(const SplitPlan *plan);
bool split_draw(Split *split, const Problem *problem, const SplitPlan *plan, size_t repeat,
                Arena *arena, Error *error);

Rows split_tested(const Split *split, size_t fold);
// The rows that train for the test row at `place`.
bool split_training(const Split *split, size_t place, Rows *training, Arena *arena, Error *error);
bool split_all_but(Rows rows, size_t place, Rows *others, Arena *arena, Error *error);
// The fewest rows that any prediction is made from.
size_t split_fewest_training(const Split *split);

#endif
