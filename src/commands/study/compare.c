#include "commands/common/heading.h"
#include "commands/common/notes.h"
#include "commands/common/values.h"
#include "knnlab/core/evaluate/comparison.h"
#include "sweep.h"

enum { COMPARE_ENTRIES = 200 };

static const double significance = 0.05;

typedef struct {
    Design design;
    const Entry **ranking;
    Comparison comparison;
    double *in_common; // for each entry, or NULL where the entries share their neighbors anyway
} Contest;

static const Entry **rank(const Design *design, Arena *arena)
{
    const Entry **ranking = ARENA_NEW(arena, const Entry *, design->count);
    for (size_t i = 0; i < design->count; i++) {
        size_t place = i;
        for (; place > 0 && entry_better(&design->entries[i], ranking[place - 1]); place--)
            ranking[place] = ranking[place - 1];
        ranking[place] = &design->entries[i];
    }
    return ranking;
}

static bool neighbors_may_differ(const Design *design)
{
    for (size_t i = 1; i < design->count; i++)
        if (!methods_share_search(&design->entries[0].settings.method,
                                  &design->entries[i].settings.method))
            return true;
    return false;
}

static bool hold_contest(Call *call, Contest *contest, Experiment *experiment)
{
    Design *design = &contest->design;
    if (!design_build(call, false, design) || !design_require_one_split(call, design))
        return false;
    if (design->count < 2)
        return call_refuse_usage(call, "compare needs a list of at least two values");
    if (design->count > COMPARE_ENTRIES)
        return FAIL(call->error, "that makes %zu entries, and compare takes at most %d",
                    design->count, COMPARE_ENTRIES);
    if (!design_experiment(call, design, experiment) || !design_evaluate(call, design, experiment))
        return false;
    const Evaluation *evaluation = design->entries->evaluation;
    contest->ranking = rank(design, call->arena);
    if (!comparison_run(experiment, evaluation, design->count, &contest->comparison, call->arena,
                        call->error))
        return false;
    if (!neighbors_may_differ(design))
        return true;
    contest->in_common = ARENA_NEW(call->arena, double, design->count);
    return comparison_common_neighbors(
        experiment, &evaluation->split, design_methods(design, call->arena), design->count,
        (size_t)(contest->ranking[0] - design->entries), contest->in_common, call->error);
}

static const char *p_text(double p, Arena *arena)
{
    return isnan(p) ? "" : p < 0.001 ? "<0.001" : arena_format(arena, "%.3f", p);
}

// Returns the labels of the entries that are worse than the best by more than chance.
static Strings show_ranking(Call *call, const Contest *contest)
{
    const Design *design = &contest->design;
    Score score = design->entries->experiment->score;
    size_t best = (size_t)(contest->ranking[0] - design->entries);
    bool tested = contest->comparison.test != TEST_NONE;
    json_t *ranking = field_array(call->result->fields, "ranking");
    Grid *grid =
        result_grid(call->result, arena_format(call->arena, "entry|%s%s%s", score_info(score)->name,
                                               contest->in_common ? "|same neighbors" : "",
                                               tested ? "|p|against the best" : ""));
    Strings worse = {0};
    for (size_t place = 0; place < design->count; place++) {
        const Entry *entry = contest->ranking[place];
        size_t index = (size_t)(entry - design->entries), pair = best * design->count + index;
        double p = contest->comparison.adjusted[pair];
        const char *label = design_label(call, design, entry, NULL);
        const char *verdict = place == 0         ? "best"
                              : p < significance ? "worse"
                                                 : "too few rows to tell";
        if (p < significance)
            strings_add(&worse, call->arena, label);

        json_t *object = field_item(ranking);
        design_entry_fields(call, design, entry, object);
        grid_add(grid, TEXT(label));
        grid_add(grid, value_toned(score_value(score, entry_score(entry)),
                                   place ? TONE_PLAIN : TONE_GOOD));
        if (contest->in_common) {
            field_number(object, "common_neighbors", contest->in_common[index]);
            grid_add(grid, PERCENT(contest->in_common[index]));
        }
        if (tested) {
            field_number(object, "p_value", contest->comparison.p_values[pair]);
            field_number(object, "p_adjusted", p);
            json_object_set_new(object, "significant", json_boolean(p < significance));
            field_text(object, "verdict", verdict);
            grid_add(grid, TEXT(p_text(p, call->arena)));
            grid_add(grid, value_toned(TEXT(verdict), p < significance ? TONE_BAD : TONE_PLAIN));
        }
    }
    json_object_set(call->result->fields, "best", json_array_get(ranking, 0));
    study_data_from(call->result, ranking);
    return worse;
}

static const char *verdict_text(Call *call, const Contest *contest, Strings worse)
{
    const Design *design = &contest->design;
    const Entry *best = contest->ranking[0];
    const char *label = design_label(call, design, best, NULL);
    size_t others = design->count - 1;
    if (contest->comparison.test == TEST_NONE)
        return "a training score says nothing about new rows, so nothing is tested";
    if (worse.count == others)
        return arena_format(call->arena, "%s beats %s by more than chance", label,
                            others == 1 ? worse.items[0] : "all the others");
    if (worse.count > 0)
        return arena_format(call->arena,
                            "%s beats %zu of the %zu others by more than chance; for the "
                            "rest there are too few rows to tell",
                            label, worse.count, others);
    bool level =
        !score_better(best->experiment->score, entry_score(best), entry_score(contest->ranking[1]));
    return arena_format(call->arena, "%s %s, but there are too few rows to tell which is better",
                        label, level ? "shares the top score" : "leads");
}

static void note_twins(Call *call, const Contest *contest)
{
    Answers best = contest->ranking[0]->outcome->answers;
    Strings twins = {0};
    for (size_t place = 1; place < contest->design.count; place++) {
        const Entry *entry = contest->ranking[place];
        Answers against_best = entry->outcome->answers;
        against_best.truth = best.predictions;
        if (answers_wrong(against_best) == 0 && entry->evaluation->repeats == 1)
            strings_add(&twins, call->arena, design_label(call, &contest->design, entry, NULL));
    }
    if (twins.count)
        result_note(call->result, "the same prediction as the best on every test row: %s",
                    strings_summary(twins, 3, call->arena));
}

static bool compare(Call *call)
{
    static const char *const test_names[] = {
        [TEST_NONE] = "none",
        [TEST_MCNEMAR] = "exact McNemar test",
        [TEST_PERMUTATION] = "paired permutation test",
        [TEST_CORRECTED_T] = "corrected resampled t-test",
    };
    Contest contest = {0};
    Experiment experiment = {.keep_answers = true};
    if (!hold_contest(call, &contest, &experiment))
        return false;
    Result *result = call->result;
    const Entry *best = contest.ranking[0];
    size_t count = contest.design.count, pairs = count * (count - 1) / 2;
    heading_add(call, &best->settings,
                heading_split_text(&experiment.plan, best->evaluation, call->arena));
    const char *verdict = verdict_text(call, &contest, show_ranking(call, &contest));
    sweep_dot_plot(call, &contest.design, contest.ranking, count);
    result_text(result, TONE_STRONG, "%s", verdict);
    field_text(result->fields, "verdict", verdict);
    field_text(result->fields, "test", test_names[contest.comparison.test]);
    note_twins(call, &contest);
    notes_on_evaluation(call, &best->settings, best->evaluation, best->outcome);
    if (contest.comparison.test == TEST_NONE)
        json_object_set(result->fields, "best", json_null());
    else
        result_note(result, "p is from the %s%s", test_names[contest.comparison.test],
                    pairs > 1 ? arena_format(call->arena, ", Holm-adjusted for %zu pairs", pairs)
                              : "");
    return true;
}

const Command command_compare = {
    .name = "compare",
    .arguments = "SETTING VALUES...",
    .summary = "rank settings, and test whether the gaps are more than chance",
    .details =
        "Every entry sees the same splits and is tested against the best: by McNemar's exact test "
        "for "
        "accuracy on one test set, by a paired permutation test for other scores, and by the "
        "corrected "
        "resampled t-test on folds or repeats. p is adjusted over all pairs by Holm's method, and "
        "counts below 0.05.\n"
        "`same neighbors` is the part of a test row's k neighbors that the best entry also picks, "
        "on "
        "up "
        "to 200 rows. A comparison may have 200 entries.",
    .example =
        "compare metric euclidean,manhattan,cosine\nload wine; compare normalize all split cv",
    .pairs = PAIRS_LISTS,
    .run = compare,
};
