// Which rows train and which are tested. It depends on the data and the seed alone.
#ifndef KNNLAB_CORE_EVALUATE_SPLIT_H
#define KNNLAB_CORE_EVALUATE_SPLIT_H

#include "knnlab/base/progress.h"
#include "knnlab/core/prepare/problem.h"

typedef enum { SPLIT_HOLDOUT, SPLIT_CV, SPLIT_LOO, SPLIT_FILE, SPLIT_TRAIN } SplitKind;
typedef enum {
    SAMPLE_STRATIFIED,
    SAMPLE_RANDOM,
    SAMPLE_BALANCED,
    SAMPLE_ORDERED,
    SAMPLE_BLOCKS,
    SAMPLE_AUTO, // not typed: it follows from the data
} Sampling;

static inline bool sampling_shuffles(Sampling sample)
{
    return sample != SAMPLE_ORDERED && sample != SAMPLE_BLOCKS;
}

// The values of `group` that are no column.
#define GROUP_AUTO SIZE_MAX
#define GROUP_NONE (SIZE_MAX - 1)
#define GROUP_COPIES (SIZE_MAX - 2)

// The data before its rows were edited.
typedef struct {
    Problem problem;
    const uint32_t *groups;
} SplitOrigin;

enum { DEFAULT_TEST_PERCENT = 30 };

typedef struct SplitPlan {
    SplitKind kind;
    Size test_size, train_size;
    RowRange test_rows;
    Sampling sample;
    size_t folds, repeats, seed;
    size_t group;

    // The rest follows from the data, and is filled in by dependence_plan.
    const uint32_t *groups;    // as in Split
    const char *group_name;    // the column's, or "copies"
    bool runs_backward;        // the latest rows come first
    const SplitOrigin *origin; // its rows keep their sides; or NULL

    Progress *progress; // only asked whether to stop; may be NULL
} SplitPlan;

// One repeat of a plan. Leave-one-out is a single fold in which no row may see its group.
typedef struct {
    SplitKind kind;
    Rows pool;   // the rows that train in some fold, in file order
    Rows tested; // fold after fold, each in file order
    size_t folds;
    const size_t *fold_starts; // folds + 1 places in `tested`
    // For each row of the table, the first row of its group; NULL if each row stands alone.
    const uint32_t *groups;
    const char *group_name; // NULL without groups
    size_t largest_group;   // under leave-one-out with groups
    Sampling sample;
    bool is_ordered; // test rows are predicted from earlier rows alone
    // In ordered folds, for each row of the pool, the first fold that it trains for; else NULL.
    const uint32_t *first_folds;
} Split;

// Rows of one group are not independent. The answer is below the table's rows plus its test rows.
static inline size_t split_group_of(const Split *split, size_t row)
{
    return split->groups ? split->groups[row] : row;
}

// Whether `sample` chooses its rows, and whether chance has a part in that.
bool split_is_drawn(const SplitPlan *plan);
bool split_is_random(const SplitPlan *plan);
// A split that the user spelled out does not.
bool split_keeps_groups(const SplitPlan *plan);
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
