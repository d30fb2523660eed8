#include "knnlab/core/metric/defined.h"

#include <string.h>
#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

bool defined_check_name(const char *name, Arena *arena, Error *error)
{
    if (!strspn(name, LETTERS) || name[strspn(name, LETTERS "0123456789_-")])
        return FAIL(error, "a metric's name is a letter from a to z, then letters, digits, _ or -");
    if (strlen(name) > LONGEST_METRIC_NAME)
        return FAIL(error, "a metric's name may have at most %d characters", LONGEST_METRIC_NAME);
    if (metric_find(name))
        return FAIL(error, "%s is built in, so yours needs another name", name);
    if (strcasecmp(name, DEFINED_FAMILY) == 0 ||
        known_group((DefinedMetrics){0}, name, arena).count)
        return FAIL(error, "%s stands for a list of metrics, so yours needs another name", name);
    return true;
}

static size_t place_of(DefinedMetrics defined, const char *name)
{
    size_t place = 0;
    while (place < defined.count && strcasecmp(defined.items[place].name, name) != 0)
        place++;
    return place;
}

bool defined_add(DefinedMetrics *defined, const char *name, const char *formula,
                 FormulaFault *fault, Arena *arena, Error *error)
{
    size_t place = place_of(*defined, name);
    if (place == MOST_DEFINED_METRICS)
        return FAIL(error, "a session may define at most %d metrics", MOST_DEFINED_METRICS);
    MetricType *items = ARENA_NEW(arena, MetricType, defined->count + 1);
    for (size_t i = 0; i < defined->count; i++)
        items[i] = defined->items[i];
    if (!formula_describe(&items[place], name, formula, fault, arena, error))
        return false;
    *defined = (DefinedMetrics){items, defined->count + (place == defined->count)};
    return true;
}

DefinedMetrics defined_duplicate(DefinedMetrics defined, Arena *arena)
{
    if (defined.count == 0)
        return (DefinedMetrics){0};
    MetricType *items = ARENA_NEW(arena, MetricType, defined.count);
    for (size_t i = 0; i < defined.count; i++) {
        items[i] = defined.items[i];
        items[i].name = arena_format(arena, "%s", items[i].name);
        items[i].formula = arena_format(arena, "%s", items[i].formula);
    }
    return (DefinedMetrics){items, defined.count};
}

const MetricType *known_metric_at(DefinedMetrics defined, size_t index)
{
    if (index < metric_count())
        return metric_at(index);
    return index - metric_count() < defined.count ? &defined.items[index - metric_count()] : NULL;
}

const MetricType *known_metric_find(DefinedMetrics defined, const char *name)
{
    size_t place = place_of(defined, name);
    if (place < defined.count)
        return &defined.items[place];
    const MetricType *type = metric_find(name);
    return type ? type : metric_find_punctuated(name);
}

Strings known_families(DefinedMetrics defined, Arena *arena)
{
    Strings families = {0};
    const MetricType *type;
    for (size_t i = 0; (type = known_metric_at(defined, i)); i++) {
        size_t place = 0;
        while (place < families.count && strcmp(families.items[place], type->family) != 0)
            place++;
        if (place == families.count)
            strings_add(&families, arena, type->family);
    }
    return families;
}

static bool is_in_group(const MetricType *type, const char *word)
{
    if (strcasecmp(word, "classic") == 0)
        return metric_is_classic(type);
    return strcasecmp(word, "all") == 0 || strcasecmp(word, type->family) == 0;
}

Strings known_group(DefinedMetrics defined, const char *word, Arena *arena)
{
    Strings names = {0};
    const MetricType *type;
    for (size_t i = 0; (type = known_metric_at(defined, i)); i++)
        if (is_in_group(type, word))
            strings_add(&names, arena, type->name);
    return names;
}

Strings known_familiar(DefinedMetrics defined, Arena *arena)
{
    Strings names = known_group(defined, "classic", arena);
    for (size_t i = 0; i < defined.count; i++)
        strings_add(&names, arena, defined.items[i].name);
    return names;
}
