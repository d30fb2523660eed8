#include "sweep_report.h"

#include "commands/common/values.h"

enum { MOST_RUNS = 3 }; // of k, that a line lists

const char *entry_label(const Sweep *sweep, const Entry *entry, const SettingList *skipped,
                        Arena *arena)
{
    Strings parts = {0};
    for (size_t i = 0; i < sweep->list_count; i++) {
        const SettingList *list = &sweep->lists[i];
        if (list != skipped && list->count > 1 && setting_in_use(list->setting, &entry->settings))
            strings_add(&parts, arena,
                        setting_label(list->setting, &entry->settings, sweep->table, arena));
    }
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
    for (size_t i = 0; i < sweep->list_count; i++) {
        const SettingList *list = &sweep->lists[i];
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

const char *verdict_key(Verdict verdict)
{
    static const char *const keys[] = {[VERDICT_BEST] = "best",
                                       [VERDICT_WORSE] = "worse",
                                       [VERDICT_SAME] = "same",
                                       [VERDICT_UNDECIDED] = "undecided"};
    return keys[verdict];
}

void sweep_add_fields(Call *call, const Sweep *sweep, const Standings *standings)
{
    FactTable points = fact_table(call->result, "points", call->arena);
    for (const Entry *entry = sweep->entries; entry < sweep->entries + sweep->count; entry++) {
        Facts *facts = fact_table_add_row(&points);
        entry_facts(facts, sweep, entry);
        const Difference *difference = standings_difference(standings, entry);
        if (difference)
            fact_text(facts, "verdict", verdict_key(difference->verdict));
    }
    const Entry *best = standings->best;
    json_object_set(call->result->fields, "best",
                    best ? points.rows[best - sweep->entries]->object : json_null());
    fact_table_export(&points, call->result);
}

// As "3..9" and "12": the runs of k that are not worse. None if the entries differ in more than k.
static Strings runs_within_chance(const Sweep *sweep, const Standings *standings, Arena *arena)
{
    Strings runs = {0};
    const SettingList *list = sweep->lists;
    if (!list->setting->smooths || list->count != standings->best->evaluation->outcome_count)
        return runs;
    Entry *const *along =
        sweep->grid + standings->best->combination - sweep_position(sweep, list, standings->best);
    for (size_t start = 0, end = 1; start < list->count; start = end++) {
        if (standings_is_worse(standings, along[start]))
            continue;
        while (end < list->count && !standings_is_worse(standings, along[end]))
            end++;
        const char *first = list->values[start].text, *last = list->values[end - 1].text;
        strings_add(&runs, arena,
                    end - start > 1 ? arena_format(arena, "%s..%s", first, last) : first);
    }
    return runs;
}

const char *sweep_chance_text(const Sweep *sweep, const Standings *standings, Arena *arena)
{
    size_t others = standings->best->evaluation->outcome_count - 1;
    size_t worse = standings->comparison.worse_count;
    Strings runs = runs_within_chance(sweep, standings, arena);
    if (worse == others)
        return others == 1 ? "the other is clearly worse" : "all others are clearly worse";
    if (worse == 0)
        return runs.count ? "any other k could be as good" : "any other could be as good";
    if (runs.count && runs.count <= MOST_RUNS)
        return arena_format(arena, "k %s could be as good", strings_join(runs, ",", arena));
    return arena_format(arena, "%zu of the %zu others could be as good", others - worse, others);
}

static void note_no_best(Call *call, const Sweep *sweep)
{
    for (size_t i = 0; i < sweep->count; i++) {
        if (sweep->entries[i].experiment->plan.kind != SPLIT_TRAIN) {
            result_note(
                call->result,
                "no entry is best, because they were not all trained and tested on the same rows");
            return;
        }
    }
    result_note(call->result,
                "a training score has no best: `sweep split train,loo` shows a real one too");
}

void sweep_show_best(Call *call, const Sweep *sweep, const Standings *standings)
{
    const Entry *best = standings->best;
    if (!best) {
        note_no_best(call, sweep);
        return;
    }
    Score score = best->experiment->score;
    const char *label = entry_label(sweep, best, NULL, call->arena), *errors = "";
    if (best->experiment->problem->task == TASK_CLASSIFICATION)
        errors = arena_format(call->arena, " (%zu error%s in %zu)", best->outcome->errors,
                              text_plural(best->outcome->errors), best->evaluation->scored);
    const char *chance = "";
    if (best->evaluation->outcome_count > 1)
        chance =
            arena_format(call->arena, "; %s", sweep_chance_text(sweep, standings, call->arena));
    result_text(call->result, TONE_GOOD, "best: %s%s%s %s%s%s", label, *label ? ", " : "",
                score_info(score)->title, score_text(score, entry_score(best), call->arena), errors,
                chance);
}
