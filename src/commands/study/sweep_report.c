#include "sweep_report.h"

#include "commands/common/values.h"

const char *entry_label(const Sweep *sweep, const Entry *entry, const SettingList *skipped,
                        Arena *arena)
{
    Strings parts = {0};
    for (const SettingList *list = sweep->lists; list < sweep->lists + sweep->list_count; list++)
        if (list != skipped && list->count > 1 && setting_in_use(list->setting, &entry->settings))
            strings_add(&parts, arena,
                        setting_label(list->setting, &entry->settings, sweep->table, arena));
    return strings_join(parts, ", ", arena);
}

void entry_facts(Facts *facts, const Sweep *sweep, const Entry *entry)
{
    const Setting *k = setting_find("k"), *metric = setting_find("metric");
    const Setting *always[] = {k, metric};
    for (size_t i = 0; i < COUNT_OF(always); i++) {
        if (entry->settings.method.rival && !setting_in_use(always[i], &entry->settings))
            fact_number(facts, always[i]->name, NAN);
        else
            setting_fact(facts, always[i], &entry->settings, sweep->table);
    }
    for (const SettingList *list = sweep->lists; list < sweep->lists + sweep->list_count; list++) {
        if (list->setting == k || list->setting == metric)
            continue;
        if (list->count > 1 && !setting_in_use(list->setting, &entry->settings))
            fact_number(facts, list->setting->name, NAN);
        else
            setting_fact(facts, list->setting, &entry->settings, sweep->table);
    }
    score_facts(facts, entry->outcome, entry->experiment->problem->task, entry->experiment->score);
    if (entry->evaluation->fold_count > 1)
        fact_number(facts, "standard_error",
                    evaluation_standard_error(entry->evaluation, entry->outcome));
    if (method_dropping_step(&entry->settings.method))
        fact_count(facts, "kept_rows", entry->outcome->kept.rows);
}

void sweep_add_fields(Call *call, const Sweep *sweep, const Entry *best)
{
    FactTable points = fact_table(call->result, "points", call->arena);
    for (size_t i = 0; i < sweep->count; i++)
        entry_facts(fact_table_add_row(&points), sweep, &sweep->entries[i]);
    json_object_set(call->result->fields, "best",
                    best ? points.rows[best - sweep->entries]->object : json_null());
    fact_table_export(&points, call->result);
}

void sweep_show_best(Call *call, const Sweep *sweep, const Entry *best)
{
    Score score = best->experiment->score;
    const char *label = entry_label(sweep, best, NULL, call->arena), *errors = "";
    if (best->experiment->problem->task == TASK_CLASSIFICATION)
        errors = arena_format(call->arena, " (%zu error%s in %zu)", best->outcome->errors,
                              text_plural(best->outcome->errors), best->evaluation->scored);
    result_text(call->result, TONE_GOOD, "best: %s%s%s %s%s", label, *label ? ", " : "",
                score_info(score)->title, score_text(score, entry_score(best), call->arena),
                errors);
}
