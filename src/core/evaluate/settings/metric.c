// The setting that chooses the metric, and the way from there to each metric's own settings.
#include "records.h"

static Strings list_metrics(Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; metric_at(i); i++)
        strings_add(&names, arena, metric_at(i)->name);
    return names;
}

static Strings list_defined_and_groups(const Settings *settings, Arena *arena)
{
    Strings names = known_group(settings->defined, DEFINED_FAMILY, arena);
    Strings families = known_families(settings->defined, arena);
    strings_add(&names, arena, "classic");
    for (size_t i = 0; i < families.count; i++)
        strings_add(&names, arena, families.items[i]);
    return names;
}

static Strings list_group(const Settings *settings, const char *word, Arena *arena)
{
    return known_group(settings->defined, word, arena);
}

static bool parse_metric(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    DefinedMetrics defined = context->settings->defined;
    value->descriptor = known_metric_find(defined, typed->text);
    if (value->descriptor)
        return true;
    if (known_group(defined, typed->text, context->arena).count > 0) {
        error_set(context->error, "metric takes one value here, and '%s' is a list", typed->text);
        error_hint(context->error, "`metrics %s` shows it, and `compare metric %s` ranks it",
                   typed->text, typed->text);
        return false;
    }
    refuse_unknown("metric", typed->text, known_group(defined, "all", context->arena),
                   context->error);
    if (*context->error->hint)
        error_hint(context->error, "`metrics` lists them, and `define` makes a new one");
    return false;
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

const Setting metric_setting = {
    .name = "metric",
    .help = "How distance is measured. `metrics` lists the metrics, `help NAME` explains each, and "
            "`define` makes a new one.",
    .values = "the name of a metric",
    .stage = STAGE_SEARCH,
    .field = FIELD(method.metric),
    .type = &type_metric,
    .list_choices = list_metrics,
    .more_choices = list_defined_and_groups,
    .list_group = list_group,
    .always_named = true,
    .bare_in_heading = true,
    .bare_in_label = true,
    .used_by_method = method_uses_metric,
};

bool setting_is_of_other_metric(const Setting *setting, const Method *method)
{
    if (setting->field.size) // a metric's settings are parameters
        return false;
    bool is_own = method_uses_metric(method) && metric_uses(method->metric, setting);
    return !is_own && metric_using(setting);
}
