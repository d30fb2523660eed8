#include "geometry.h"

#include "commands/common/evaluation.h"
#include "commands/study/sweep_report.h"
#include "commands/study/sweep_setup.h"

bool geometry_fit(Call *call, const Problem *problem, const Settings *settings, Model *model,
                  Arena *arena)
{
    Call own = *call;
    own.settings = *settings;
    own.settings.method = method_without_resampling(&settings->method);
    own.arena = arena;
    return call_fit_model(&own, problem, NULL, model);
}

static bool is_varied(const Sweep *sweep, const Setting *setting)
{
    const SettingList *list = sweep ? sweep_find_list(sweep, setting) : NULL;
    return list && list->count > 1;
}

void geometry_heading(Call *call, const Settings *settings, const Sweep *sweep, size_t k,
                      size_t used, size_t rows)
{
    Settings shown = *settings;
    shown.method = method_without_resampling(&settings->method);
    Strings parts = {0};
    if (k)
        strings_format(&parts, call->arena, "k %zu", k);
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        const char *mention = setting_heading(setting, &shown, call->table, call->arena);
        bool matters = setting->stage <= STAGE_SEARCH && setting->stage != STAGE_SPLIT;
        if (mention && matters && !is_varied(sweep, setting))
            strings_add(&parts, call->arena, mention);
    }
    const char *which = arena_format(call->arena, "all %zu rows", rows);
    if (used < rows)
        which = arena_format(call->arena, "a sample of %zu of %zu rows, seed %zu", used, rows,
                             settings->split.seed);
    result_heading(call->result, "%s: %s; %s", call->table->name,
                   strings_join(parts, ", ", call->arena), which);
}

bool geometry_build_sweep(Call *call, size_t most, Sweep *sweep)
{
    if (call->pair_count == 0) // a sweep needs at least one list
        call_add_setting(call, "k", arena_format(call->arena, "%zu", call->settings.method.vote.k));
    if (!call_build_sweep(call, sweep))
        return false;
    for (size_t i = 0; i < sweep->list_count; i++) {
        const SettingList *list = &sweep->lists[i];
        const Setting *setting = list->setting;
        bool changes_distance = setting->stage == STAGE_SEARCH ||
                                (setting->stage == STAGE_PREPARATION && !setting->drops_rows);
        if (list->count > 1 && !changes_distance)
            return REFUSE(call, call_setting(call, setting->name),
                          "this plot compares distances, so %s takes one value", setting->name);
    }
    if (sweep->count > most)
        return FAIL(call->error, "this plot has room for %zu distances, not %zu", most,
                    sweep->count);
    return true;
}

const char *geometry_label(Call *call, const Sweep *sweep, const Entry *entry)
{
    const MetricType *metric = entry->settings.method.metric;
    const char *label = entry_label(sweep, entry, NULL, call->arena);
    if (!*label)
        label = metric->name;
    for (size_t i = 0; i < MOST_METRIC_SETTINGS && metric->settings[i]; i++) {
        const Setting *own = metric->settings[i];
        const char *mention = setting_heading(own, &entry->settings, call->table, call->arena);
        if (mention && !is_varied(sweep, own))
            label = arena_format(call->arena, "%s, %s", label, mention);
    }
    return label;
}
