// The words around a result: the line above it, and the remarks below.
#include "study.h"

#include <string.h>

// k, the metric and the scaling are always named; the others when they are not the default.
static const char *setting_mention(const Call *call, const Setting *setting,
                                   const Settings *settings)
{
    Arena *arena = call->arena;
    const Method *method = &settings->method;
    const Word *listed =
        call->command->pairs == PAIRS_LISTS ? call_setting(call, setting->name) : NULL;
    if (listed &&
        (listed->parts.count > 1 || strstr(listed->text, "..") || word_is(listed, "all")) &&
        setting->type != SETTING_ROWS && setting->type != SETTING_COLUMNS)
        return arena_format(arena, "%s %s", setting->name, listed->text);
    if (setting->part == PART_SPLIT || setting->part == PART_SCORE)
        return NULL;

    const char *value = setting_text(setting, settings, call->table, arena);
    if (SETTING_IS(setting, method.metric) ||
        (SETTING_IS(setting, method.normalize) && method->normalize != NORMALIZE_NONE))
        return value;
    bool named = SETTING_IS(setting, method.vote.k) ? !vote_by_radius(&method->vote)
                 : SETTING_IS(setting, method.p)
                     ? method->metric == METRIC_MINKOWSKI
                     : !setting_is_default(setting, settings, call->table);
    if (named && setting->type == SETTING_COLUMNS && strlen(value) > 30)
        return arena_format(arena, "%zu features",
                            settings_features(settings, call->table, arena).count);
    return named ? arena_format(arena, "%s %s", setting->name, value) : NULL;
}

void study_heading(Call *call, const Settings *settings, const char *rows)
{
    Strings parts = {0};
    for (size_t i = 0; setting_at(i); i++) {
        const char *mention = setting_mention(call, setting_at(i), settings);
        if (mention)
            strings_add(&parts, call->arena, mention);
    }
    result_heading(call->result, "%s: %s%s%s", call->table->name,
                   strings_join(parts, ", ", call->arena), *rows ? "; " : "", rows);
}

void study_heading_all_rows(Call *call, const Model *model)
{
    size_t rows = model->problem->rows.count, kept = model->rows.count;
    study_heading(call, &call->settings,
                  kept < rows ? arena_format(call->arena, "%zu of %zu rows kept", kept, rows)
                              : arena_format(call->arena, "trained on all %zu row%s", rows,
                                             text_plural(rows)));
}

const char *study_split_text(const SplitPlan *plan, const Evaluation *evaluation, Arena *arena)
{
    size_t train = evaluation->train_rows, test = evaluation->split.tested.count;
    if (plan->kind == SPLIT_LOO)
        return arena_format(arena, "leave-one-out on %zu rows", test);
    if (plan->kind == SPLIT_TRAIN)
        return arena_format(arena, "training score on %zu rows", test);
    Strings parts = {0};
    if (plan->kind == SPLIT_CV)
        strings_format(&parts, arena, "%zu-fold cv on %zu rows", plan->folds, test);
    else if (plan->kind == SPLIT_HOLDOUT && plan->test_rows.first)
        strings_format(&parts, arena, "%zu train, test-rows %zu..%zu", train, plan->test_rows.first,
                       plan->test_rows.last);
    else
        strings_format(&parts, arena, "%s %zu train/%zu test",
                       plan->kind == SPLIT_FILE ? "files" : "holdout", train, test);
    if (split_is_random(plan)) {
        if (plan->sample != SAMPLE_STRATIFIED)
            strings_add(&parts, arena, plan->sample == SAMPLE_RANDOM ? "random" : "balanced");
        if (evaluation->repeats > 1)
            strings_format(&parts, arena, "%zu repeats", evaluation->repeats);
        strings_format(&parts, arena, "seed %zu", plan->seed);
    }
    return strings_join(parts, ", ", arena);
}

void study_vote_remarks(Call *call, const VoteRule *rule, const char *label,
                        const Evaluation *evaluation, const Outcome *outcome)
{
    if (outcome->settled * 10 > evaluation->scored)
        result_note(call->result, "at %s, %zu of %zu votes were ties that `tiebreak` settled: %s",
                    *label ? label : arena_format(call->arena, "k %zu", rule->k), outcome->settled,
                    evaluation->scored,
                    rule->k >= evaluation->train_rows
                        ? "every row votes, and the classes are equal"
                        : "another k or `weights distance` may avoid them");
    if (outcome->blind)
        result_note(call->result,
                    "%zu of %zu test rows had no neighbor within radius %s, and got the training "
                    "majority or mean",
                    outcome->blind, evaluation->scored, number_brief(rule->radius).text);
}

void study_remarks(Call *call, const Settings *settings, const Evaluation *evaluation,
                   const Outcome *outcome)
{
    Result *result = call->result;
    const Method *method = &settings->method;
    const SplitPlan *plan = &settings->split;
    if (method->scale_on == SCALE_ON_ALL && method->normalize != NORMALIZE_NONE &&
        plan->kind != SPLIT_TRAIN)
        result_note(result, "`scale-on all` is a leak: the test rows helped to fit the scaling");
    study_vote_remarks(call, &method->vote, "", evaluation, outcome);
    if (call_setting(call, "p") && method->metric != METRIC_MINKOWSKI &&
        call->command->pairs == PAIRS_APPLY)
        result_note(result, "p changes nothing without `metric minkowski`");
    if (method->reduce != REDUCE_NONE)
        result_note(result, "`reduce %s` kept %zu of %zu training rows%s%s",
                    method->reduce == REDUCE_EDIT ? "edit" : "condense", outcome->kept,
                    evaluation->train_rows,
                    evaluation->fold_count > 1 ? " in the leanest fold" : "",
                    outcome->kept < method->vote.k ? ", so k was cut to that" : "");
    bool rounded =
        (!plan->test_size.percent &&
         plan->test_size.amount > (double)evaluation->split.tested.count) ||
        (!plan->train_size.percent && plan->train_size.amount > (double)evaluation->train_rows);
    if (rounded && plan->sample == SAMPLE_BALANCED && split_is_random(plan) &&
        plan->kind != SPLIT_CV)
        result_note(result, "a size was rounded down, so that each class has as many rows");
}
