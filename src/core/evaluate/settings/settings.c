// Settings as a whole: their defaults, and what they mean for a table.
#include "knnlab/core/evaluate/settings.h"

#include "records.h"

#include <pthread.h>

// Series start unscaled, since scaling each step alone would bend them.
static void suit_normalize(Settings *settings, const Table *table)
{
    if (settings->are_for_series)
        settings->method.normalize = settings->normalize_before_series;
    settings->are_for_series = table->is_series;
    if (!table->is_series)
        return;
    settings->normalize_before_series = settings->method.normalize;
    settings->method.normalize = NORMALIZE_NONE;
}

// Filled once, and constant from then on.
static Settings initial_settings;

static void find_initial_settings(void)
{
    for (size_t i = 0; setting_at(i); i++)
        if (setting_at(i)->field.size)
            setting_store(setting_at(i), setting_at(i)->initial, &initial_settings);
    initial_settings.method.metric = metric_default();
}

Settings settings_default(const Table *table)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_initial_settings);
    Settings settings = initial_settings;
    if (table->test_rows)
        settings.split.kind = SPLIT_FILE;
    suit_normalize(&settings, table);
    return settings;
}

Settings settings_carry_over(const Settings *old, const Table *table)
{
    Settings settings = *old, fresh = settings_default(table);
    for (size_t i = 0; setting_at(i); i++)
        if (setting_at(i)->resets_on_load)
            setting_copy(setting_at(i), &fresh, &settings);
    if (old->split.kind == SPLIT_FILE || fresh.split.kind == SPLIT_FILE)
        settings.split.kind = fresh.split.kind;
    suit_normalize(&settings, table);
    return settings;
}

Settings settings_duplicate(const Settings *settings, Arena *arena)
{
    Settings copy = *settings;
    copy.defined = defined_duplicate(settings->defined, arena);
    copy.method.metric = known_metric_find(copy.defined, settings->method.metric->name);
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        if (setting->type->duplicate)
            setting_store(setting, setting->type->duplicate(setting_get(setting, settings), arena),
                          &copy);
    }
    return copy;
}

size_t settings_target(const Settings *settings, const Table *table)
{
    return settings->target == NO_COLUMN ? table->target : settings->target;
}

Task settings_task(const Settings *settings, const Table *table)
{
    return settings->task == CHOICE_AUTO ? table_task(table, settings_target(settings, table))
                                         : (Task)settings->task;
}

Score settings_score(const Settings *settings, const Table *table)
{
    if (settings->score != CHOICE_AUTO)
        return (Score)settings->score;
    return score_default(settings_task(settings, table));
}

// Where nothing else is left, the copy is what the table is about, such as degrees in two units.
static Columns without_target_copies(Columns features, const Table *table, size_t target,
                                     Arena *arena)
{
    size_t *items = ARENA_NEW(arena, size_t, features.count), count = 0;
    for (size_t i = 0; i < features.count; i++)
        if (!table_copies_target(table, features.items[i], target))
            items[count++] = features.items[i];
    return count ? (Columns){items, count} : features;
}

// Named features keep the order they were named in: it is the order that `predict` takes.
Columns settings_features(const Settings *settings, const Table *table, Arena *arena)
{
    bool *excluded = ARENA_NEW(arena, bool, table->column_count);
    size_t target = settings_target(settings, table);
    excluded[target] = true;
    if (settings->split.group < table->column_count)
        excluded[settings->split.group] = true;
    for (size_t i = 0; i < settings->ignore.count; i++)
        excluded[settings->ignore.items[i]] = true;
    Columns named = settings->features;
    size_t *items = ARENA_NEW(arena, size_t, table->column_count), count = 0;
    for (size_t i = 0; i < (named.count ? named.count : table->column_count); i++) {
        size_t column = named.count ? named.items[i] : i;
        if (!excluded[column] &&
            (named.count || table->columns[column].exclusion == EXCLUSION_NONE))
            items[count++] = column;
        excluded[column] = true;
    }
    Columns features = {items, count};
    return named.count ? features : without_target_copies(features, table, target, arena);
}

bool settings_problem(const Settings *settings, const Table *table, Problem *problem, Arena *arena,
                      Error *error)
{
    *problem = (Problem){.table = table,
                         .target = settings_target(settings, table),
                         .task = settings_task(settings, table),
                         .features = settings_features(settings, table, arena)};
    return problem_build(problem, settings->method.missing, arena, error);
}

bool settings_whole_problem(const Settings *settings, const Table *table, Problem *problem,
                            Arena *arena, Error *error)
{
    Settings imputing = *settings;
    imputing.method.missing = MISSING_IMPUTE;
    return settings_problem(&imputing, table, problem, arena, error);
}
