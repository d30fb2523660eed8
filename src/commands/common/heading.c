#include "heading.h"

#include <string.h>

// A list is named as it was typed. The split and the score have their own words.
static const char *setting_mention(const Call *call, const Setting *setting,
                                   const Settings *settings)
{
    const Word *given = call_setting(call, setting->name);
    if (given && call->command->pairs == PAIRS_LISTS) {
        ValueText typed = word_value(given);
        SettingContext context = {setting, settings, call->table, call->arena, NULL};
        if (setting_is_listed(&context, &typed))
            return arena_format(call->arena, "%s %s", setting->name, given->text);
    }
    if (setting->stage == STAGE_SPLIT || setting->stage == STAGE_SCORE)
        return NULL;
    return setting_heading(setting, settings, call->table, call->arena);
}

Strings heading_settings(const Call *call, const Settings *settings)
{
    Strings parts = {0};
    for (size_t i = 0; setting_at(i); i++) {
        const char *mention = setting_mention(call, setting_at(i), settings);
        if (mention)
            strings_add(&parts, call->arena, mention);
    }
    return parts;
}

void heading_add(Call *call, const Settings *settings, const char *rows)
{
    result_heading(call->result, "%s: %s%s%s", call->table->name,
                   strings_join(heading_settings(call, settings), ", ", call->arena),
                   *rows ? "; " : "", rows);
}

void heading_add_all_rows(Call *call, const Model *model)
{
    size_t rows = model->problem->rows.count, synthetic = 0, relabelled = 0;
    for (size_t row = 0; row < model->rows.count; row++) {
        if (model_row_is_synthetic(model, row))
            synthetic++;
        else if (model->truth[row] != model->problem->truth[model->rows.items[row]])
            relabelled++;
    }
    size_t kept = model->rows.count - synthetic;
    Strings parts = {0};
    if (kept < rows)
        strings_format(&parts, call->arena, "%zu of %zu rows kept", kept, rows);
    else
        strings_format(&parts, call->arena, "trained on all %zu row%s", rows, text_plural(rows));
    if (synthetic)
        strings_format(&parts, call->arena, "%zu synthetic added", synthetic);
    if (relabelled)
        strings_format(&parts, call->arena, "%zu relabelled", relabelled);
    heading_add(call, &call->settings, strings_join(parts, ", ", call->arena));
}

const char *heading_sampling_text(const Split *split, bool is_drawn, Arena *arena)
{
    const char *group = split->groups ? arena_format(arena, ", group %s", split->group_name) : "";
    if (!is_drawn || split->sample == SAMPLE_STRATIFIED)
        return group;
    Strings choices = setting_choices(setting_find("sample"), arena);
    return arena_format(arena, ", %s%s", choices.items[split->sample], group);
}

const char *heading_split_text(const SplitPlan *plan, const Evaluation *evaluation, Arena *arena)
{
    size_t train = evaluation->train_rows, test = evaluation->split.tested.count;
    const Split *split = &evaluation->split;
    if (plan->kind == SPLIT_LOO && split->groups)
        return arena_format(arena, "leave-one-group-out on %zu rows%s", test,
                            heading_sampling_text(split, false, arena));
    if (plan->kind == SPLIT_LOO)
        return arena_format(arena, "leave-one-out on %zu rows", test);
    if (plan->kind == SPLIT_TRAIN)
        return arena_format(arena, "training score on %zu rows", test);
    Strings parts = {0};
    if (plan->kind == SPLIT_CV)
        strings_format(&parts, arena, "%zu-fold cv on %zu rows", split->folds, test);
    else if (plan->kind == SPLIT_HOLDOUT && plan->test_rows.first)
        strings_format(&parts, arena, "%zu train, test-rows %zu..%zu", train, plan->test_rows.first,
                       plan->test_rows.last);
    else
        strings_format(&parts, arena, "%s %zu train/%zu test",
                       plan->kind == SPLIT_FILE ? "files" : "holdout", train, test);
    parts.items[0] = arena_format(arena, "%s%s", parts.items[0],
                                  heading_sampling_text(split, split_is_drawn(plan), arena));
    if (split_is_drawn(plan) && sampling_shuffles(split->sample)) {
        if (evaluation->repeats > 1)
            strings_format(&parts, arena, "%zu repeats", evaluation->repeats);
        strings_format(&parts, arena, "seed %zu", plan->seed);
    }
    return strings_join(parts, ", ", arena);
}
