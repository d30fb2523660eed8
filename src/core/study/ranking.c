#include "knnlab/core/study/ranking.h"

#include <assert.h>

static bool neighbors_may_differ(const Sweep *sweep)
{
    for (size_t i = 1; i < sweep->count; i++)
        if (!methods_share_search(&sweep->entries[0].settings.method,
                                  &sweep->entries[i].settings.method))
            return true;
    return false;
}

static void measure_common_neighbors(const Sweep *sweep, Ranking *ranking, Arena *arena)
{
    Method *methods = ARENA_NEW(arena, Method, sweep->count);
    for (size_t i = 0; i < sweep->count; i++)
        methods[i] = sweep->entries[i].settings.method;
    const Entry *first = ranking->order[0];
    ranking->common_neighbors = ARENA_NEW(arena, double, sweep->count);
    comparison_common_neighbors(first->evaluation, methods, (size_t)(first - sweep->entries),
                                ranking->common_neighbors);
}

bool ranking_run(Sweep *sweep, Ranking *ranking, Arena *arena, Error *error)
{
    assert(sweep->count <= RANKING_MOST_ENTRIES);
    Experiment *experiment = ARENA_NEW(arena, Experiment, 1);
    if (!sweep_shared_experiment(sweep, experiment, arena, error))
        return false;
    experiment->keep_neighbors = neighbors_may_differ(sweep);
    if (!sweep_run_shared(sweep, experiment, arena, error))
        return false;
    const Entry **order = best_first(sweep, arena);
    *ranking = (Ranking){.order = order};
    if (sweep->count > 1)
        ranking->top_is_shared =
            !score_better(experiment->score, entry_score(order[0]), entry_score(order[1]));
    if (!best_compare(sweep, &ranking->standings, arena, error))
        return false;
    if (experiment->keep_neighbors)
        measure_common_neighbors(sweep, ranking, arena);
    return true;
}
