#include "nested_report.h"

#include "commands/common/notes.h"
#include "commands/common/values.h"

const char *nested_split_text(const NestedSplit *nested, Arena *arena)
{
    const SplitPlan *inner = &nested->inner.plan;
    return arena_format(arena, "%zu-fold cv%s on %zu train, %zu test, seed %zu", inner->folds,
                        inner->repeats > 1 ? arena_format(arena, " x %zu", inner->repeats) : "",
                        nested->inner.problem->rows.count, nested->test_rows, inner->seed);
}

void nested_show_test(Call *call, const NestedSplit *nested, const Settings *chosen,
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

    const char *interval = "";
    if (score_info(score)->is_proportion)
        interval = accuracy_interval(call, outcome->scores[score], tested);
    result_text(call->result, TONE_GOOD, "on the %zu unseen test rows: %s %s%s", tested,
                score_info(score)->title, score_text(score, outcome->scores[score], call->arena),
                interval);
    notes_on_evaluation(call, chosen, test, outcome);
}
