#include "heading.h"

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

void heading_add(Call *call, const Settings *settings, const char *rows)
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

void heading_add_all_rows(Call *call, const Model *model)
{
    size_t rows = model->problem->rows.count, kept = model->rows.count;
    heading_add(call, &call->settings,
                kept < rows ? arena_format(call->arena, "%zu of %zu rows kept", kept, rows)
                            : arena_format(call->arena, "trained on all %zu row%s", rows,
                                           text_plural(rows)));
}

const char *heading_split_text(const SplitPlan *plan, const Evaluation *evaluation, Arena *arena)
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
