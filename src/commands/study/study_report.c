#include "study_report.h"

#include "commands/common/doubt_report.h"
#include "commands/common/heading.h"
#include "commands/common/values.h"

#include <math.h>
#include <string.h>

enum { NAMED = 4, SCREEN_ENTRIES = 20, SCREEN_BANDS = 2 };

Strings study_common_method(const Call *call, const Settings *settings, const Strings *so_far,
                            Arena *arena)
{
    Strings own = heading_settings(call, settings), common = {0};
    for (size_t i = 0; i < own.count; i++)
        if (!so_far || strings_contain(*so_far, own.items[i]))
            strings_format(&common, arena, "%s", own.items[i]);
    return common;
}

const char *study_split_text(const SplitPlan *plan, Arena *arena)
{
    if (plan->kind == SPLIT_LOO)
        return "leave-one-out";
    const char *kind =
        plan->kind == SPLIT_CV ? arena_format(arena, "%zu-fold cv", plan->folds) : "holdout";
    if (!split_is_random(plan))
        return kind;
    if (plan->repeats > 1)
        return arena_format(arena, "%s, %zu repeats, seed %zu", kind, plan->repeats, plan->seed);
    return arena_format(arena, "%s, seed %zu", kind, plan->seed);
}

static bool scores_differ_in_kind(const Study *study)
{
    for (size_t set = 1; set < study->set_count; set++)
        if (study->sets[set].score != study->sets[0].score)
            return true;
    return false;
}

static void add_heading(Call *call, const Study *study, const StudyRemarks *remarks)
{
    bool has_files = false;
    for (size_t set = 0; set < study->set_count; set++)
        has_files |= study->sets[set].has_test_file;
    Strings parts = {0};
    if (!scores_differ_in_kind(study))
        strings_add(&parts, call->arena, score_info(study->sets->score)->title);
    if (remarks->split)
        strings_add(&parts, call->arena, remarks->split);
    if (has_files)
        strings_add(&parts, call->arena, remarks->split ? "or a set's test file" : "test files");
    result_heading(call->result, "%zu data set%s: %s; %s", study->set_count,
                   text_plural(study->set_count), strings_join(remarks->method, ", ", call->arena),
                   strings_join(parts, ", ", call->arena));
}

static void add_set_fields(Call *call, const Study *study, const StudyRemarks *remarks)
{
    json_t *fields = call->result->fields;
    Strings names = {0}, unranked = {0};
    const char *group = group_key(remarks->groups.items[0]);
    json_t *details = field_array(fields, "dataset_details");
    for (size_t i = 0; i < study->set_count; i++) {
        const StudySet *set = &study->sets[i];
        strings_add(&names, call->arena, set->name);
        if (!set->is_ranked)
            strings_add(&unranked, call->arena, set->name);
        const char *own = group_key(remarks->groups.items[i]);
        if (strcmp(group, own) != 0)
            group = "auto";
        json_t *item = field_item(details);
        field_text(item, "name", set->name);
        field_text(item, "score", score_key(set->score));
        field_count(item, "test_rows", set->rows);
        field_text(item, "group", own);
    }
    field_strings(fields, "datasets", names);
    field_strings(fields, "unranked_datasets", unranked);
    field_text(fields, "group", group);
    json_t *skipped = field_array(fields, "skipped");
    for (size_t i = 0; i < remarks->skipped.count; i++) {
        json_t *item = field_item(skipped);
        field_text(item, "name", remarks->skipped.items[i]);
        field_text(item, "reason", remarks->reasons.items[i]);
    }
}

static json_t *add_entry_fields(json_t *list, const Study *study, const StudyEntry *entry)
{
    json_t *item = field_item(list);
    field_text(item, "entry", entry->label);
    field_count(item, "k", entry->k);
    field_text(item, "metric", entry->metric->name);
    Facts *facts = facts_new(item, study->arena);
    for (size_t i = 0; i < study->list_count; i++) {
        if (entry->values[i])
            setting_text_fact(facts, study->lists[i].setting, entry->values[i]);
        else if (study->lists[i].varies)
            fact_number(facts, study->lists[i].setting->name, NAN);
    }
    json_t *scores = field_array(item, "scores");
    for (size_t set = 0; set < study->set_count; set++)
        json_array_append_new(scores, field_from_number(entry->scores[set]));
    return item;
}

static void show_scores(Call *call, const Study *study, const StudyRanking *ranking)
{
    bool names_scores = scores_differ_in_kind(study);
    Listing *listing = result_listing(call->result, names_scores ? "data set|score" : "data set");
    listing->bands = SCREEN_BANDS;
    for (size_t i = 0; i < ranking->count; i++)
        listing_heading(listing, ranking->entries[i]->label);
    for (size_t set = 0; set < study->set_count; set++) {
        Score score = study->sets[set].score;
        listing_add(listing, TEXT(study->sets[set].name));
        if (names_scores)
            listing_add(listing, TEXT(score_info(score)->name));
        double best = NAN;
        for (size_t i = 0; i < ranking->count; i++)
            if (score_better(score, ranking->entries[i]->scores[set], best))
                best = ranking->entries[i]->scores[set];
        for (size_t i = 0; i < ranking->count; i++) {
            double own = ranking->entries[i]->scores[set];
            Tone tone = score_better(score, best, own) ? TONE_PLAIN : TONE_GOOD;
            listing_add(listing, value_toned(score_value(score, own), tone));
        }
    }
}

static const char *standing_text(const RankTests *tests, size_t place)
{
    const SignedRanks *test = &tests->places[place].against_best;
    if (place == 0)
        return "best";
    if (test->wins + test->losses == 0)
        return "same";
    return rank_tests_is_worse(tests, place) ? "worse" : "undecided";
}

static void show_place(Call *call, const RankTests *tests, size_t place, json_t *item,
                       Listing *listing)
{
    const RankedEntry *ranked = &tests->places[place];
    const SignedRanks *test = &ranked->against_best;
    bool is_worse = rank_tests_is_worse(tests, place);
    field_number(item, "mean_rank", ranked->mean_rank);
    field_count(item, "wins", test->wins);
    field_count(item, "ties", test->ties);
    field_count(item, "losses", test->losses);
    field_number(item, "p_value", place ? test->p_value : NAN);
    field_number(item, "p_adjusted", ranked->p_adjusted);
    field_flag(item, "significant", is_worse);
    field_text(item, "verdict", standing_text(tests, place));

    listing_add(listing, NUMBER(round(100 * ranked->mean_rank) / 100));
    listing_add(listing, NUMBER(place ? (double)test->wins : NAN));
    listing_add(listing, NUMBER(place ? (double)test->ties : NAN));
    listing_add(listing, NUMBER(place ? (double)test->losses : NAN));
    listing_add(listing, TEXT(place ? p_value_text(ranked->p_adjusted, call->arena) : ""));
    listing_add(listing,
                value_toned(TEXT(standing_text(tests, place)), is_worse ? TONE_BAD : TONE_PLAIN));
}

static void show_ranking(Call *call, const Study *study, const StudyRanking *ranking)
{
    json_t *ranked = field_array(call->result->fields, "ranking");
    json_t *unranked = field_array(call->result->fields, "unranked");
    for (size_t i = ranking->tests.count; i < ranking->count; i++)
        add_entry_fields(unranked, study, ranking->entries[i]);
    json_t *friedman = field_object(call->result->fields, "friedman");
    field_number(friedman, "statistic", ranking->tests.friedman_statistic);
    field_number(friedman, "p_value", ranking->tests.friedman_p);
    if (ranking->tests.count == 0)
        return;
    field_count(call->result->fields, "datasets_needed", ranking->tests.sets_needed);
    result_blank(call->result);
    Listing *listing =
        result_listing(call->result, "entry|mean rank|wins|ties|losses|p|against the best");
    listing->screen_rows = SCREEN_ENTRIES;
    for (size_t place = 0; place < ranking->tests.count; place++) {
        const StudyEntry *entry = ranking->entries[place];
        listing_add(listing, TEXT(entry->label));
        show_place(call, &ranking->tests, place, add_entry_fields(ranked, study, entry), listing);
    }
    result_blank(call->result);
}

static const char *verdict_text(const StudyRanking *ranking, Arena *arena)
{
    const RankTests *tests = &ranking->tests;
    if (tests->count == 0)
        return "no two entries have a score on the same data set, so nothing is ranked";
    const char *best = ranking->entries[0]->label;
    size_t others = tests->count - 1, worse = others - tests->places[0].last_undecided;
    if (worse == others && others == 1)
        return arena_format(arena, "%s beats %s by more than chance", best,
                            ranking->entries[1]->label);
    if (worse == others)
        return arena_format(arena, "%s beats all the others by more than chance", best);
    if (worse > 0)
        return arena_format(arena,
                            "%s beats %zu of the %zu others by more than chance; the rest are "
                            "undecided",
                            best, worse, others);
    bool is_shared = tests->places[1].mean_rank == tests->places[0].mean_rank;
    const char *lead = is_shared ? "shares the top rank" : "leads";
    if (ranking->ranked_sets < tests->sets_needed)
        return arena_format(arena,
                            "%s %s, but it takes at least %zu data sets to tell %zu entries "
                            "apart, and this study ranks %zu",
                            best, lead, tests->sets_needed, tests->count, ranking->ranked_sets);
    return arena_format(arena, "%s %s, but beats no other by more than chance", best, lead);
}

static void show_friedman(Call *call, const RankTests *tests)
{
    if (isnan(tests->friedman_p))
        return;
    result_text(call->result, TONE_PLAIN, "Friedman test: statistic %.2f, p %s; %s",
                tests->friedman_statistic, p_value_text(tests->friedman_p, call->arena),
                rank_tests_friedman_rejects(tests) ? "a sign that not all entries are equal"
                                                   : "these ranks could be chance");
}

static void note_sets(Call *call, const Study *study, const StudyRanking *ranking,
                      const StudyRemarks *remarks)
{
    Strings grouped = {0}, unranked = {0};
    for (size_t i = 0; i < study->set_count; i++) {
        if (remarks->groups.items[i])
            strings_format(&grouped, call->arena, "%s by %s", study->sets[i].name,
                           remarks->groups.items[i]);
        if (!study->sets[i].is_ranked && ranking->ranked_sets)
            strings_add(&unranked, call->arena, study->sets[i].name);
    }
    for (size_t i = 0; i < remarks->skipped.count; i++)
        result_note(call->result, "skipped %s: %s", remarks->skipped.items[i],
                    remarks->reasons.items[i]);
    if (unranked.count)
        result_note(call->result, "left out of the ranks, because an entry has no score there: %s",
                    strings_join(unranked, ", ", call->arena));
    if (grouped.count)
        result_note(call->result, "rows stay in their groups: %s",
                    strings_summary(grouped, NAMED, call->arena));
}

// In quotes, if its own commas would run into those of a sentence.
static const char *label_in_prose(const StudyEntry *entry, Arena *arena)
{
    return strchr(entry->label, ',') ? arena_format(arena, "'%s'", entry->label) : entry->label;
}

static void note_entries(Call *call, const Study *study, const StudyRanking *ranking)
{
    Strings unranked = {0}, folded = {0}, reasons = {0};
    for (size_t i = 0; i < study->refusals.count; i++)
        strings_add(&reasons, call->arena, study->refusals.items[i]);
    json_t *missing = field_object(call->result->fields, "missing_scores");
    for (size_t i = 0; i < study->entry_count; i++) {
        const StudyEntry *entry = &study->entries[i];
        const char *label = label_in_prose(entry, call->arena);
        size_t place = 0;
        while (place < ranking->tests.count && ranking->entries[place] != entry)
            place++;
        if (entry->folded_into) {
            strings_format(&folded, call->arena, "%s (as %s)", label, entry->folded_into);
            continue;
        }
        if (place == ranking->tests.count && ranking->tests.count)
            strings_add(&unranked, call->arena, label);
        if (entry->why_missing) {
            field_text(missing, entry->label, entry->why_missing);
            strings_format(&reasons, call->arena, "%s has no score %s", label, entry->why_missing);
        }
    }
    if (unranked.count)
        result_note(call->result, "not ranked, for lack of a score on some set: %s",
                    strings_summary(unranked, SCREEN_ENTRIES, call->arena));
    if (reasons.count)
        result_note(call->result, "%s%s", reasons.count > 1 ? "for example, " : "",
                    reasons.items[0]);
    if (folded.count)
        result_note(call->result, "left out, because they repeat another metric: %s",
                    strings_summary(folded, NAMED, call->arena));
}

void study_report(Call *call, const Study *study, const StudyRanking *ranking,
                  const StudyRemarks *remarks)
{
    Result *result = call->result;
    add_heading(call, study, remarks);
    add_set_fields(call, study, remarks);
    show_scores(call, study, ranking);
    for (size_t i = 0; i < remarks->doubts.count; i++)
        result_text(result, TONE_BAD, "%s", remarks->doubts.items[i]);
    show_ranking(call, study, ranking);
    if (ranking->tests.count)
        study_draw(call, study, ranking);
    show_friedman(call, &ranking->tests);
    const char *verdict = verdict_text(ranking, call->arena);
    result_text(result, TONE_STRONG, "%s", verdict);
    field_text(result->fields, "verdict", verdict);
    note_sets(call, study, ranking, remarks);
    note_entries(call, study, ranking);
    if (ranking->tests.pairs > 1)
        result_note(result,
                    "p is from Wilcoxon's signed-rank test, Holm-Tarone adjusted for %zu pairs",
                    ranking->tests.pairs);
    else if (ranking->tests.pairs)
        result_note(result, "p is from Wilcoxon's signed-rank test");
}
