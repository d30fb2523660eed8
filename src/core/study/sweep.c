#include "knnlab/core/study/sweep.h"

#include <assert.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_COMBINATIONS = 20 * SWEEP_MOST_ENTRIES };

void sweep_add_list(Sweep *sweep, const Setting *setting, const ValueText *values, size_t count,
                    Arena *arena)
{
    assert(count > 0);
    SettingList list = {.setting = setting, .values = values, .count = count};
    ARENA_PUSH(arena, sweep->lists, sweep->list_count, list);
    if (setting->smooths) {
        memmove(sweep->lists + 1, sweep->lists, (sweep->list_count - 1) * sizeof list);
        sweep->lists[0] = list;
    }
}

static size_t position_in(const SettingList *list, size_t combination)
{
    return combination / list->stride % list->count;
}

size_t sweep_position(const Sweep *sweep, const SettingList *list, const Entry *entry)
{
    assert(entry->combination < sweep->combinations);
    return position_in(list, entry->combination);
}

static bool apply_values(Sweep *sweep, Entry *entry, Arena *arena, Error *error)
{
    for (size_t i = 0; i < sweep->list_count; i++) {
        const SettingList *list = &sweep->lists[i];
        const ValueText *value = &list->values[sweep_position(sweep, list, entry)];
        if (!setting_apply(list->setting, value, sweep->table, &entry->settings, arena, error)) {
            sweep->refused_list = list;
            sweep->refused_value = value;
            return false;
        }
    }
    return true;
}

// An earlier entry that differs from this one only in a setting that it does not use, or NULL.
static Entry *earlier_equal(const Sweep *sweep, const Entry *entry)
{
    for (size_t i = 0; i < sweep->list_count; i++) {
        const SettingList *list = &sweep->lists[i];
        size_t position = sweep_position(sweep, list, entry);
        if (position > 0 && !setting_in_use(list->setting, &entry->settings))
            return sweep->grid[entry->combination - position * list->stride];
    }
    return NULL;
}

static bool refuse_size(Sweep *sweep, const SettingList *list, Error *error)
{
    sweep->refused_list = list;
    return FAIL(error, "that makes too many combinations: the limit is %d", SWEEP_MOST_ENTRIES);
}

static bool add_combination(Sweep *sweep, size_t combination, Arena *arena, Error *error)
{
    Entry entry = {.combination = combination, .settings = sweep->base};
    if (!apply_values(sweep, &entry, arena, error))
        return false;
    sweep->grid[combination] = earlier_equal(sweep, &entry);
    if (sweep->grid[combination])
        return true;
    if (sweep->count == SWEEP_MOST_ENTRIES)
        return refuse_size(sweep, &sweep->lists[sweep->list_count - 1], error);
    sweep->grid[combination] = &sweep->entries[sweep->count];
    sweep->entries[sweep->count++] = entry;
    return true;
}

// A series that brings no entry of its own only repeats an earlier one.
static void find_series(const Sweep *sweep, SettingList *list, Arena *arena)
{
    assert(list->count > 0);
    size_t most = sweep->combinations / list->count;
    list->series_starts = ARENA_NEW(arena, size_t, most);
    list->series_count = 0;
    for (size_t i = 0; i < most; i++) {
        size_t start = i % list->stride + i / list->stride * list->stride * list->count;
        bool is_new = false;
        for (size_t position = 0; position < list->count; position++) {
            size_t combination = start + position * list->stride;
            is_new |= sweep->grid[combination]->combination == combination;
        }
        if (is_new)
            list->series_starts[list->series_count++] = start;
    }
}

bool sweep_build(Sweep *sweep, Arena *arena, Error *error)
{
    sweep->combinations = 1;
    for (size_t i = 0; i < sweep->list_count; i++) {
        SettingList *list = &sweep->lists[i];
        list->stride = sweep->combinations;
        sweep->combinations *= list->count;
        if (sweep->combinations > MOST_COMBINATIONS)
            return refuse_size(sweep, list, error);
    }
    sweep->count = 0;
    sweep->entries = ARENA_NEW(arena, Entry, MIN(sweep->combinations, SWEEP_MOST_ENTRIES));
    sweep->grid = ARENA_NEW(arena, Entry *, sweep->combinations);
    for (size_t i = 0; i < sweep->combinations; i++)
        if (!add_combination(sweep, i, arena, error))
            return false;
    for (size_t i = 0; i < sweep->list_count; i++)
        find_series(sweep, &sweep->lists[i], arena);
    return true;
}

bool sweep_add_default_k(Sweep *sweep, Arena *arena, Error *error)
{
    const Setting *k = setting_find("k");
    if (sweep_find_list(sweep, k) || !sweep_uses(sweep, k))
        return true;
    if (sweep_handicap(sweep))
        return true; // each k would be a curve of its own
    ValueText *values = ARENA_NEW(arena, ValueText, SWEEP_DEFAULT_LAST_K);
    for (size_t i = 0; i < SWEEP_DEFAULT_LAST_K; i++)
        values[i] = value_text_of(arena_format(arena, "%zu", i + 1), arena);
    sweep_add_list(sweep, k, values, SWEEP_DEFAULT_LAST_K, arena);
    sweep->k_is_default = true;
    return sweep_build(sweep, arena, error);
}

// Drops the entries whose default k is more than this experiment has training rows.
static bool cut_default_k(Sweep *sweep, const Experiment *experiment, Arena *arena, Error *error)
{
    if (!sweep->k_is_default)
        return true;
    size_t rows;
    if (!experiment_training_rows(experiment, &rows, error))
        return false;
    if (rows >= sweep->lists[0].count)
        return true;
    sweep->lists[0].count = rows;
    return sweep_build(sweep, arena, error);
}

// Evaluates the entries of one experiment together, so that they share their searches.
static bool run_experiment(Sweep *sweep, const Experiment *experiment, Arena *arena, Error *error)
{
    Arena scratch = {0};
    Method *methods = ARENA_NEW(&scratch, Method, sweep->count);
    size_t count = 0;
    for (size_t i = 0; i < sweep->count; i++)
        if (sweep->entries[i].experiment == experiment)
            methods[count++] = sweep->entries[i].settings.method;
    Evaluation *evaluation = ARENA_NEW(arena, Evaluation, 1);
    bool ok = evaluate(experiment, methods, count, evaluation, arena, error);
    arena_free(&scratch);
    if (!ok)
        return false;
    const Outcome *outcome = evaluation->outcomes;
    for (Entry *entry = sweep->entries; entry < sweep->entries + sweep->count; entry++) {
        if (entry->experiment == experiment) {
            entry->evaluation = evaluation;
            entry->outcome = outcome++;
        }
    }
    return true;
}

// The first entry that has the same rows, split and score as this one.
static const Entry *first_on_same_split(const Sweep *sweep, const Entry *entry)
{
    size_t first = 0;
    for (size_t i = 0; i < sweep->list_count; i++) {
        const SettingList *list = &sweep->lists[i];
        if (!setting_is_of_method(list->setting) || list->setting->drops_rows)
            first += sweep_position(sweep, list, entry) * list->stride;
    }
    return sweep->grid[first];
}

// Gives each entry its experiment, unless `experiments` has it from before the list of k was cut.
static bool assign_experiments(Sweep *sweep, Experiment *experiments, size_t *count, Arena *arena,
                               Error *error)
{
    *count = 0;
    for (Entry *entry = sweep->entries; entry < sweep->entries + sweep->count; entry++) {
        const Entry *first = first_on_same_split(sweep, entry);
        if (first != entry) {
            entry->experiment = first->experiment;
            continue;
        }
        Experiment *experiment = &experiments[(*count)++];
        entry->experiment = experiment;
        if (experiment->problem)
            continue;
        experiment->progress = sweep->progress;
        experiment->intervals = INTERVALS_OF_CHOSEN_SCORE;
        if (!experiment_from_settings(experiment, &entry->settings, sweep->table, false, arena,
                                      error))
            return false;
        if (experiment->problem->task != experiments[0].problem->task)
            return FAIL(error, "one sweep cannot mix classification and regression");
    }
    return true;
}

bool sweep_run(Sweep *sweep, Arena *arena, Error *error)
{
    assert(sweep->entries);
    Experiment *experiments = ARENA_NEW(arena, Experiment, sweep->count);
    size_t count;
    if (!assign_experiments(sweep, experiments, &count, arena, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!cut_default_k(sweep, &experiments[i], arena, error))
            return false;
    if (!assign_experiments(sweep, experiments, &count, arena, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        progress_stage(sweep->progress, i, count);
        if (!run_experiment(sweep, &experiments[i], arena, error))
            return false;
    }
    return true;
}

bool sweep_shared_experiment(const Sweep *sweep, Experiment *experiment, Arena *arena, Error *error)
{
    assert(sweep->entries);
    experiment->progress = sweep->progress;
    experiment->intervals = INTERVALS_OF_CHOSEN_SCORE;
    return experiment_from_settings(experiment, &sweep->entries->settings, sweep->table,
                                    sweep_varies_rows(sweep), arena, error);
}

bool sweep_run_shared(Sweep *sweep, const Experiment *experiment, Arena *arena, Error *error)
{
    if (!cut_default_k(sweep, experiment, arena, error))
        return false;
    for (size_t i = 0; i < sweep->count; i++)
        sweep->entries[i].experiment = experiment;
    return run_experiment(sweep, experiment, arena, error);
}

const SettingList *sweep_find_list(const Sweep *sweep, const Setting *setting)
{
    for (size_t i = 0; i < sweep->list_count; i++)
        if (sweep->lists[i].setting == setting)
            return &sweep->lists[i];
    return NULL;
}

const SettingList *sweep_handicap(const Sweep *sweep)
{
    for (size_t i = 0; i < sweep->list_count; i++)
        if (sweep->lists[i].setting->is_handicap && sweep->lists[i].count > 1)
            return &sweep->lists[i];
    return NULL;
}

bool sweep_varies_rows(const Sweep *sweep)
{
    for (size_t i = 0; i < sweep->list_count; i++)
        if (sweep->lists[i].setting->drops_rows && sweep->lists[i].count > 1)
            return true;
    return false;
}

bool sweep_uses(const Sweep *sweep, const Setting *setting)
{
    for (size_t i = 0; i < sweep->count; i++)
        if (setting_in_use(setting, &sweep->entries[i].settings))
            return true;
    return false;
}

size_t sweep_series_count(const Sweep *sweep, const SettingList *list)
{
    assert(sweep->entries);
    return list->series_count;
}

const Entry *sweep_series_entry(const Sweep *sweep, const SettingList *list, size_t series,
                                size_t position)
{
    assert(series < sweep_series_count(sweep, list) && position < list->count);
    return sweep->grid[list->series_starts[series] + position * list->stride];
}
