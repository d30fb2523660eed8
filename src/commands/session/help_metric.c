#include "help_metric.h"

#include <math.h>

typedef struct {
    const char *text;
    size_t columns;
    double x[5], y[5];
} MetricExample;

static MetricExample example_for(const MetricType *type)
{
    if (type->data == DATA_COORDINATES)
        return (MetricExample){
            "Paris (48.86, 2.35) to Beijing (39.9, 116.41)", 2, {48.86, 2.35}, {39.9, 116.41}};
    if (type->data == DATA_BINARY)
        return (MetricExample){
            "x = (1, 1, 0, 0, 1) to y = (1, 0, 1, 0, 1)", 5, {1, 1, 0, 0, 1}, {1, 0, 1, 0, 1}};
    if (type->scales_by_range)
        return (MetricExample){"x = (1, 2, 0) to y = (4, 6, 0), for columns whose range is 10",
                               3,
                               {0.1, 0.2},
                               {0.4, 0.6}};
    return (MetricExample){"x = (1, 2, 0) to y = (4, 6, 0)", 3, {1, 2}, {4, 6}};
}

static bool show_example(Call *call, const Method *method)
{
    // For a metric that learns from the data: six points that have variance 4 on each axis.
    const double far = sqrt(10), classes[] = {0, 1, 0, 1, 0, 1};
    const double cloud[] = {far, 0, 0, -far, 0, 0, 0, far, 0, 0, -far, 0, 0, 0, far, 0, 0, -far};
    const MetricType *type = method->metric;
    MetricExample example = example_for(type);
    Matrix rows = {.values = cloud,
                   .rows = COUNT_OF(cloud) / example.columns,
                   .columns = example.columns,
                   .stride = example.columns};
    MetricTraining training = {.rows = &rows, .truth = classes, .class_count = 2};
    const Metric *metric =
        metric_fit(type, &method->parameters, &training, call->arena, call->error);
    if (!metric)
        return false;
    double distance = metric_distance(metric, example.x, example.y);
    result_text(call->result, TONE_GOOD, "from %s%s: %s%s", example.text,
                type->fit ? ", for uncorrelated columns of variance 4" : "",
                metric_arithmetic(metric, example.x, example.y, call->arena),
                isnan(distance) ? "undefined" : number_brief(distance).text);
    field_number(call->result->fields, "example", distance);
    return true;
}

// Two metrics rank alike only where they are given the same values.
static void show_likeness(Call *call, const MetricType *type)
{
    const MetricType *like = metric_find(type->ranks_like);
    Strings conditions = {0};
    if (type->categories != like->categories)
        strings_add(&conditions, call->arena, "every feature is a number");
    if (type->measures_missing)
        strings_add(&conditions, call->arena, "no value is missing");
    if (type->scales_by_range)
        strings_add(&conditions, call->arena, "the scaling is the default, `normalize minmax`");
    if (type->never_scaled)
        strings_add(&conditions, call->arena, "`normalize` is not `rows`");
    if (type->data == DATA_NONNEGATIVE && like->data != DATA_NONNEGATIVE)
        strings_add(&conditions, call->arena, "no scaled value is below 0, as a test row's can be");
    result_text(call->result, TONE_PLAIN, "It ranks neighbors as %s does%s%s.", like->name,
                conditions.count ? ", if " : "", strings_join(conditions, " and ", call->arena));
}

bool help_metric(Call *call, const Method *method)
{
    const MetricType *type = method->metric;
    Result *result = call->result;
    const char *summary = metric_summary(type, call->arena);
    result_heading(result, "%s: %s", type->name, type->formula);
    result_text(result, TONE_PLAIN, "%s", summary);
    if (type->data == DATA_NONNEGATIVE)
        result_text(result, TONE_PLAIN,
                    "It refuses negative values. Under `normalize minmax` there are none: a value "
                    "below the training minimum counts as 0.");
    if (type->ranks_like)
        show_likeness(call, type);
    if (type->categories == CATEGORIES_OPTIONAL)
        result_text(result, TONE_FAINT,
                    "a category's gap is 0 or 1; copied into `define`, the formula works as under "
                    "`encode onehot`");
    Strings aliases = {0};
    for (const char *const *alias = type->aliases; *alias; alias++)
        strings_add(&aliases, call->arena, *alias);
    if (aliases.count)
        result_text(result, TONE_FAINT, "also called %s", strings_join(aliases, ", ", call->arena));
    field_text(result->fields, "formula", type->formula);
    field_text(result->fields, "summary", summary);
    field_text(result->fields, "family", type->family);
    return show_example(call, method);
}
