#include "sweep_plot.h"

#include "commands/common/doubt_report.h"
#include "commands/common/notes.h"
#include "commands/common/values.h"
#include "sweep_report.h"
#include "sweep_setup.h"

enum { SCREEN_ENTRIES = 100 };

static Value entry_value(const Entry *entry, const Entry *best)
{
    return value_toned(score_value(entry->experiment->score, entry_score(entry)),
                       entry == best ? TONE_GOOD : TONE_PLAIN);
}

static void show_series_table(Call *call, const Sweep *sweep, const SettingList *axis,
                              const Entry *best)
{
    size_t series_count = sweep_series_count(sweep, axis);
    Listing *listing = result_listing(call->result, axis->setting->name);
    listing->sideways = true;
    listing->screen_rows = SCREEN_ENTRIES;
    for (size_t series = 0; series < series_count; series++) {
        const Entry *first = sweep_series_entry(sweep, axis, series, 0);
        listing_heading(listing, series_count > 1 ? entry_label(sweep, first, axis, call->arena)
                                                  : score_info(first->experiment->score)->name);
    }
    for (size_t step = 0; step < axis->count; step++) {
        double number;
        const char *value = axis->values[step].text;
        listing_add(listing, number_parse(value, &number) ? NUMBER(number) : TEXT(value));
        for (size_t series = 0; series < series_count; series++)
            listing_add(listing, entry_value(sweep_series_entry(sweep, axis, series, step), best));
    }
}

static void show_entry_table(Call *call, const Sweep *sweep, const Entry *best)
{
    Listing *listing = result_listing(call->result, "entry");
    listing_heading(listing, score_info(sweep->entries->experiment->score)->name);
    listing->screen_rows = SCREEN_ENTRIES;
    for (const Entry *entry = sweep->entries; entry < sweep->entries + sweep->count; entry++) {
        const char *label = entry_label(sweep, entry, NULL, call->arena);
        listing_add(listing, TEXT(*label ? label : call->table->name));
        listing_add(listing, entry_value(entry, best));
    }
}

static void show_smoothest(Call *call, const Sweep *sweep, const SettingList *k_list,
                           const Entry *best)
{
    Score score = best->experiment->score;
    double error = evaluation_standard_error(best->evaluation, best->outcome);
    if (isnan(error))
        return;
    const Entry *smoothest = best_within_one_error(sweep, k_list, best);
    result_text(call->result, TONE_PLAIN, "largest k within one standard error (%s): k %zu, %s",
                score_text(score, error, call->arena), smoothest->settings.method.vote.k,
                score_text(score, entry_score(smoothest), call->arena));
    entry_facts(facts_new(field_object(call->result->fields, "within_one_se"), call->arena), sweep,
                smoothest);
}

static size_t undecided_votes(const Entry *entry)
{
    return entry->outcome->tied_votes + entry->outcome->empty_radius;
}

// The notes on the best entry. If they say nothing of votes, also those on the entry with the most
// tied or empty votes.
static void add_notes(Call *call, const Sweep *sweep, const Entry *best)
{
    const Entry *noted = best ? best : sweep->entries;
    notes_on_evaluation(call, &noted->settings, noted->evaluation, noted->outcome);
    if (has_many_tied_votes(noted->evaluation, noted->outcome) || noted->outcome->empty_radius)
        return;
    for (const Entry *entry = sweep->entries; entry < sweep->entries + sweep->count; entry++)
        if (undecided_votes(entry) > undecided_votes(noted))
            noted = entry;
    notes_on_votes(call, &noted->settings.method.vote, entry_label(sweep, noted, NULL, call->arena),
                   noted->evaluation, noted->outcome);
}

static void show_means(Call *call, const Sweep *sweep, const SettingList *seeds)
{
    Strings means = {0};
    for (size_t series = 0; series < sweep_series_count(sweep, seeds); series++) {
        const Entry *first = sweep_series_entry(sweep, seeds, series, 0);
        const char *label = entry_label(sweep, first, seeds, call->arena);
        double mean = series_mean_score(sweep, seeds, series);
        strings_format(&means, call->arena, "%s%s%s",
                       score_text(first->experiment->score, mean, call->arena),
                       *label ? " with " : "", label);
    }
    result_text(call->result, TONE_GOOD, "mean over the seeds: %s",
                strings_join(means, "; ", call->arena));
}

static bool varies_the_method(const Sweep *sweep)
{
    for (size_t i = 0; i < sweep->list_count; i++)
        if (setting_is_of_method(sweep->lists[i].setting) && sweep->lists[i].count > 1)
            return true;
    return false;
}

static bool run_sweep(Call *call)
{
    Sweep sweep;
    Standings standings;
    if (!call_build_sweep_over_k(call, &sweep) || !call_run_sweep(call, &sweep, &standings))
        return false;
    const Entry *best = standings.best;
    const SettingList *axis = sweep_axis(&sweep);
    if (axis)
        show_series_table(call, &sweep, axis, best);
    else
        show_entry_table(call, &sweep, best);
    bool by_chance = axis && axis->setting->is_chance;
    sweep_plot(call, &sweep, sweep_handicap(&sweep) ? &(Standings){0} : &standings);
    sweep_add_fields(call, &sweep, &standings);
    add_notes(call, &sweep, best);
    doubts_show(call);
    if (by_chance) {
        show_means(call, &sweep, axis);
        return true;
    }
    if (sweep_handicap(&sweep)) // the curves are the answer: less noise is no discovery
        return true;
    if (best && axis && axis->setting->smooths && !best->settings.method.rival)
        show_smoothest(call, &sweep, axis, best);
    sweep_show_best(call, &sweep, &standings);
    size_t tries = best ? best->evaluation->outcome_count : 0; // only these could have won
    if (tries > 1 && varies_the_method(&sweep))
        result_note(call->result, "the best of %zu tries may be lucky; `tune` gives a fair score",
                    tries);
    return true;
}

const Command command_sweep = {
    .name = "sweep",
    .arguments = "[SETTING VALUES]...",
    .summary = "score every combination of settings, and plot it",
    .details = "A value may be a list such as 1,5,9, a range such as 1..20 or 1..21:2, or `all` "
               "for every choice. Without a k it tries 1..20. Entries share one split, unless a "
               "split setting is itself listed. Among equal scores the smallest k is best, and the "
               "plot shows which others could be as good, by the test of `compare`. Entries "
               "on different splits have no best. Over "
               "folds or repeats, bars show one standard error. A sweep may have 10000 entries.",
    .example = "sweep k 1..20 metric manhattan\nsweep k 1..50 split train,cv",
    .options = (const Option[]){TITLE_OPTION, {0}},
    .pairs = PAIRS_LISTS,
    .run = run_sweep,
};
