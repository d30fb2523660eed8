#include "sweep.h"

#include "commands/common/heading.h"
#include "commands/common/notes.h"
#include "commands/common/values.h"

enum { SCREEN_ENTRIES = 100 };

static bool is_swept(const Design *design, const Setting *setting)
{
    for (size_t f = 0; f < design->factor_count; f++)
        if (design->factors[f].setting == setting)
            return design->factors[f].values.count > 1;
    return false;
}

// Where part of the split is swept, the heading lists that part, and these are the rest.
static const char *split_text(const Call *call, const Design *design)
{
    const Entry *first = design->entries;
    Strings fixed = {0};
    bool any_swept = false;
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        if (setting->stage != STAGE_SPLIT)
            continue;
        if (is_swept(design, setting))
            any_swept = true;
        else if (setting->always_named ||
                 !setting_is_default(setting, &first->settings, call->table))
            strings_format(&fixed, call->arena, "%s %s", setting->name,
                           setting_text(setting, &first->settings, call->table, call->arena));
    }
    return any_swept ? strings_join(fixed, ", ", call->arena)
                     : heading_split_text(&first->settings.split, first->evaluation, call->arena);
}

bool sweep_run(Call *call, Design *design)
{
    if (!design_build(call, true, design) || !design_evaluate_each(call, design))
        return false;
    heading_add(call, &design->entries->settings, split_text(call, design));
    return true;
}

void sweep_fields(Call *call, const Design *design, const Entry *best)
{
    json_t *fields = call->result->fields, *points = field_array(fields, "points");
    for (size_t i = 0; i < design->count; i++)
        design_entry_fields(call, design, &design->entries[i], field_item(points));
    json_object_set(fields, "best",
                    best ? json_array_get(points, (size_t)(best - design->entries)) : json_null());
    study_data_from(call->result, points);
}

static Value entry_value(const Entry *entry, const Entry *best)
{
    return value_toned(score_value(entry->experiment->score, entry_score(entry)),
                       entry == best ? TONE_GOOD : TONE_PLAIN);
}

static void show_series_table(Call *call, const Design *design, const Factor *axis,
                              const Entry *best)
{
    size_t series_count = design->count / axis->values.count;
    Grid *grid = result_grid(call->result, axis->setting->name);
    grid->sideways = true;
    grid->screen_rows = SCREEN_ENTRIES;
    for (size_t series = 0; series < series_count; series++) {
        const Entry *first = sweep_entry(design, axis, series, 0);
        grid_heading(grid, series_count > 1 ? design_label(call, design, first, axis)
                                            : score_info(first->experiment->score)->name);
    }
    for (size_t step = 0; step < axis->values.count; step++) {
        double number;
        const char *value = axis->values.items[step];
        grid_add(grid, number_parse(value, &number) ? NUMBER(number) : TEXT(value));
        for (size_t series = 0; series < series_count; series++)
            grid_add(grid, entry_value(sweep_entry(design, axis, series, step), best));
    }
}

static void show_entry_table(Call *call, const Design *design, const Entry *best)
{
    Grid *grid = result_grid(call->result, "entry");
    grid_heading(grid, score_info(design->entries->experiment->score)->name);
    grid->screen_rows = SCREEN_ENTRIES;
    for (const Entry *entry = design->entries; entry < design->entries + design->count; entry++) {
        const char *label = design_label(call, design, entry, NULL);
        grid_add(grid, TEXT(*label ? label : call->table->name));
        grid_add(grid, entry_value(entry, best));
    }
}

// A larger k is a smoother model, and so the safer choice among those that are as good.
static void show_smoothest(Call *call, const Design *design, const Factor *axis, const Entry *best)
{
    Score score = best->experiment->score;
    double error = evaluation_standard_error(best->evaluation, best->outcome);
    if (!axis || !axis->setting->smooths || isnan(error))
        return;
    double bar = entry_score(best) + (score_info(score)->lower_is_better ? error : -error);
    const Entry *first = best - factor_index(axis, (size_t)(best - design->entries));
    const Entry *smoothest = best;
    for (const Entry *entry = first; entry < first + axis->values.count; entry++)
        if (!score_better(score, bar, entry_score(entry)) &&
            entry->settings.method.vote.k > smoothest->settings.method.vote.k)
            smoothest = entry;
    result_text(call->result, TONE_PLAIN, "largest k within one standard error (%s): k %zu, %s",
                score_text(score, error, call->arena), smoothest->settings.method.vote.k,
                score_text(score, entry_score(smoothest), call->arena));
    design_entry_fields(call, design, smoothest,
                        field_object(call->result->fields, "within_one_se"));
}

void sweep_show_best(Call *call, const Design *design, const Entry *best)
{
    Score score = best->experiment->score;
    const char *label = design_label(call, design, best, NULL), *errors = "";
    if (best->experiment->problem->task == TASK_CLASSIFICATION)
        errors = arena_format(call->arena, " (%zu error%s in %zu)", best->outcome->errors,
                              text_plural(best->outcome->errors), best->evaluation->scored);
    result_text(call->result, TONE_GOOD, "best: %s%s%s %s%s", label, *label ? ", " : "",
                score_info(score)->title, score_text(score, entry_score(best), call->arena),
                errors);
}

// Remarks on the best entry, and on the one with the most tied or empty votes.
static void add_notes(Call *call, const Design *design, const Entry *best)
{
    const Entry *oddest = best ? best : design->entries;
    notes_on_evaluation(call, &oddest->settings, oddest->evaluation, oddest->outcome);
    if (oddest->outcome->tied_votes * 10 > oddest->evaluation->scored ||
        oddest->outcome->empty_radius)
        return;
    for (const Entry *entry = design->entries; entry < design->entries + design->count; entry++)
        if (entry->outcome->tied_votes + entry->outcome->empty_radius >
            oddest->outcome->tied_votes + oddest->outcome->empty_radius)
            oddest = entry;
    notes_on_votes(call, &oddest->settings.method.vote, design_label(call, design, oddest, NULL),
                   oddest->evaluation, oddest->outcome);
}

// No seed is better than another: what counts is the mean over them.
static void show_means(Call *call, const Design *design, const Factor *seeds)
{
    Strings means = {0};
    for (size_t series = 0; series < design->count / seeds->values.count; series++) {
        const Entry *first = sweep_entry(design, seeds, series, 0);
        double sum = 0;
        for (size_t step = 0; step < seeds->values.count; step++)
            sum += entry_score(sweep_entry(design, seeds, series, step));
        const char *label = design_label(call, design, first, seeds);
        strings_format(
            &means, call->arena, "%s%s%s",
            score_text(first->experiment->score, sum / (double)seeds->values.count, call->arena),
            *label ? " with " : "", label);
    }
    result_text(call->result, TONE_GOOD, "mean over the seeds: %s",
                strings_join(means, "; ", call->arena));
}

static bool sweeps_a_method(const Design *design)
{
    for (size_t f = 0; f < design->factor_count; f++)
        if (setting_is_of_method(design->factors[f].setting) && design->factors[f].values.count > 1)
            return true;
    return false;
}

static bool sweep(Call *call)
{
    Design design;
    if (!sweep_run(call, &design))
        return false;
    const Entry *best = design_best(&design);
    const Factor *axis = sweep_axis(&design);
    if (axis)
        show_series_table(call, &design, axis, best);
    else
        show_entry_table(call, &design, best);
    bool by_seed = axis && axis->setting->is_chance;
    sweep_plot(call, &design, by_seed ? NULL : best);
    sweep_fields(call, &design, best);
    add_notes(call, &design, best);
    if (by_seed) {
        show_means(call, &design, axis);
        return true;
    }
    if (!best) {
        result_note(call->result, "a training score has no best: add `split train,cv` to compare");
        return true;
    }
    sweep_show_best(call, &design, best);
    show_smoothest(call, &design, axis, best);
    if (sweeps_a_method(&design))
        result_note(call->result, "the best of %zu tries is optimistic; `tune` gives a fair score",
                    design.count);
    return true;
}

const Command command_sweep = {
    .name = "sweep",
    .arguments = "[SETTING VALUES]...",
    .summary = "score every combination of settings, and plot it",
    .details =
        "A value may be a list such as 1,5,9, a range such as 1..20 or 1..21:2, or `all` for every "
        "choice. Without a k it tries 1..20. Entries share one split, unless a split setting is "
        "itself "
        "listed. Among equal scores the smallest k is best. Over folds or repeats, bars show one "
        "standard error. A sweep may have 10000 entries.",
    .example = "sweep k 1..20 metric manhattan\nsweep k 1..50 split train,cv",
    .pairs = PAIRS_LISTS,
    .run = sweep,
};
