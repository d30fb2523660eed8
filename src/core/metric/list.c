// Finds the metrics of list.def, and their settings.
#include "knnlab/core/metric/metric.h"

#include <string.h>
#include <strings.h>

#define CLASSIC(name) METRIC(name)
#define METRIC(name) extern const MetricType metric_##name;
#include "core/metric/list.def"
#undef METRIC

static const MetricType *const METRICS[] = {
#define METRIC(name) &metric_##name,
#include "core/metric/list.def"
#undef METRIC
};

#undef CLASSIC

static const MetricType *const CLASSICS[] = {
#define CLASSIC(name) &metric_##name,
#define METRIC(name)
#include "core/metric/list.def"
};

bool metric_is_classic(const MetricType *type)
{
    for (size_t i = 0; i < COUNT_OF(CLASSICS); i++)
        if (CLASSICS[i] == type)
            return true;
    return false;
}

size_t metric_count(void)
{
    return COUNT_OF(METRICS);
}

const MetricType *metric_at(size_t index)
{
    return index < COUNT_OF(METRICS) ? METRICS[index] : NULL;
}

static bool is_called(const MetricType *type, const char *name)
{
    for (const char *const *alias = type->aliases; *alias; alias++)
        if (strcasecmp(*alias, name) == 0)
            return true;
    return strcasecmp(type->name, name) == 0;
}

const MetricType *metric_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(METRICS); i++)
        if (is_called(METRICS[i], name))
            return METRICS[i];
    return NULL;
}

const MetricType *metric_find_punctuated(const char *name)
{
    if (strcasecmp(name, "jensen-shannon") == 0) // scipy's jensenshannon is another metric
        return &metric_jensendifference;
    char joined[32] = "";
    if (strlen(name) >= sizeof joined)
        return NULL;
    for (char *end = joined; *name; name++)
        if (*name != '_' && *name != '-')
            *end++ = *name;
    return metric_find(joined);
}

const MetricType *metric_default(void)
{
    return &metric_euclidean;
}

const char *metric_short_list(Arena *arena)
{
    const char *list = "";
    for (size_t i = 0; i < COUNT_OF(METRICS); i++)
        if (METRICS[i]->suits_large_data)
            list = arena_format(arena, "%s%s%s", list, *list ? "," : "", METRICS[i]->name);
    return list;
}

bool metric_uses(const MetricType *type, const Setting *setting)
{
    for (size_t own = 0; own < MOST_METRIC_SETTINGS && type->settings[own]; own++)
        if (type->settings[own] == setting)
            return true;
    return false;
}

const MetricType *metric_using(const Setting *setting)
{
    for (size_t i = 0; i < COUNT_OF(METRICS); i++)
        if (metric_uses(METRICS[i], setting))
            return METRICS[i];
    return NULL;
}

const Setting *metric_setting_at(size_t index)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(METRICS); i++) {
        for (size_t own = 0; own < MOST_METRIC_SETTINGS && METRICS[i]->settings[own]; own++) {
            const Setting *setting = METRICS[i]->settings[own];
            if (metric_using(setting) != METRICS[i])
                continue;
            if (count++ == index)
                return setting;
        }
    }
    return NULL;
}
