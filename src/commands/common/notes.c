#include "notes.h"

#include "class_notes.h"
#include "knnlab/core/prepare/ordinal_leak.h"
#include "step_notes.h"

void notes_on_problem(Call *call, const Problem *problem)
{
    if (problem->labels.count == 1)
        result_note(call->result,
                    "every row has the class %s, so there is nothing to learn and no error to make",
                    problem->labels.items[0]);
    if (problem->unlabelled)
        result_note(call->result, "left out: %zu row%s with no %s", problem->unlabelled,
                    text_plural(problem->unlabelled),
                    problem->table->columns[problem->target].name);
    if (problem->incomplete)
        result_note(call->result, "left out by `missing drop`: %zu row%s", problem->incomplete,
                    text_plural(problem->incomplete));
}

bool has_many_tied_votes(const Evaluation *evaluation, const Outcome *outcome)
{
    return outcome->tied_votes * 10 > evaluation->scored;
}

void notes_on_votes(Call *call, const VoteRule *rule, const char *label,
                    const Evaluation *evaluation, const Outcome *outcome)
{
    if (has_many_tied_votes(evaluation, outcome))
        result_note(call->result, "at %s, %zu of %zu votes were ties that `tiebreak` settled: %s",
                    *label ? label : arena_format(call->arena, "k %zu", rule->k),
                    outcome->tied_votes, evaluation->scored,
                    every_row_votes(rule, evaluation, outcome)
                        ? "every row votes, and the classes are equal"
                        : "another k or `weights distance` may avoid them");
    if (outcome->empty_radius)
        result_note(call->result,
                    "%zu of %zu test rows had no neighbor within radius %s, and got the training "
                    "majority or mean",
                    outcome->empty_radius, evaluation->scored, number_brief(rule->radius).text);
}

static void note_ordinal_leak(Call *call, const Problem *problem, const Method *method)
{
    size_t column = ordinal_leak_column(problem, method);
    if (column == NO_COLUMN)
        return;
    const Column *columns = problem->table->columns;
    result_note(call->result,
                "`encode ordinal` is a leak here: the file is sorted by %s, and the categories of "
                "%s are numbered in that order; `encode overlap` avoids it",
                columns[problem->target].name, columns[column].name);
}

void notes_on_tilted_votes(Call *call, const char *what)
{
    result_note(call->result,
                "%s is too poor: where votes are close, holding a row out tips them against its "
                "own class. The interval allows for that, and `split holdout` avoids it",
                what);
}

void notes_on_unused(Call *call, const Setting *setting)
{
    if (!call_setting(call, setting->name))
        return;
    if (setting->unused_note)
        result_note(call->result, "%s", setting->unused_note);
    else
        result_note(call->result, "`%s` changes nothing under these settings", setting->name);
}

void notes_on_splits(Call *call, const SplitPlan *const *plans, size_t count)
{
    const Setting *setting;
    for (size_t i = 0; (setting = setting_at(i)); i++) {
        bool is_used = !setting->used_by_split;
        for (size_t plan = 0; plan < count && !is_used; plan++)
            is_used = setting->used_by_split(plans[plan]);
        if (!is_used)
            notes_on_unused(call, setting);
    }
}

// As for classes, saving under a tenth of the baseline's loss is hardly better.
static void note_poor_regression(Call *call, const Method *method, const Evaluation *evaluation,
                                 const Outcome *outcome)
{
    double ratio = outcome->scores[SCORE_RMSE] / evaluation->baseline.scores[SCORE_RMSE];
    if (!isfinite(ratio) || ratio * ratio <= 0.9)
        return;
    const char *step = "try another k, or other features";
    if (method->rival)
        step = "try `model knn`, or other features";
    else if (vote_by_radius(&method->vote))
        step = "try another radius, or `radius off`";
    else if (every_row_votes(&method->vote, evaluation, outcome))
        step = "every row votes, so try a smaller k";
    result_note(call->result, "the RMSE is %s better than always guessing the mean; %s",
                score_better(SCORE_RMSE, ratio, 1) ? "hardly" : "no", step);
}

void notes_on_evaluation(Call *call, const Settings *settings, const Evaluation *evaluation,
                         const Outcome *outcome)
{
    Result *result = call->result;
    const Method *method = &settings->method;
    const SplitPlan *plan = &settings->split;
    if (method_scales_on_all(method) && plan->kind != SPLIT_TRAIN)
        result_note(result, "`scale-on all` is a leak: the test rows helped to fit the scaling");
    if (plan->kind != SPLIT_TRAIN)
        note_ordinal_leak(call, evaluation->problem, method);
    if (evaluation->problem)
        notes_on_idle_weights(call, evaluation->problem, method);
    notes_on_votes(call, &method->vote, "", evaluation, outcome);
    for (size_t i = 0; setting_at(i) && call->command->pairs == PAIRS_APPLY; i++) {
        const Setting *setting = setting_at(i);
        if (setting->stage != STAGE_SPLIT && !setting_in_use(setting, settings))
            notes_on_unused(call, setting);
    }
    if (plan->repeats > 1 && split_is_drawn(plan) && !sampling_shuffles(evaluation->split.sample))
        result_note(result, "%s", setting_find("repeats")->unused_note); // even if set earlier
    bool rounded =
        (!plan->test_size.percent &&
         plan->test_size.amount > (double)evaluation->split.tested.count) ||
        (!plan->train_size.percent && plan->train_size.amount > (double)evaluation->train_rows);
    if (rounded && plan->sample == SAMPLE_BALANCED && split_is_random(plan) &&
        plan->kind != SPLIT_CV)
        result_note(result, "a size was rounded down, so that each class has as many rows");
    if (!evaluation->problem)
        return;
    if (evaluation->problem->task == TASK_REGRESSION)
        note_poor_regression(call, method, evaluation, outcome);
    else
        notes_on_classes(call, settings, evaluation, outcome);
}
