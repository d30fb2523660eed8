#include "knnlab/core/study/nested.h"

#include "knnlab/core/study/experiment.h"

#include <sys/param.h>

bool nested_split(const Experiment *experiment, NestedSplit *nested, Arena *arena, Error *error)
{
    *nested = (NestedSplit){.outer = *experiment, .inner = *experiment};
    SplitPlan *outer = &nested->outer.plan;
    outer->repeats = 1;
    if (outer->kind != SPLIT_FILE)
        outer->kind = SPLIT_HOLDOUT;
    Split split;
    if (!split_draw(&split, experiment->problem, outer, 0, arena, error))
        return false;
    if (split.pool.count < 2)
        return FAIL(error, "one training row is too few to cross-validate on");
    nested->test_rows = split.tested.count;

    Problem *training = ARENA_NEW(arena, Problem, 1);
    *training = *experiment->problem;
    training->rows = split.pool;
    training->file_rows.count = 0;
    nested->inner.problem = training;
    nested->inner.plan.kind = SPLIT_CV;
    nested->inner.plan.folds = MIN(experiment->plan.folds, split.pool.count);
    nested->inner.plan.origin = NULL;
    Evaluation inner;
    if (!experiment_split(&nested->inner, &inner, arena, error))
        return false;
    nested->inner.plan.folds = inner.split.folds; // there may be fewer groups than folds
    nested->inner_training_rows = inner.train_rows;
    return true;
}

bool nested_test(const NestedSplit *nested, const Method *chosen, Evaluation *evaluation,
                 Arena *arena, Error *error)
{
    progress_stage(nested->outer.progress, 0, 0);
    return evaluate(&nested->outer, chosen, 1, evaluation, arena, error);
}
