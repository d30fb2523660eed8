#include "nested_report.h"

#include "commands/common/doubt_report.h"
#include "commands/common/heading.h"
#include "commands/common/notes.h"
#include "commands/common/values.h"

const char *nested_split_text(const NestedSplit *nested, const Evaluation *test, Arena *arena)
{
    const SplitPlan *inner = &nested->inner.plan;
    Split drawn = {
        .sample = inner->sample, .groups = inner->groups, .group_name = inner->group_name};
    const char *seed = split_is_random(inner) ? arena_format(arena, ", seed %zu", inner->seed) : "";
    if (nested->has_outer_folds)
        return arena_format(
            arena, "nested %zu-fold cv%s on %zu rows%s%s", inner->folds,
            split_repeats(inner) > 1 ? arena_format(arena, " (inner x %zu)", inner->repeats) : "",
            nested->inner.problem->rows.count, heading_sampling_text(&drawn, true, arena), seed);
    return arena_format(arena, "%zu-fold cv%s on %zu train, %zu test%s%s", inner->folds,
                        split_repeats(inner) > 1 ? arena_format(arena, " x %zu", inner->repeats)
                                                 : "",
                        nested->inner.problem->rows.count, test->split.tested.count,
                        heading_sampling_text(&drawn, true, arena), seed);
}

bool nested_show_test(Call *call, const NestedSplit *nested, const Settings *chosen,
                      double cv_score, const Evaluation *test)
{
    Score score = nested->outer.score;
    const Outcome *outcome = test->outcomes;
    size_t tested = test->split.tested.count; // `missing drop` may have left some out
    Facts *facts = facts_new(call->result->fields, call->arena);
    fact_count(facts, "train_rows", test->train_rows);
    fact_count(facts, "test_rows", tested);
    fact_number(facts, "cv_score", cv_score);
    score_facts(facts, outcome, nested->outer.problem->task, score);

    fact_interval(facts, "interval", evaluation_interval(test, outcome, score));
    const Problem *problem = nested->outer.problem;
    score_fields(field_object(call->result->fields, "baseline"), &test->baseline, problem->task,
                 score);
    const char *rows = arena_format(call->arena, "on the %zu unseen test rows", tested);
    if (nested->has_outer_folds) {
        rows = "chosen again without each fold";
        fact_count(facts, "outer_folds", test->split.folds);
    }
    if (nested->replaces_leave_one_out)
        result_note(call->result,
                    "leave-one-out would choose again for every row, so folds are used");
    result_text(call->result, TONE_GOOD, "%s: %s", rows,
                score_with_interval(score, test, call->arena));
    // A guess ranks no rows, so it has no AUC.
    Score shown = isnan(test->baseline.scores[score]) ? score_default(problem->task) : score;
    result_text(call->result, TONE_PLAIN, "always guessing the %s (%s): %s %s",
                problem->task == TASK_REGRESSION ? "mean" : "majority class",
                target_text(problem, test->baseline_guess, call->arena), score_info(shown)->title,
                score_text(shown, test->baseline.scores[shown], call->arena));
    notes_on_evaluation(call, chosen, test, outcome);

    // A chosen feature may be the giveaway, so the doubts are about all that could be chosen.
    Settings tested_once = *chosen;
    if (call->command->pairs == PAIRS_APPLY)
        tested_once.features = call->settings.features;
    tested_once.split.kind = nested->outer.plan.kind;
    tested_once.split.folds = nested->outer.plan.folds;
    tested_once.split.repeats = 1;
    if (!doubts_check(call, &tested_once, outcome->scores[score]))
        return false;
    doubts_show(call);
    return true;
}
