// The setting that chooses the metric, and the way from there to each metric's own settings.
#include "records.h"

static Strings list_metrics(Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; metric_at(i); i++)
        strings_add(&names, arena, metric_at(i)->name);
    return names;
}

static bool parse_metric(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    value->descriptor = metric_find(typed->text);
    if (!value->descriptor)
        return refuse_unknown("metric", typed->text, list_metrics(context->arena), context->error);
    return true;
}

static const char *print_metric(const SettingContext *context, SettingValue value)
{
    (void)context;
    const MetricType *type = value.descriptor;
    return type->name;
}

static const SettingType type_metric = {
    .size = sizeof(const MetricType *),
    .parse = parse_metric,
    .print = print_metric,
    .list = LIST_OF_CHOICES,
};

static bool suits_data(const SettingContext *context, const char *name)
{
    return context->table->is_series || !metric_find(name)->warping_window;
}

const Setting metric_setting = {
    .name = "metric",
    .help = "How distance is measured. `help NAME` explains each metric.",
    .stage = STAGE_SEARCH,
    .field = FIELD(method.metric),
    .type = &type_metric,
    .list_choices = list_metrics,
    .suits = suits_data,
    .always_named = true,
    .bare_in_heading = true,
    .bare_in_label = true,
};

bool setting_is_of_other_metric(const Setting *setting, const Method *method)
{
    return !metric_uses(method->metric, setting) && metric_using(setting);
}
