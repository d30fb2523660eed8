// The settings of the scaling step. They are here because `normalize` keeps its last value in
// Settings; the other steps have theirs in their own files.
#include "records.h"

#include "knnlab/core/prepare/step.h"

static bool metric_leaves_scaling_open(const Method *method)
{
    return !metric_fixes_scaling(method->metric);
}

static bool scaling_rows_matter(const Method *method)
{
    return metric_leaves_scaling_open(method) && method_scaling(method) != NORMALIZE_NONE;
}

static const char *resolve_on_and_off(const SettingContext *context, const char *text)
{
    Strings choices = setting_choices(context->setting, context->arena);
    if (text_same(text, "on"))
        return choices.items[context->settings->last_normalize];
    return text_same(text, "off") ? choices.items[NORMALIZE_NONE] : text;
}

static void remember_normalize(const SettingContext *context, Settings *settings)
{
    (void)context;
    if (settings->method.normalize != NORMALIZE_NONE)
        settings->last_normalize = settings->method.normalize;
}

static void toggle_normalize(Settings *settings)
{
    Normalize *normalize = &settings->method.normalize;
    *normalize = *normalize == NORMALIZE_NONE ? settings->last_normalize : NORMALIZE_NONE;
}

// A row of unlike features has no mean worth taking away.
static bool suits_data(const SettingContext *context, const char *choice)
{
    Strings choices = setting_choices(context->setting, context->arena);
    return context->table->is_series || !text_same(choice, choices.items[NORMALIZE_ROWS]);
}

const Setting normalize_setting = {
    .name = "normalize",
    .help = "How each number column is scaled: `minmax` to 0..1, `zscore` to mean 0 and deviation "
            "1, `decimal` by a power of ten, and `robust` by its median and quartiles. `rows` "
            "gives each row mean 0 and deviation 1, which suits time series. `normalize` alone "
            "switches scaling off and on; so do `off` and `on`.",
    .stage = STAGE_PREPARATION,
    .field = FIELD(method.normalize),
    .type = &type_choice,
    .choices = "minmax zscore decimal robust none rows",
    .none = "none",
    .always_named = true,
    .bare_in_heading = true,
    .used_by_method = metric_leaves_scaling_open,
    .unused_note = "`normalize` changes nothing: this metric has a scale of its own",
    .resolve_alias = resolve_on_and_off,
    .initial_help = "minmax, or none for time series",
    .suits = suits_data,
    .after_set = remember_normalize,
    .toggle = toggle_normalize,
};

const Setting scale_on_setting = {
    .name = "scale-on",
    .help = "The rows that the scaling is fitted on. `all` lets the test rows leak in, as many "
            "textbooks do.",
    .stage = STAGE_PREPARATION,
    .field = FIELD(method.scale_on),
    .type = &type_choice,
    .choices = "train all",
    .used_by_method = scaling_rows_matter,
};
