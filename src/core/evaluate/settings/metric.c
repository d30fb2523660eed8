// The setting that chooses the metric, and the way from there to each metric's own settings.
#include "records.h"

static Strings list_metrics(Arena *arena)
{
    Strings names = {0};
    for (MetricKind kind = 0; kind < METRIC_COUNT; kind++)
        strings_add(&names, arena, metric_info(kind)->name);
    return names;
}

static const char *resolve_metric_alias(const SettingContext *context, const char *text)
{
    (void)context;
    for (MetricKind kind = 0; kind < METRIC_COUNT; kind++)
        for (const char *const *alias = metric_info(kind)->aliases; *alias; alias++)
            if (text_same(text, *alias))
                return metric_info(kind)->name;
    return text;
}

const Setting metric_setting = {
    .name = "metric",
    .help = "How distance is measured. `help NAME` explains each metric.",
    .stage = STAGE_SEARCH,
    .field = FIELD(method.metric),
    .type = &type_choice,
    .list_choices = list_metrics,
    .resolve_alias = resolve_metric_alias,
    .always_named = true,
    .bare_in_heading = true,
    .bare_in_label = true,
    .is_noun = true,
};

static const Setting p_setting = {
    .name = "p",
    .help = "The exponent of the minkowski metric.",
    .values = "any number above 0",
    .stage = STAGE_SEARCH,
    .field = FIELD(method.p),
    .type = &type_positive,
    .initial.number = 3,
    .always_named = true,
    .unused_note = "p changes nothing without `metric minkowski`",
};

const Setting *metric_setting_at(size_t index)
{
    return index == 0 ? &p_setting : NULL;
}

bool setting_is_of_other_metric(const Setting *setting, const Method *method)
{
    return setting == &p_setting && method->metric != METRIC_MINKOWSKI;
}
