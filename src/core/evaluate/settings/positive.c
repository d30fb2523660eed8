// The settings that single out one class: which it is, and how many votes it needs.
#include "records.h"

#include <string.h>

static bool find_problem(const SettingContext *context, Problem *problem, Error *error)
{
    return settings_problem(context->settings, context->table, problem, context->arena, error);
}

static bool label_parse(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    value->label = NULL;
    if (!typed->quoted && text_same(typed->text, context->setting->none))
        return true;
    Problem problem;
    if (!find_problem(context, &problem, context->error))
        return false;
    if (problem.task == TASK_REGRESSION)
        return FAIL(context->error, "`positive` needs classes, and this is regression");
    size_t found = problem_positive(&problem, typed->text);
    for (size_t i = 0; i < problem.labels.count && found == NO_CLASS; i++)
        if (text_same(problem.labels.items[i], typed->text))
            found = i;
    if (found == NO_CLASS)
        return refuse_unknown("class", typed->text, problem.labels, context->error);
    value->label = arena_format(context->arena, "%s", problem.labels.items[found]);
    return true;
}

static const char *label_print(const SettingContext *context, SettingValue value)
{
    const char *none = context->setting->none;
    if (!value.label)
        return none;
    return text_quote(value.label, text_same(value.label, none), context->arena);
}

static SettingValue label_duplicate(SettingValue value, Arena *arena)
{
    if (value.label)
        value.label = arena_format(arena, "%s", value.label);
    return value;
}

// Keeps the label itself, because an edit may change its place among the classes.
static const SettingType type_label = {
    .size = sizeof(const char *),
    .parse = label_parse,
    .print = label_print,
    .list = LIST_OF_VALUES,
    .duplicate = label_duplicate,
};

const Setting positive_setting = {
    .name = "positive",
    .help = "The class to find: the one that `threshold`, `score ap`, `plot roc` and `plot pr` "
            "are about.",
    .values = "auto, or a class",
    .stage = STAGE_VOTE,
    .field = FIELD(method.vote.positive),
    .type = &type_label,
    .initial_help = "auto, the rarer of two classes",
    .none = "auto",
    .resets_on_load = true,
};

static bool threshold_parse(const SettingContext *context, const ValueText *typed,
                            SettingValue *value)
{
    Threshold *threshold = &value->threshold;
    threshold->is_on = !text_same(typed->text, context->setting->none);
    if (!threshold->is_on)
        return true;
    if (!number_parse(typed->text, &threshold->share) || threshold->share < 0 ||
        threshold->share > 1)
        return FAIL(context->error, "threshold must be off or a share from 0 to 1, not '%s'",
                    typed->text);
    return true;
}

static const char *threshold_print(const SettingContext *context, SettingValue value)
{
    if (!value.threshold.is_on)
        return context->setting->none;
    return arena_format(context->arena, "%s", number_exact(value.threshold.share).text);
}

static const char *threshold_hint(const char *text, Arena *arena)
{
    double percent;
    if (!number_parse(arena_copy(arena, text, strcspn(text, "%")), &percent))
        return NULL;
    if (percent < 0 || percent > 100)
        return NULL;
    return arena_format(arena, "for %g%% of the vote, write `threshold %g`", percent,
                        percent / 100);
}

static const SettingType type_threshold = {
    .size = sizeof(Threshold),
    .parse = threshold_parse,
    .print = threshold_print,
    .list = LIST_OF_NUMBERS,
    .hint = threshold_hint,
};

const Setting threshold_setting = {
    .name = "threshold",
    .help = "Predict the `positive` class when its share of the vote is at least this. A low "
            "threshold finds more of a rare class, and raises more false alarms.",
    .values = "off, or a share from 0 to 1",
    .stage = STAGE_VOTE,
    .field = FIELD(method.vote.threshold),
    .type = &type_threshold,
    .none = "off",
    .resets_on_load = true,
};
