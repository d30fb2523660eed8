#include "nested.h"

#include "commands/common/notes.h"
#include "commands/common/values.h"

#include <sys/param.h>

bool nested_prepare(Call *call, const Experiment *experiment, Nested *nested)
{
    *nested =
        (Nested){.outer = *experiment, .inner = *experiment, .training = *experiment->problem};
    SplitPlan *outer = &nested->outer.plan, *inner = &nested->inner.plan;
    outer->repeats = 1;
    if (outer->kind != SPLIT_FILE)
        outer->kind = SPLIT_HOLDOUT;
    Split split;
    if (!split_draw(&split, experiment->problem, outer, 0, call->arena, call->error))
        return false;
    nested->test_rows = split.tested.count;
    nested->training.rows = split.pool;
    nested->training.file_rows.count = 0;
    if (split.pool.count < 2)
        return FAIL(call->error, "one training row is too few to cross-validate on");

    nested->inner.problem = &nested->training;
    inner->kind = SPLIT_CV;
    inner->folds = MIN(inner->folds, split.pool.count);
    if (!split_draw(&split, &nested->training, inner, 0, call->arena, call->error))
        return false;
    nested->inner_rows = split_fewest_training(&split);
    return true;
}

const char *nested_split_text(const Nested *nested, Arena *arena)
{
    const SplitPlan *inner = &nested->inner.plan;
    return arena_format(arena, "%zu-fold cv%s on %zu train, %zu test, seed %zu", inner->folds,
                        inner->repeats > 1 ? arena_format(arena, " x %zu", inner->repeats) : "",
                        nested->training.rows.count, nested->test_rows, inner->seed);
}

bool nested_conclude(Call *call, const Nested *nested, const Settings *chosen, double inner_score)
{
    Arena *arena = call->arena;
    Evaluation evaluation;
    progress_stage(call->host->progress, 0, 0);
    if (!evaluate(&nested->outer, &chosen->method, 1, &evaluation, arena, call->error))
        return false;
    Score score = nested->outer.score;
    const Outcome *outcome = evaluation.outcomes;
    size_t tested = evaluation.split.tested.count;
    json_t *fields = call->result->fields;
    field_count(fields, "train_rows", evaluation.train_rows);
    field_count(fields, "test_rows", tested);
    field_number(fields, "cv_score", inner_score);
    score_fields(fields, outcome, nested->training.task, score);

    const char *interval =
        score == SCORE_ACCURACY ? accuracy_interval(call, outcome->scores[score], tested) : "";
    result_text(call->result, TONE_GOOD, "on the %zu unseen test rows: %s %s%s", tested,
                score_info(score)->title, score_text(score, outcome->scores[score], arena),
                interval);
    notes_on_evaluation(call, chosen, &evaluation, outcome);
    return true;
}
