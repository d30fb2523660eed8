#include "knnlab/core/study/best.h"

#include <assert.h>

double entry_score(const Entry *entry)
{
    assert(entry->outcome);
    return entry->outcome->scores[entry->experiment->score];
}

static bool ranks_above(const Entry *a, const Entry *b)
{
    Score score = a->experiment->score;
    if (score_better(score, entry_score(a), entry_score(b)))
        return true;
    if (score_better(score, entry_score(b), entry_score(a)))
        return false;
    return a->settings.method.vote.k < b->settings.method.vote.k;
}

const Entry *best_entry(const Sweep *sweep)
{
    const Entry *best = NULL;
    for (const Entry *entry = sweep->entries; entry < sweep->entries + sweep->count; entry++) {
        if (entry->experiment->plan.kind == SPLIT_TRAIN)
            continue;
        if (entry->experiment->score != sweep->entries->experiment->score)
            continue;
        if (best && entry->experiment != best->experiment)
            return NULL;
        if (!best || ranks_above(entry, best))
            best = entry;
    }
    return best;
}

bool best_compare(const Sweep *sweep, Standings *standings, Arena *arena, Error *error)
{
    const Entry *best = best_entry(sweep);
    *standings = (Standings){.best = best};
    if (!best)
        return true;
    return comparison_run(best->experiment, best->evaluation, best->outcome, &standings->comparison,
                          arena, error);
}

const Difference *standings_difference(const Standings *standings, const Entry *entry)
{
    if (!standings->best || entry->evaluation != standings->best->evaluation)
        return NULL;
    return &standings->comparison.differences[entry->outcome - entry->evaluation->outcomes];
}

bool standings_is_worse(const Standings *standings, const Entry *entry)
{
    const Difference *difference = standings_difference(standings, entry);
    return difference && difference->verdict == VERDICT_WORSE;
}

// An insertion sort: it is stable, and needs no strict order from scores that are nearly equal.
const Entry **best_first(const Sweep *sweep, Arena *arena)
{
    const Entry **order = ARENA_NEW(arena, const Entry *, sweep->count);
    for (size_t i = 0; i < sweep->count; i++) {
        size_t place = i;
        for (; place > 0 && ranks_above(&sweep->entries[i], order[place - 1]); place--)
            order[place] = order[place - 1];
        order[place] = &sweep->entries[i];
    }
    return order;
}

const Entry *best_within_one_error(const Sweep *sweep, const SettingList *list, const Entry *best)
{
    assert(list->setting->smooths);
    Score score = best->experiment->score;
    Interval bar = experiment_error_bar(best->experiment, best->evaluation, best->outcome);
    double worst_allowed = score_info(score)->lower_is_better ? bar.high : bar.low;
    size_t first = best->combination - sweep_position(sweep, list, best) * list->stride;
    const Entry *smoothest = best;
    for (size_t position = 0; position < list->count; position++) {
        const Entry *entry = sweep->grid[first + position * list->stride];
        if (score_better(score, worst_allowed, entry_score(entry)))
            continue;
        if (entry->settings.method.vote.k > smoothest->settings.method.vote.k)
            smoothest = entry;
    }
    return smoothest;
}

double series_mean_score(const Sweep *sweep, const SettingList *list, size_t series)
{
    double sum = 0;
    for (size_t position = 0; position < list->count; position++)
        sum += entry_score(sweep_series_entry(sweep, list, series, position));
    return sum / (double)list->count;
}
