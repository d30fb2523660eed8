#include "knnlab/core/study/ranking.h"

#include <assert.h>

static const double significance = 0.05;

static bool neighbors_may_differ(const Sweep *sweep)
{
    for (size_t i = 1; i < sweep->count; i++)
        if (!methods_share_search(&sweep->entries[0].settings.method,
                                  &sweep->entries[i].settings.method))
            return true;
    return false;
}

static bool measure_common_neighbors(const Sweep *sweep, Ranking *ranking, Arena *arena,
                                     Error *error)
{
    Method *methods = ARENA_NEW(arena, Method, sweep->count);
    double *fractions = ARENA_NEW(arena, double, sweep->count);
    for (size_t i = 0; i < sweep->count; i++)
        methods[i] = sweep->entries[i].settings.method;
    const Entry *best = ranking->standings[0].entry;
    if (!comparison_common_neighbors(best->experiment, &best->evaluation->split, methods,
                                     sweep->count, (size_t)(best - sweep->entries), fractions,
                                     error))
        return false;
    for (size_t place = 0; place < ranking->count; place++) {
        Standing *standing = &ranking->standings[place];
        standing->common_neighbors = fractions[standing->entry - sweep->entries];
    }
    return true;
}

static bool predicts_the_same(const Entry *entry, const Entry *best)
{
    if (entry == best || entry->evaluation->repeats > 1) // only the first repeat's answers are kept
        return false;
    Answers against_best = entry->outcome->answers;
    against_best.truth = best->outcome->answers.predictions;
    return answers_wrong(against_best) == 0;
}

bool ranking_run(Sweep *sweep, Ranking *ranking, Arena *arena, Error *error)
{
    size_t count = sweep->count;
    assert(count <= RANKING_MOST_ENTRIES);
    Experiment *experiment = ARENA_NEW(arena, Experiment, 1);
    experiment->keep_answers = true;
    if (!sweep_shared_experiment(sweep, experiment, arena, error))
        return false;
    if (!sweep_run_shared(sweep, experiment, arena, error))
        return false;
    Comparison comparison;
    if (!comparison_run(experiment, sweep->entries->evaluation, count, &comparison, arena, error))
        return false;

    const Entry **order = best_first(sweep, arena);
    const Entry *best = order[0];
    *ranking =
        (Ranking){.standings = ARENA_NEW(arena, Standing, count),
                  .count = count,
                  .test = comparison.test,
                  .top_is_shared = count > 1 && !score_better(experiment->score, entry_score(best),
                                                              entry_score(order[1])),
                  .has_common_neighbors = neighbors_may_differ(sweep)};
    for (size_t place = 0; place < count; place++) {
        const Entry *entry = order[place];
        size_t pair = (size_t)(best - sweep->entries) * count + (size_t)(entry - sweep->entries);
        Standing standing = {.entry = entry,
                             .p_value = comparison.p_values[pair],
                             .p_adjusted = comparison.adjusted[pair],
                             .is_worse = comparison.adjusted[pair] < significance,
                             .predicts_the_same = predicts_the_same(entry, best)};
        ranking->standings[place] = standing;
        ranking->worse_count += standing.is_worse;
    }
    if (ranking->has_common_neighbors)
        return measure_common_neighbors(sweep, ranking, arena, error);
    return true;
}
