#include "knnlab/core/study/learning_curve.h"

enum { DEFAULT_REPEATS = 10, MOST_ROWS_TO_REPEAT = 5000 };

static const size_t percents[] = {2, 5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 100};

static bool can_vary_size(const SplitPlan *plan)
{
    return plan->kind == SPLIT_FILE || (plan->kind == SPLIT_HOLDOUT && !plan->test_rows.first);
}

// Fixes the size of the test set, and finds how many training rows can be had beside it.
static bool plan_splits(Experiment *experiment, size_t *most, Arena *arena, Error *error)
{
    SplitPlan *plan = &experiment->plan;
    if (!can_vary_size(plan)) {
        plan->kind = SPLIT_HOLDOUT;
        plan->test_rows = (RowRange){0};
    }
    if (plan->repeats == 1 && experiment->problem->rows.count <= MOST_ROWS_TO_REPEAT)
        plan->repeats = DEFAULT_REPEATS;
    Evaluation whole;
    if (!experiment_split(experiment, &whole, arena, error))
        return false;
    plan->test_size = (Size){(double)whole.split.tested.count, false};
    *most = whole.train_rows;
    return true;
}

bool learning_curve_run(const Experiment *experiment, const Method *method, LearningCurve *curve,
                        Arena *arena, Error *error)
{
    *curve = (LearningCurve){.points = ARENA_NEW(arena, LearningPoint, COUNT_OF(percents)),
                             .split_replaced = !can_vary_size(&experiment->plan)};
    Experiment sized = *experiment;
    size_t most;
    if (!plan_splits(&sized, &most, arena, error))
        return false;
    // A balanced sample rounds down, by less than one row for each class.
    size_t least =
        (vote_by_radius(&method->vote) ? 1 : method->vote.k) + experiment->problem->labels.count;
    Evaluation *evaluation = &curve->last;
    for (size_t step = 0; step < COUNT_OF(percents); step++) {
        size_t size = most * percents[step] / 100;
        if (size < least && size < most)
            continue;
        if (curve->count > 0 && size <= evaluation->train_rows)
            continue;
        sized.plan.train_size = (Size){(double)size, false};
        progress_stage(sized.progress, step, COUNT_OF(percents));
        if (!evaluate(&sized, method, 1, evaluation, arena, error))
            return false;
        curve->points[curve->count++] = (LearningPoint){
            .train_rows = evaluation->train_rows,
            .score = evaluation->outcomes->scores[sized.score],
            .standard_error = evaluation_standard_error(evaluation, evaluation->outcomes),
            .error_bar = experiment_error_bar(&sized, evaluation, evaluation->outcomes)};
    }
    curve->plan = sized.plan;
    return true;
}
