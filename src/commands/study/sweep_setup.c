#include "sweep_setup.h"

#include "commands/common/doubt_report.h"
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/common/notes.h"
#include "commands/common/values.h"
#include "knnlab/shell/hints.h"
#include "omitted.h"

void call_add_setting(Call *call, const char *name, const char *value)
{
    Word *word = words_next(value, &(size_t){0}, call->arena).words;
    word->length = 0; // it has no place on the line for a caret
    ARENA_PUSH(call->arena, call->pairs, call->pair_count,
               (Pair){setting_find(name), .value = word});
}

static const Word *word_of_list(const Call *call, const SettingList *list)
{
    return call_setting(call, list->setting->name);
}

static bool add_list(Call *call, const Pair *pair, Sweep *sweep)
{
    SettingContext context = {.setting = pair->setting,
                              .settings = &call->settings,
                              .table = call->table,
                              .arena = call->arena,
                              .error = call->error};
    ValueText typed = word_value(pair->value);
    ValueText *values;
    size_t count;
    if (!setting_expand(&context, &typed, SWEEP_MOST_ENTRIES, &values, &count))
        return call_point_at(call, pair->value);
    sweep_add_list(sweep, pair->setting, values, count, call->arena);
    return true;
}

static void hint_refused_value(Call *call, const Sweep *sweep)
{
    if (!sweep->refused_value)
        return;
    Word word = word_of(sweep->refused_value->text, call->arena);
    hint_value(call, sweep->refused_list->setting, &word);
}

bool call_build_sweep(Call *call, Sweep *sweep)
{
    *sweep =
        (Sweep){.table = call->table, .base = call->settings, .progress = call->host->progress};
    for (size_t i = 0; i < call->pair_count; i++)
        if (call->pairs[i].setting && !add_list(call, &call->pairs[i], sweep))
            return false;
    if (!sweep_build(sweep, call->arena, call->error)) {
        hint_refused_value(call, sweep);
        return call_point_at(call, word_of_list(call, sweep->refused_list));
    }
    if (!call_narrow_metrics(call, sweep))
        return false;
    for (size_t i = 0; i < sweep->count; i++)
        if (!call_check_score(call, &sweep->entries[i].settings))
            return false;
    for (size_t i = 0; i < sweep->list_count; i++) {
        const Setting *setting = sweep->lists[i].setting;
        if (setting->stage != STAGE_SPLIT && !sweep_uses(sweep, setting))
            notes_on_unused(call, setting);
    }
    return true;
}

bool call_require_one_split(Call *call, const Sweep *sweep)
{
    for (size_t i = 0; i < sweep->list_count; i++) {
        const SettingList *list = &sweep->lists[i];
        if (list->count == 1 || setting_is_of_method(list->setting))
            continue;
        error_set(call->error,
                  "%s needs the same rows and score for every entry, so %s takes one value",
                  call->command->name, list->setting->name);
        error_hint(call->error, "`sweep` takes such a list");
        return call_point_at(call, word_of_list(call, list));
    }
    return true;
}

bool call_build_sweep_over_k(Call *call, Sweep *sweep)
{
    return call_build_sweep(call, sweep) && sweep_add_default_k(sweep, call->arena, call->error);
}

static void note_rows_and_k(Call *call, const Sweep *sweep)
{
    for (size_t i = 0; i < sweep->count; i++)
        notes_on_problem(call, sweep->entries[i].experiment->problem);
    if (!sweep->k_is_default)
        return;
    size_t last = sweep->lists[0].count;
    call_add_setting(call, "k", arena_format(call->arena, "1..%zu", last));
    if (last < SWEEP_DEFAULT_LAST_K)
        result_note(call->result, "k stops at %zu, the number of training rows", last);
}

void call_note_sweep_splits(Call *call, const Sweep *sweep)
{
    const SplitPlan **plans = ARENA_NEW(call->arena, const SplitPlan *, sweep->count);
    for (size_t i = 0; i < sweep->count; i++)
        plans[i] = &sweep->entries[i].experiment->plan;
    notes_on_splits(call, plans, sweep->count);
}

void call_note_shared_sweep(Call *call, const Sweep *sweep)
{
    if (sweep_varies_rows(sweep))
        result_note(call->result, "to be fair to `missing drop`, only complete rows are scored");
    note_rows_and_k(call, sweep);
}

// Where part of the split is swept, the heading lists that part, and these are the rest.
static bool is_left_to_data(const Call *call, const Sweep *sweep, const char *name)
{
    const Setting *setting = setting_find(name);
    const SettingList *list = sweep_find_list(sweep, setting);
    return !(list && list->count > 1) &&
           setting_is_default(setting, &sweep->entries->settings, call->table);
}

static void add_choices_of_data(const Call *call, const Sweep *sweep, Strings *parts)
{
    bool is_ordered = false;
    const char *group = NULL;
    for (size_t i = 0; i < sweep->count; i++) {
        const SplitPlan *plan = &sweep->entries[i].experiment->plan;
        is_ordered |= plan->sample == SAMPLE_ORDERED && split_is_drawn(plan);
        if (plan->groups && split_keeps_groups(plan))
            group = plan->group_name;
    }
    if (is_ordered && is_left_to_data(call, sweep, "sample"))
        strings_add(parts, call->arena, "ordered");
    if (group && is_left_to_data(call, sweep, "group"))
        strings_format(parts, call->arena, "group %s", group);
}

static const char *split_text(const Call *call, const Sweep *sweep)
{
    const Entry *first = sweep->entries;
    Strings fixed = {0};
    bool any_swept = false;
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        if (setting->stage != STAGE_SPLIT)
            continue;
        const SettingList *list = sweep_find_list(sweep, setting);
        if (list && list->count > 1)
            any_swept = true;
        else if (setting->always_named ||
                 !setting_is_default(setting, &first->settings, call->table))
            strings_add(&fixed, call->arena,
                        setting_as_typed(setting, &first->settings, call->table, call->arena));
    }
    if (!any_swept)
        return heading_split_text(&first->settings.split, first->evaluation, call->arena);
    add_choices_of_data(call, sweep, &fixed);
    return strings_join(fixed, ", ", call->arena);
}

bool call_run_sweep(Call *call, Sweep *sweep, Standings *standings)
{
    if (!sweep_run(sweep, call->arena, call->error))
        return false;
    if (!best_compare(sweep, standings, call->arena, call->error))
        return false;
    note_rows_and_k(call, sweep);
    call_note_sweep_splits(call, sweep);
    heading_add(call, &sweep->entries->settings, split_text(call, sweep));
    const Entry *best = best_entry(sweep);
    if (!best)
        best = sweep->entries;
    return doubts_check(call, &best->settings, entry_score(best));
}
