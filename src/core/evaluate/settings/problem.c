// The settings that say what is predicted, from which columns, and how it is scored.
#include "records.h"

static Strings list_scores(Arena *arena)
{
    Strings names = {0};
    for (Score score = 0; score < SCORE_COUNT; score++)
        strings_add(&names, arena, score_info(score)->name);
    return names;
}

static bool score_suits(const SettingContext *context, const char *choice)
{
    for (Score score = 0; score < SCORE_COUNT; score++)
        if (text_same(score_info(score)->name, choice))
            return score_info(score)->task == settings_task(context->settings, context->table);
    return false;
}

static SettingValue score_in_effect(const SettingContext *context, SettingValue stored)
{
    (void)stored;
    return (SettingValue){.choice = settings_score(context->settings, context->table)};
}

const Setting score_setting = {
    .name = "score",
    .help = "What is plotted, compared and tuned. rmse, mae and r2 are for regression.",
    .stage = STAGE_SCORE,
    .field = FIELD(score),
    .type = &type_choice,
    .initial.choice = CHOICE_AUTO,
    .initial_help = "accuracy, or rmse for regression",
    .bare_in_label = true,
    .is_noun = true,
    .list_choices = list_scores,
    .suits = score_suits,
    .in_effect = score_in_effect,
};

static SettingValue target_in_effect(const SettingContext *context, SettingValue stored)
{
    (void)stored;
    return (SettingValue){.column = settings_target(context->settings, context->table)};
}

static void end_regression_on_text(const SettingContext *context, Settings *settings)
{
    bool is_text = context->table->columns[settings->target].kind == COLUMN_TEXT;
    if (is_text && settings->task == TASK_REGRESSION)
        settings->task = CHOICE_AUTO;
}

const Setting target_setting = {
    .name = "target",
    .help = "The column to predict, or the columns of a one-hot target.",
    .values = "a column, or A..B",
    .stage = STAGE_COLUMNS,
    .field = FIELD(target),
    .type = &type_column,
    .initial.column = NO_COLUMN,
    .initial_help = "chosen by `load`",
    .resets_on_load = true,
    .in_effect = target_in_effect,
    .after_set = end_regression_on_text,
};

static SettingValue task_in_effect(const SettingContext *context, SettingValue stored)
{
    (void)stored;
    return (SettingValue){.choice = settings_task(context->settings, context->table)};
}

const Setting task_setting = {
    .name = "task",
    .help = "Whether the target is a class or an amount.",
    .stage = STAGE_COLUMNS,
    .field = FIELD(task),
    .type = &type_choice,
    .initial.choice = CHOICE_AUTO,
    .initial_help = "chosen by `load`",
    .choices = "classification regression",
    .resets_on_load = true,
    .in_effect = task_in_effect,
};

static void stop_ignoring_features(const SettingContext *context, Settings *settings)
{
    size_t *items = NULL, count = 0;
    for (size_t i = 0; i < settings->ignore.count; i++)
        if (!columns_contain(settings->features, settings->ignore.items[i]))
            ARENA_PUSH(context->arena, items, count, settings->ignore.items[i]);
    settings->ignore = (Columns){items, count};
}

static const char *count_features(const SettingContext *context)
{
    Columns features = settings_features(context->settings, context->table, context->arena);
    return arena_format(context->arena, "%zu features", features.count);
}

const Setting features_setting = {
    .name = "features",
    .help = "The columns that distance is measured on. Naming one that `load` set aside brings "
            "it back.",
    .values = "all, or a list of columns",
    .stage = STAGE_COLUMNS,
    .field = FIELD(features),
    .type = &type_columns,
    .none = "all",
    .resets_on_load = true,
    .after_set = stop_ignoring_features,
    .summarize = count_features,
};

const Setting ignore_setting = {
    .name = "ignore",
    .help = "Columns to take out of the features.",
    .values = "none, or a list of columns",
    .stage = STAGE_COLUMNS,
    .field = FIELD(ignore),
    .type = &type_columns,
    .none = "none",
    .resets_on_load = true,
    .summarize = count_features,
};
