#include "knnlab/core/study/nested.h"

#include "core/evaluate/folds.h"
#include "knnlab/core/study/experiment.h"

#include <sys/param.h>

// Cross-validation on these rows alone. Its plan keeps the groups of the experiment's.
static bool make_inner(const Experiment *experiment, Rows rows, Experiment *inner, Arena *arena,
                       Error *error)
{
    if (rows.count < 2)
        return FAIL(error, "one training row is too few to cross-validate on");
    Problem *training = ARENA_NEW(arena, Problem, 1);
    *training = *experiment->problem;
    training->rows = rows;
    training->file_rows.count = 0;
    *inner = *experiment;
    inner->problem = training;
    inner->plan.kind = SPLIT_CV;
    inner->plan.folds = MIN(experiment->plan.folds, rows.count);
    if (rows.count < experiment->problem->rows.count)
        inner->plan.origin = NULL;
    Evaluation drawn;
    if (!experiment_split(inner, &drawn, arena, error))
        return false;
    inner->plan.folds = drawn.split.folds; // there may be fewer groups than folds
    return true;
}

bool nested_split(const Experiment *experiment, NestedSplit *nested, Arena *arena, Error *error)
{
    SplitKind kind = experiment->plan.kind;
    *nested = (NestedSplit){.outer = *experiment,
                            .has_outer_folds = kind == SPLIT_CV || kind == SPLIT_LOO,
                            .replaces_leave_one_out = kind == SPLIT_LOO};
    SplitPlan *outer = &nested->outer.plan;
    outer->repeats = 1;
    if (kind == SPLIT_LOO)
        outer->folds = MIN(outer->folds, experiment->problem->rows.count);
    if (kind != SPLIT_FILE)
        outer->kind = nested->has_outer_folds ? SPLIT_CV : SPLIT_HOLDOUT;
    Split split;
    if (!split_draw(&split, experiment->problem, outer, 0, arena, error))
        return false;
    Rows seen = nested->has_outer_folds ? experiment->problem->rows : split.pool;
    return make_inner(experiment, seen, &nested->inner, arena, error);
}

typedef struct {
    const NestedSplit *nested;
    NestedChooser *choose;
    void *context;
    Split drawn; // before `missing drop` takes test rows out
} OuterFolds;

// `fold` is a holdout, and `answers` begin at its first test row.
static bool choose_and_predict(const OuterFolds *folds, const Split *fold, Batch answers,
                               KeptRows *kept, Arena *arena, Error *error)
{
    Experiment inner, outer = folds->nested->outer;
    NestedChoice choice;
    if (!make_inner(&folds->nested->inner, fold->pool, &inner, arena, error))
        return false;
    inner.intervals = INTERVALS_NONE;
    if (!folds->choose(folds->context, &inner, &choice, arena, error))
        return false;
    Problem narrowed = *outer.problem;
    narrowed.features = choice.features;
    outer.problem = &narrowed;
    answers.rules = &choice.method.vote;
    progress_stage(outer.progress, 1, 1);
    return folds_predict(&outer, fold, &choice.method, &answers, kept, NULL, error);
}

static bool predict_folds(void *context, const Split *split, Batch *answers, KeptRows *kept,
                          Error *error)
{
    const OuterFolds *folds = context;
    const Experiment *outer = &folds->nested->outer;
    for (size_t i = 0; i < split->folds; i++) {
        Rows tested = split_tested(split, i);
        if (tested.count == 0)
            continue;
        size_t starts[] = {0, tested.count}, first = split->fold_starts[i];
        Split fold = {.kind = SPLIT_HOLDOUT, .tested = tested, .folds = 1, .fold_starts = starts};
        Batch part = *answers;
        part.predictions += first;
        part.decisions += first;
        if (part.shares)
            part.shares += first * outer->problem->labels.count;
        progress_part(outer->progress, i, split->folds);
        Arena arena = {0};
        bool ok =
            split_training(&folds->drawn, folds->drawn.fold_starts[i], &fold.pool, &arena, error) &&
            choose_and_predict(folds, &fold, part, kept, &arena, error);
        arena_free(&arena);
        if (!ok && !error->cancelled)
            error_prefix(error, "in outer fold %zu: ", i + 1);
        if (!ok)
            return false;
    }
    progress_reset(outer->progress);
    return true;
}

bool nested_test(const NestedSplit *nested, const NestedChoice *chosen, NestedChooser *choose,
                 void *context, Evaluation *evaluation, Arena *arena, Error *error)
{
    Problem *problem = ARENA_NEW(arena, Problem, 1);
    *problem = *nested->outer.problem;
    Experiment outer = nested->outer;
    outer.problem = problem;
    progress_stage(outer.progress, 0, 0);
    if (!nested->has_outer_folds) {
        problem->features = chosen->features;
        return evaluate(&outer, &chosen->method, 1, evaluation, arena, error);
    }
    OuterFolds folds = {.nested = nested, .choose = choose, .context = context};
    if (!split_draw(&folds.drawn, problem, &outer.plan, 0, arena, error))
        return false;
    outer.predictor = &(Predictor){predict_folds, &folds};
    Method method = chosen->method; // it only says which rows are tested
    if (nested->may_drop_rows)
        method.missing = MISSING_DROP;
    return evaluate(&outer, &method, 1, evaluation, arena, error);
}
