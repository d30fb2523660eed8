#include "commands/common/doubt_report.h"
#include "commands/common/heading.h"
#include "commands/common/notes.h"
#include "commands/common/values.h"
#include "knnlab/core/study/ranking.h"
#include "sweep_plot.h"
#include "sweep_report.h"
#include "sweep_setup.h"

#include <string.h>

enum { NAMED_ENTRIES = 3 };

// A difference of percentages is in points, which needs no sign of its own.
static const char *gap_text(Score score, double gap, Arena *arena)
{
    const char *size = score_text(score, fabs(gap), arena);
    int length = (int)strcspn(size, "%");
    if (gap == 0)
        return arena_format(arena, "%.*s", length, size);
    return arena_format(arena, "%c%.*s", gap < 0 ? '-' : '+', length, size);
}

static const char *difference_text(Score score, const Difference *difference, Arena *arena)
{
    if (isnan(difference->interval.low))
        return "";
    return arena_format(arena, "%s (%s to %s)", gap_text(score, difference->value, arena),
                        gap_text(score, difference->interval.low, arena),
                        gap_text(score, difference->interval.high, arena));
}

static void show_difference(Call *call, Score score, const Difference *difference, bool shows_p,
                            Facts *facts, Listing *listing)
{
    bool is_worse = difference->verdict == VERDICT_WORSE;
    fact_number(facts, "difference", difference->value);
    fact_interval(facts, "difference_interval", difference->interval);
    fact_number(facts, "p_value", difference->p_value);
    fact_number(facts, "p_adjusted", difference->p_adjusted);
    fact_flag(facts, "significant", is_worse);
    fact_text(facts, "verdict", verdict_key(difference->verdict));
    listing_add(listing, TEXT(difference_text(score, difference, call->arena)));
    if (shows_p)
        listing_add(listing, TEXT(p_value_text(difference->p_adjusted, call->arena)));
    listing_add(listing, value_toned(TEXT(verdict_key(difference->verdict)),
                                     is_worse ? TONE_BAD : TONE_PLAIN));
}

static void show_ranking(Call *call, const Sweep *sweep, const Ranking *ranking)
{
    Score score = sweep->entries->experiment->score;
    bool tested = ranking->standings.best != NULL;
    bool shows_p = !ranking->common_neighbors; // a screen has no room for both
    const char *of_test = shows_p ? "|gap (95% interval)|p|verdict" : "|gap (95% interval)|verdict";
    FactTable table = fact_table(call->result, "ranking", call->arena);
    Listing *listing = result_listing(
        call->result,
        arena_format(call->arena, "entry|%s%s%s", score_info(score)->name,
                     ranking->common_neighbors ? "|same neighbors" : "", tested ? of_test : ""));
    listing->keep_last = tested ? 1 : 0;
    for (size_t place = 0; place < sweep->count; place++) {
        const Entry *entry = ranking->order[place];
        Facts *facts = fact_table_add_row(&table);
        entry_facts(facts, sweep, entry);
        fact_interval(facts, "interval",
                      evaluation_interval(entry->evaluation, entry->outcome, score));
        listing_add(listing, TEXT(entry_label(sweep, entry, NULL, call->arena)));
        listing_add(listing, value_toned(score_value(score, entry_score(entry)),
                                         place == 0 ? TONE_GOOD : TONE_PLAIN));
        if (ranking->common_neighbors) {
            double common = ranking->common_neighbors[entry - sweep->entries];
            fact_number(facts, "common_neighbors", common);
            listing_add(listing, PERCENT(common));
        }
        if (tested)
            show_difference(call, score, standings_difference(&ranking->standings, entry), shows_p,
                            facts, listing);
    }
    json_object_set(call->result->fields, "best", tested ? table.rows[0]->object : json_null());
    fact_table_export(&table, call->result);
    sweep_dot_plot(call, sweep, ranking->order);
}

static Strings labels_with_verdict(const Sweep *sweep, const Ranking *ranking, Verdict verdict,
                                   Arena *arena)
{
    Strings labels = {0};
    for (size_t place = 0; place < sweep->count; place++)
        if (standings_difference(&ranking->standings, ranking->order[place])->verdict == verdict)
            strings_add(&labels, arena, entry_label(sweep, ranking->order[place], NULL, arena));
    return labels;
}

static const char *verdict_text(const Sweep *sweep, const Ranking *ranking, Arena *arena)
{
    size_t others = sweep->count - 1, worse = ranking->standings.comparison.worse_count;
    if (others == 0)
        return "the listed values change nothing here, so there is nothing to compare";
    if (!ranking->standings.best)
        return "a training score says nothing about new rows, so nothing is tested";
    const char *best = entry_label(sweep, ranking->order[0], NULL, arena);
    size_t same = labels_with_verdict(sweep, ranking, VERDICT_SAME, arena).count;
    if (same == others)
        return "all entries make the same prediction for every test row";
    if (worse == 0 && ranking->top_is_shared)
        return arena_format(
            arena, "%s shares the top score, but there are too few rows to tell which is better",
            best);
    if (worse == 0)
        return arena_format(arena, "%s leads, but there are too few rows to tell which is better",
                            best);
    if (others == 1)
        return arena_format(arena, "%s beats %s by more than chance", best,
                            entry_label(sweep, ranking->order[1], NULL, arena));
    if (worse == others)
        return arena_format(arena, "%s beats all the others by more than chance", best);
    return arena_format(arena, "%s beats %zu of the %zu others by more than chance; %s", best,
                        worse, others,
                        worse + same == others ? "the rest predict the same as it does"
                                               : "for the rest there are too few rows to tell");
}

static void note_same_predictions(Call *call, const Sweep *sweep, const Ranking *ranking)
{
    Strings labels = labels_with_verdict(sweep, ranking, VERDICT_SAME, call->arena);
    if (labels.count)
        result_note(call->result, "the same prediction as the best on every test row: %s",
                    strings_summary(labels, NAMED_ENTRIES, call->arena));
}

// So that an undecided entry with a far lower score does not look like a slip.
static void note_bias(Call *call, const Sweep *sweep, const Ranking *ranking)
{
    Strings labels = {0};
    for (const Entry *entry = sweep->entries; entry < sweep->entries + sweep->count; entry++)
        if (!standings_is_worse(&ranking->standings, entry) &&
            evaluation_is_far_too_low(entry->evaluation, entry->outcome, entry->experiment->score))
            strings_add(&labels, call->arena, entry_label(sweep, entry, NULL, call->arena));
    if (labels.count)
        notes_on_tilted_votes(call,
                              arena_format(call->arena, "the score of %s",
                                           strings_summary(labels, NAMED_ENTRIES, call->arena)));
}

static bool compare(Call *call)
{
    static const char *const test_names[] = {
        [TEST_NONE] = "none",
        [TEST_MCNEMAR] = "exact McNemar test",
        [TEST_JACKKNIFE] = "paired jackknife test",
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
    const Entry *best = ranking.order[0];
    const Comparison *comparison = &ranking.standings.comparison;
    call_note_shared_sweep(call, &sweep);
    call_note_sweep_splits(call, &sweep);
    heading_add(call, &best->settings,
                heading_split_text(&best->experiment->plan, best->evaluation, call->arena));
    if (!doubts_check(call, &best->settings, entry_score(best)))
        return false;
    show_ranking(call, &sweep, &ranking);
    doubts_show(call);
    const char *verdict = verdict_text(&sweep, &ranking, call->arena);
    result_text(result, TONE_STRONG, "%s", verdict);
    field_text(result->fields, "verdict", verdict);
    field_text(result->fields, "test", test_names[comparison->test]);
    notes_on_evaluation(call, &best->settings, best->evaluation, best->outcome);
    if (comparison->test == TEST_NONE)
        return true;
    note_same_predictions(call, &sweep, &ranking);
    note_bias(call, &sweep, &ranking);
    field_number(result->fields, "independent_tests", comparison->tests);
    result_note(result, "verdicts are from the %s%s", test_names[comparison->test],
                comparison->tests > 1 ? ", adjusted for picking the best" : "");
    return true;
}

const Command command_compare = {
    .name = "compare",
    .arguments = "SETTING VALUES...",
    .summary = "rank settings, and test whether the gaps are more than chance",
    .details = "Every entry sees the same splits. Its gap is its score less the best one, with a "
               "95% interval that allows for the best having been picked after looking. It is "
               "`worse` if that interval leaves out 0, the `same` if it makes every prediction as "
               "the best does, and otherwise `undecided`: there are too few rows to tell.\n"
               "`same neighbors` is the part of a test row's k neighbors that the best entry also "
               "picks, on up to 200 rows from all folds. A comparison may have 200 entries.",
    .example =
        "compare metric euclidean,manhattan,cosine\nload wine; compare normalize all split cv",
    .options = (const Option[]){TITLE_OPTION, {0}},
    .pairs = PAIRS_LISTS,
    .run = compare,
};
