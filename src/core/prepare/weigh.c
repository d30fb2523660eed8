// `weigh`: multiplies chosen features after scaling, so that they count for more or less.
#include "knnlab/core/prepare/prepare.h"

#include <string.h>

static bool parse_weight(const SettingContext *context, const char *text, FeatureWeight *weight)
{
    const char *sign = strrchr(text, '=');
    if (!sign)
        return FAIL(context->error, "weigh takes COLUMN=NUMBER, such as %s=2, not '%s'",
                    text_quote(context->table->columns[0].name, false, context->arena), text);
    const char *name = arena_copy(context->arena, text, (size_t)(sign - text));
    if (!table_find_column(context->table, name, &weight->column, context->error))
        return false;
    if (!number_parse(sign + 1, &weight->factor) || signbit(weight->factor))
        return FAIL(context->error, "the weight of %s must be a number of 0 or more, not '%s'",
                    name, sign + 1);
    return true;
}

static bool parse_weights(const SettingContext *context, const ValueText *typed,
                          SettingValue *value)
{
    value->weights = (FeatureWeights){0};
    if (text_same(typed->text, context->setting->none))
        return true;
    FeatureWeight *items = ARENA_NEW(context->arena, FeatureWeight, typed->parts.count);
    for (size_t i = 0; i < typed->parts.count; i++) {
        if (!parse_weight(context, typed->parts.items[i], &items[i]))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (items[earlier].column == items[i].column)
                return FAIL(context->error, "%s has two weights",
                            context->table->columns[items[i].column].name);
    }
    value->weights = (FeatureWeights){items, typed->parts.count};
    return true;
}

static const char *print_weights(const SettingContext *context, SettingValue value)
{
    Strings parts = {0};
    for (size_t i = 0; i < value.weights.count; i++) {
        FeatureWeight weight = value.weights.items[i];
        const char *part =
            arena_format(context->arena, "%s=%s", context->table->columns[weight.column].name,
                         number_exact(weight.factor).text);
        strings_add(&parts, context->arena, text_quote(part, false, context->arena));
    }
    return parts.count ? strings_join(parts, ",", context->arena) : context->setting->none;
}

static SettingValue duplicate_weights(SettingValue value, Arena *arena)
{
    size_t count = value.weights.count;
    if (count == 0)
        return value;
    FeatureWeight *items = ARENA_NEW(arena, FeatureWeight, count);
    memcpy(items, value.weights.items, count * sizeof *items);
    return (SettingValue){.weights = {items, count}};
}

static const SettingType type_weights = {
    .size = sizeof(FeatureWeights),
    .parse = parse_weights,
    .print = print_weights,
    .list = LIST_NEVER,
    .names_columns = true,
    .duplicate = duplicate_weights,
};

static const Setting weigh_setting = {
    .name = "weigh",
    .help = "Multiply these features after scaling, so that they count for more or less in a "
            "distance. A weight of 0 drops a feature.",
    .values = "none, or a list of COLUMN=NUMBER",
    .stage = STAGE_PREPARATION,
    .field = SETTING_FIELD(Method, weigh),
    .type = &type_weights,
    .none = "none",
    .resets_on_load = true,
};

static bool weighs(const Method *method)
{
    return method->weigh.count > 0;
}

static bool refuse_category(const Training *training, const Feature *feature, Error *error)
{
    error_set(error, "the categories of %s only match or differ, so its weight must be 0 or 1",
              training->problem->table->columns[feature->source].name);
    if (training->method->metric->categories != CATEGORIES_ALWAYS)
        error_hint(error, "with `encode onehot` it can have any weight");
    return false;
}

static bool fit_factors(Transform *transform, const TrainingSet *set, Arena *arena, Error *error)
{
    double *factors = ARENA_NEW(arena, double, set->matrix.columns);
    for (size_t f = 0; f < set->preparation->feature_count; f++) {
        const Feature *feature = &set->preparation->features[f];
        double factor = feature_weight(set->training->method->weigh, feature->source);
        if (feature->coding == CODING_OVERLAP && factor != 0 && factor != 1)
            return refuse_category(set->training, feature, error);
        for (size_t i = 0; i < feature->width; i++)
            factors[feature->column + i] = factor;
    }
    transform->state = factors;
    return true;
}

static void multiply_rows(const Transform *transform, const Matrix *rows, double *out)
{
    const double *factors = transform->state;
    for (size_t row = 0; row < rows->rows; row++, out += rows->columns)
        for (size_t i = 0; i < rows->columns; i++)
            out[i] += matrix_row(rows, row)[i] * factors[i]; // adding to 0 leaves no -0
}

const Step weigh_step = {
    .name = "weigh",
    .settings = {&weigh_setting},
    .in_use = weighs,
    .fit = fit_factors,
    .apply = multiply_rows,
    .keeps_columns = true,
    .takes_codes = true,
    .learns_nothing = true,
};
