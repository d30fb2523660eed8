// Leaves out of a sweep the metrics that do not suit its data, and those that repeat another.
#include "knnlab/core/study/suitability.h"

// False only if the user stopped it.
static bool judge_entries(const Sweep *sweep, OmittedMetric *verdict, Arena *arena, Error *error)
{
    const Settings *judged = NULL;
    for (size_t i = 0; i < sweep->count && verdict->suitability == SUITS; i++) {
        const Settings *settings = &sweep->entries[i].settings;
        if (settings->method.metric != verdict->metric)
            continue;
        if (judged && judged->target == settings->target && judged->task == settings->task &&
            methods_share_search(&judged->method, &settings->method))
            continue;
        judged = settings;
        Error why;
        verdict->suitability = metric_suitability(settings, sweep->table, sweep->progress, &why);
        if (verdict->suitability != SUITS)
            verdict->why = arena_format(arena, "%s", why.message);
    }
    return progress_check(sweep->progress, error);
}

static bool scale_alike(const Method *method, const Method *other)
{
    if (method_transforming_step(method) != method_transforming_step(other))
        return false;
    bool one_raises =
        (method->metric->data == DATA_NONNEGATIVE) != (other->metric->data == DATA_NONNEGATIVE);
    if (one_raises && method_scaling(method) == NORMALIZE_MINMAX) // a value below the minimum to 0
        return false;
    if (other->metric->ignores_units && !method_transforming_step(other))
        return true;
    return method_scaling(method) == method_scaling(other) &&
           method_scales_on_all(method) == method_scales_on_all(other);
}

// Whether the other metric would see the same rows, and the same order of them give the same vote.
static bool predicts_alike(const Settings *settings, const MetricType *metric, const Table *table,
                           Arena *arena)
{
    const Method *own = &settings->method;
    Weights weights = own->vote.weights;
    if (vote_by_radius(&own->vote) || (weights != WEIGHTS_UNIFORM && weights != WEIGHTS_RANK))
        return false;
    Method other = *own;
    other.metric = metric;
    if (!scale_alike(own, &other))
        return false;
    Columns features = settings_features(settings, table, arena);
    for (size_t f = 0; f < features.count; f++) {
        const Column *column = &table->columns[features.items[f]];
        if (method_coding(&other, column) != method_coding(own, column))
            return false;
        if (column->has_missing && own->metric->measures_missing && own->missing != MISSING_DROP)
            return false;
    }
    return true;
}

// The metric that stands for this one, or NULL.
static const MetricType *find_repeated(const Sweep *sweep, const MetricType *metric, Arena *arena)
{
    const MetricType *other = metric->ranks_like ? metric_find(metric->ranks_like) : NULL;
    for (size_t i = 0; other && i < sweep->count; i++) {
        const Settings *settings = &sweep->entries[i].settings;
        if (settings->method.metric == metric &&
            !predicts_alike(settings, other, sweep->table, arena))
            return NULL;
    }
    const MetricType *further = other ? find_repeated(sweep, other, arena) : NULL;
    return further ? further : other;
}

bool sweep_narrow_metrics(Sweep *sweep, bool fold, OmittedMetrics *omitted, Arena *arena,
                          Error *error)
{
    *omitted = (OmittedMetrics){0};
    const SettingList *found = sweep_find_list(sweep, setting_find("metric"));
    if (!found)
        return true;
    SettingList *list = &sweep->lists[found - sweep->lists];
    ValueText *kept = NULL;
    size_t count = 0;
    for (const ValueText *value = list->values; value < list->values + list->count; value++) {
        OmittedMetric verdict = {.metric = known_metric_find(sweep->base.defined, value->text)};
        if (value->is_implied && !judge_entries(sweep, &verdict, arena, error))
            return false;
        if (fold && verdict.suitability == SUITS)
            verdict.folded_into = find_repeated(sweep, verdict.metric, arena);
        if (verdict.suitability == SUITS && !verdict.folded_into)
            ARENA_PUSH(arena, kept, count, *value);
        else
            ARENA_PUSH(arena, omitted->items, omitted->count, verdict);
    }
    if (omitted->count == 0)
        return true;
    if (count == 0)
        return FAIL(error, "none of these metrics suits the data: %s", omitted->items->why);
    list->values = kept;
    list->count = count;
    return sweep_build(sweep, arena, error);
}
