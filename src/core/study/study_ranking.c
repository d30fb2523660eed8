// Ranks the entries of a study, on the largest part of its table that has no gaps.
#include "knnlab/core/study/study.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool repeats_entry(const Study *study, const StudyEntry *entry, const StudyEntry *other)
{
    if (!same_text(entry->metric->ranks_like, other->metric->name))
        return false;
    const Setting *metric = setting_find("metric");
    for (size_t i = 0; i < study->list_count; i++)
        if (study->lists[i].setting != metric && entry->values[i] && other->values[i] &&
            !same_text(entry->values[i], other->values[i]))
            return false;
    for (size_t set = 0; set < study->set_count; set++)
        if (!isnan(entry->scores[set]) && entry->scores[set] != other->scores[set])
            return false;
    return true;
}

static bool has_a_score(const Study *study, const StudyEntry *entry)
{
    for (size_t set = 0; set < study->set_count; set++)
        if (!isnan(entry->scores[set]))
            return true;
    return false;
}

void study_fold_metrics(Study *study)
{
    for (size_t j = 0; j < study->entry_count; j++) {
        StudyEntry *entry = &study->entries[j];
        for (size_t i = 0; i < study->entry_count; i++)
            if (repeats_entry(study, entry, &study->entries[i]) && has_a_score(study, entry))
                entry->folded_into = entry->metric->ranks_like;
    }
}

static bool can_be_ranked(const Study *study, const StudyEntry *entry)
{
    for (size_t set = 0; set < study->set_count; set++)
        if (study->sets[set].is_ranked && isnan(entry->scores[set]))
            return false;
    return !entry->folded_into;
}

// Only the gaps decide this, never the scores. Returns how many sets are ranked.
static size_t choose_sets(Study *study)
{
    double *gaps = ARENA_NEW(study->arena, double, study->set_count);
    size_t *order = ARENA_NEW(study->arena, size_t, study->set_count);
    for (size_t set = 0; set < study->set_count; set++)
        for (size_t i = 0; i < study->entry_count; i++)
            gaps[set] += isnan(study->entries[i].scores[set]) && !study->entries[i].folded_into;
    gsl_sort_index(order, gaps, 1, study->set_count);

    bool *has_gap = ARENA_NEW(study->arena, bool, study->entry_count);
    size_t best_sets = 0, most_scores = 0;
    for (size_t sets = 1; sets <= study->set_count; sets++) {
        size_t whole = 0;
        for (size_t i = 0; i < study->entry_count; i++) {
            has_gap[i] |= isnan(study->entries[i].scores[order[sets - 1]]);
            whole += !has_gap[i] && !study->entries[i].folded_into;
        }
        if (whole >= 2 && whole * sets >= most_scores) {
            most_scores = whole * sets;
            best_sets = sets;
        }
    }
    for (size_t i = 0; i < study->set_count; i++)
        study->sets[order[i]].is_ranked = i < best_sets;
    return best_sets;
}

// Ranks the entries that `ranking` has so far, and puts them in the order of their places.
static bool test_entries(const Study *study, StudyRanking *ranking, Error *error)
{
    size_t count = ranking->count, row = 0;
    double *scores = ARENA_TRY(study->arena, double, count * ranking->ranked_sets, error);
    if (!scores)
        return false;
    bool *is_relative = ARENA_NEW(study->arena, bool, ranking->ranked_sets);
    for (size_t set = 0; set < study->set_count; set++) {
        if (!study->sets[set].is_ranked)
            continue;
        const ScoreInfo *score = score_info(study->sets[set].score);
        double sign = score->lower_is_better ? -1 : 1;
        for (size_t i = 0; i < count; i++)
            scores[row * count + i] = sign * ranking->entries[i]->scores[set];
        is_relative[row++] = score->in_target_units;
    }
    ScoreTable table = {ranking->ranked_sets, count, scores, is_relative};
    if (!rank_tests_run(&table, study->progress, &ranking->tests, study->arena, error))
        return false;
    const StudyEntry **by_place = ARENA_NEW(study->arena, const StudyEntry *, study->entry_count);
    for (size_t place = 0; place < count; place++)
        by_place[place] = ranking->entries[ranking->tests.places[place].entry];
    ranking->entries = by_place;
    return true;
}

bool study_rank(Study *study, StudyRanking *ranking, Error *error)
{
    *ranking =
        (StudyRanking){.entries = ARENA_NEW(study->arena, const StudyEntry *, study->entry_count),
                       .ranked_sets = choose_sets(study),
                       .tests = {.friedman_statistic = NAN, .friedman_p = NAN}};
    const StudyEntry *end = study->entries + study->entry_count;
    for (const StudyEntry *entry = study->entries; entry < end; entry++)
        if (ranking->ranked_sets && can_be_ranked(study, entry))
            ranking->entries[ranking->count++] = entry;
    if (ranking->ranked_sets && !test_entries(study, ranking, error))
        return false;
    for (const StudyEntry *entry = study->entries; entry < end; entry++) {
        bool is_ranked = ranking->ranked_sets && can_be_ranked(study, entry);
        if (!is_ranked && !entry->folded_into && has_a_score(study, entry))
            ranking->entries[ranking->count++] = entry;
    }
    return true;
}

bool study_scores_compare(const Study *study)
{
    const StudySet *first = NULL;
    for (size_t i = 0; i < study->set_count; i++) {
        const StudySet *set = &study->sets[i];
        if (!set->is_ranked)
            continue;
        first = first ? first : set;
        if (set->score != first->score || score_info(set->score)->in_target_units)
            return false;
    }
    return first != NULL;
}

double study_mean_score(const Study *study, const StudyEntry *entry)
{
    double sum = 0, count = 0;
    for (size_t set = 0; set < study->set_count; set++) {
        if (study->sets[set].is_ranked) {
            sum += entry->scores[set];
            count++;
        }
    }
    return sum / count;
}
