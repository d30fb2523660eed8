#include "commands/common/doubt_report.h"
#include "commands/common/heading.h"
#include "commands/common/notes.h"
#include "commands/common/values.h"
#include "knnlab/core/study/ranking.h"
#include "sweep_plot.h"
#include "sweep_report.h"
#include "sweep_setup.h"

enum { NAMED_ENTRIES = 3 };

static const char *p_text(double p, Arena *arena)
{
    if (isnan(p))
        return "";
    return p < 0.001 ? "<0.001" : arena_format(arena, "%.3f", p);
}

static const char *standing_text(const Standing *standing, bool is_best)
{
    if (is_best)
        return "best";
    return standing->is_worse ? "worse" : "too few rows to tell";
}

static void show_test(Call *call, const Standing *standing, bool is_best, Facts *facts,
                      Listing *listing)
{
    const char *verdict = standing_text(standing, is_best);
    fact_number(facts, "p_value", standing->p_value);
    fact_number(facts, "p_adjusted", standing->p_adjusted);
    fact_flag(facts, "significant", standing->is_worse);
    fact_text(facts, "verdict", verdict);
    listing_add(listing, TEXT(p_text(standing->p_adjusted, call->arena)));
    listing_add(listing, value_toned(TEXT(verdict), standing->is_worse ? TONE_BAD : TONE_PLAIN));
}

static void show_ranking(Call *call, const Sweep *sweep, const Ranking *ranking)
{
    Score score = sweep->entries->experiment->score;
    bool tested = ranking->test != TEST_NONE;
    FactTable table = fact_table(call->result, "ranking", call->arena);
    Listing *listing = result_listing(
        call->result, arena_format(call->arena, "entry|%s%s%s", score_info(score)->name,
                                   ranking->has_common_neighbors ? "|same neighbors" : "",
                                   tested ? "|p|against the best" : ""));
    const Entry **order = ARENA_NEW(call->arena, const Entry *, ranking->count);
    for (size_t place = 0; place < ranking->count; place++) {
        const Standing *standing = &ranking->standings[place];
        order[place] = standing->entry;
        Facts *facts = fact_table_add_row(&table);
        entry_facts(facts, sweep, standing->entry);
        listing_add(listing, TEXT(entry_label(sweep, standing->entry, NULL, call->arena)));
        listing_add(listing, value_toned(score_value(score, entry_score(standing->entry)),
                                         place == 0 ? TONE_GOOD : TONE_PLAIN));
        if (ranking->has_common_neighbors) {
            fact_number(facts, "common_neighbors", standing->common_neighbors);
            listing_add(listing, PERCENT(standing->common_neighbors));
        }
        if (tested)
            show_test(call, standing, place == 0, facts, listing);
    }
    json_object_set(call->result->fields, "best", tested ? table.rows[0]->object : json_null());
    fact_table_export(&table, call->result);
    sweep_dot_plot(call, sweep, order);
}

static const char *verdict_text(const Sweep *sweep, const Ranking *ranking, Arena *arena)
{
    const char *best = entry_label(sweep, ranking->standings[0].entry, NULL, arena);
    size_t others = ranking->count - 1;
    if (others == 0)
        return "the listed values change nothing here, so there is nothing to compare";
    if (ranking->test == TEST_NONE)
        return "a training score says nothing about new rows, so nothing is tested";
    if (ranking->worse_count == 0 && ranking->top_is_shared)
        return arena_format(
            arena, "%s shares the top score, but there are too few rows to tell which is better",
            best);
    if (ranking->worse_count == 0)
        return arena_format(arena, "%s leads, but there are too few rows to tell which is better",
                            best);
    if (others == 1)
        return arena_format(arena, "%s beats %s by more than chance", best,
                            entry_label(sweep, ranking->standings[1].entry, NULL, arena));
    if (ranking->worse_count == others)
        return arena_format(arena, "%s beats all the others by more than chance", best);
    return arena_format(arena,
                        "%s beats %zu of the %zu others by more than chance; for the "
                        "rest there are too few rows to tell",
                        best, ranking->worse_count, others);
}

static void note_same_predictions(Call *call, const Sweep *sweep, const Ranking *ranking)
{
    Strings labels = {0};
    for (size_t place = 0; place < ranking->count; place++)
        if (ranking->standings[place].predicts_the_same)
            strings_add(&labels, call->arena,
                        entry_label(sweep, ranking->standings[place].entry, NULL, call->arena));
    if (labels.count)
        result_note(call->result, "the same prediction as the best on every test row: %s",
                    strings_summary(labels, NAMED_ENTRIES, call->arena));
}

static bool compare(Call *call)
{
    static const char *const test_names[] = {
        [TEST_NONE] = "none",
        [TEST_MCNEMAR] = "exact McNemar test",
        [TEST_PERMUTATION] = "paired permutation test",
        [TEST_CORRECTED_T] = "corrected resampled t-test",
    };
    Sweep sweep;
    if (!call_build_sweep(call, &sweep) || !call_require_one_split(call, &sweep))
        return false;
    if (sweep.combinations < 2)
        return call_refuse_usage(call, "compare needs a list of at least two values");
    if (sweep.count > RANKING_MOST_ENTRIES)
        return FAIL(call->error, "that makes %zu entries, and compare takes at most %d",
                    sweep.count, RANKING_MOST_ENTRIES);
    Ranking ranking;
    if (!ranking_run(&sweep, &ranking, call->arena, call->error))
        return false;

    Result *result = call->result;
    const Entry *best = ranking.standings[0].entry;
    call_note_shared_sweep(call, &sweep);
    heading_add(call, &best->settings,
                heading_split_text(&best->experiment->plan, best->evaluation, call->arena));
    if (!doubts_check(call, &best->settings, entry_score(best)))
        return false;
    show_ranking(call, &sweep, &ranking);
    doubts_show(call);
    const char *verdict = verdict_text(&sweep, &ranking, call->arena);
    result_text(result, TONE_STRONG, "%s", verdict);
    field_text(result->fields, "verdict", verdict);
    field_text(result->fields, "test", test_names[ranking.test]);
    note_same_predictions(call, &sweep, &ranking);
    notes_on_evaluation(call, &best->settings, best->evaluation, best->outcome);
    if (ranking.test == TEST_NONE)
        return true;
    size_t pairs = sweep.count * (sweep.count - 1) / 2;
    if (pairs > 1)
        result_note(result, "p is from the %s, Holm-adjusted for %zu pairs",
                    test_names[ranking.test], pairs);
    else
        result_note(result, "p is from the %s", test_names[ranking.test]);
    return true;
}

const Command command_compare = {
    .name = "compare",
    .arguments = "SETTING VALUES...",
    .summary = "rank settings, and test whether the gaps are more than chance",
    .details = "Every entry sees the same splits and is tested against the best: by McNemar's "
               "exact test for accuracy on one test set, by a paired permutation test for other "
               "scores, and by the corrected resampled t-test on folds or repeats. p is adjusted "
               "over all pairs by Holm's method, and counts below 0.05.\n"
               "`same neighbors` is the part of a test row's k neighbors that the best entry also "
               "picks, on up to 200 rows. A comparison may have 200 entries.",
    .example =
        "compare metric euclidean,manhattan,cosine\nload wine; compare normalize all split cv",
    .pairs = PAIRS_LISTS,
    .run = compare,
};
