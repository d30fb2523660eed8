// What all metrics share: fitting, and the plain way to do what a descriptor leaves out.
#include "formula/program.h"
#include "formula/record.h"
#include "measure.h"

#include "knnlab/base/number.h"

#include <assert.h>
#include <string.h>

enum { BATCH_STEPS = 1 << 15, MOST_WRITTEN_TERMS = 8 };

const char *metric_summary(const MetricType *type, Arena *arena)
{
    return type->suits ? arena_format(arena, "%s %s", type->meaning, type->suits) : type->meaning;
}

const Metric *metric_fit(const MetricType *type, const Parameters *parameters,
                         const MetricTraining *training, Arena *arena, Error *error)
{
    const Matrix *rows = training->rows;
    assert(type && type->distance);
    assert(rows->categories == 0 || type->categories != CATEGORIES_ONE_HOT);
    if (type->most_columns && rows->columns > type->most_columns) {
        error_set(error, "%s measures at most %zu columns, not %zu", type->name, type->most_columns,
                  rows->columns);
        return NULL;
    }
    assert(!training->has_missing || type->measures_missing);
    Metric *metric = ARENA_NEW(arena, Metric, 1);
    *metric = (Metric){.type = type,
                       .chosen = type,
                       .columns = rows->columns,
                       .numbers = rows->columns - rows->categories,
                       .has_missing = training->has_missing};
    for (size_t own = 0; own < MOST_METRIC_SETTINGS && type->settings[own]; own++)
        metric->values[own] = parameter_get(parameters, type->settings[own]);
    const MetricType *special = type->special_case ? type->special_case(metric) : NULL;
    if (special)
        metric->type = special;
    if (metric->type->runs_formula) {
        metric->program = formula_program(metric, arena, error);
        return metric->program ? metric : NULL;
    }
    if (!metric->type->fit)
        return metric;
    metric->state = metric->type->fit(metric, training, arena, error);
    return metric->state ? metric : NULL;
}

static const char *describe_row(const Metric *metric, const double *values, Arena *arena)
{
    const char *name =
        metric->name_row ? metric->name_row(metric->row_context, values, arena) : NULL;
    if (name)
        return name;
    const char *text = "the point (";
    for (size_t i = 0; i < least(metric->columns, MOST_WRITTEN_TERMS); i++)
        text = arena_format(arena, "%s%s%s", text, i > 0 ? ", " : "", number_brief(values[i]).text);
    return arena_format(arena, "%s%s)", text, metric->columns > MOST_WRITTEN_TERMS ? ", ..." : "");
}

bool metric_checked_distance(const Metric *metric, const double *x, const double *y,
                             double *distance, Error *error)
{
    *distance = metric_distance(metric, x, y);
    if (is_distance(*distance))
        return true;
    Arena arena = {0};
    const char *name = metric->chosen->name;
    const char *from = describe_row(metric, x, &arena), *to = describe_row(metric, y, &arena);
    if (isnan(*distance)) {
        error_set(error, "the %s distance from %s to %s is undefined", name, from, to);
        error_hint(error, "look for a root or logarithm of a negative number, or for an overflow");
    } else {
        error_set(error, "the %s distance from %s to %s is negative: %s", name, from, to,
                  number_brief(*distance).text);
        error_hint(error, "a distance is at least 0; abs(...) takes away a sign");
    }
    arena_free(&arena);
    return false;
}

bool metrics_want_same_rows(const MetricType *a, const MetricType *b)
{
    return a->data == b->data && a->categories == b->categories &&
           a->never_scaled == b->never_scaled && a->scales_by_range == b->scales_by_range &&
           a->shares_scale == b->shares_scale && a->measures_missing == b->measures_missing;
}

void metric_measure(const Metric *metric, const double *x, const Matrix *train, Neighbor *rows,
                    size_t count)
{
    if (metric->type->measure)
        metric->type->measure(metric, x, train, rows, count);
    else
        measure_with(metric->type->distance, metric, x, train, rows, count);
}

size_t metric_batch(const Metric *metric)
{
    size_t cost = metric->type->column_cost ? metric->type->column_cost(metric) : 1;
    if (metric->program)
        cost = 4 * metric->program->cost;
    return divide_up(BATCH_STEPS, (metric->columns + 8) * cost);
}

bool metric_needs_proportions(const MetricType *type)
{
    return strstr(type->formula, "share(x)") || strcmp(type->family, "angle") == 0;
}

bool metric_has_parts(const Metric *metric)
{
    return metric->type->parts != NULL;
}

void metric_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    assert(metric_has_parts(metric));
    size_t count = metric->columns;
    memset(parts, 0, count * sizeof *parts);
    if (!(metric_distance(metric, x, y) > 0))
        return;
    metric->type->parts(metric, x, y, parts);
    double largest = 0, total = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, parts[i]);
    // As fractions of the largest, they cannot overflow. That may be infinite, or 0, as between two
    // rows of zeros under cosine.
    for (size_t i = 0; i < count; i++) {
        parts[i] = parts[i] < largest ? parts[i] / largest : 1;
        total += parts[i];
    }
    for (size_t i = 0; i < count; i++)
        parts[i] /= total;
}

const char *metric_arithmetic(const Metric *metric, const double *x, const double *y, Arena *arena)
{
    if (!metric->chosen->arithmetic || metric->columns > MOST_WRITTEN_TERMS)
        return "";
    return arena_format(arena, "%s = ", metric->chosen->arithmetic(metric, x, y, arena));
}

bool metric_obeys_triangle(const Metric *metric)
{
    return metric->type->obeys_triangle && metric->type->obeys_triangle(metric);
}

bool metric_always(const Metric *metric UNUSED)
{
    return true;
}
