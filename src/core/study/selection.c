#include "knnlab/core/study/selection.h"

#include "knnlab/core/study/experiment.h"

#include <assert.h>

// Tries each candidate at chosen[count], and leaves the best one there with its score in *best.
static bool find_best_addition(const Experiment *inner, const Method *method, size_t *chosen,
                               size_t count, double *best, Error *error)
{
    Columns candidates = inner->problem->features;
    Problem narrowed = *inner->problem;
    narrowed.features = (Columns){chosen, count + 1};
    Experiment trial = *inner;
    trial.problem = &narrowed;
    size_t best_column = NO_COLUMN;
    for (size_t i = 0; i < candidates.count; i++) {
        if (columns_contain((Columns){chosen, count}, candidates.items[i]))
            continue;
        chosen[count] = candidates.items[i];
        progress_stage(inner->progress, i, candidates.count);
        double score;
        if (!experiment_score(&trial, method, &score, error))
            return false;
        if (best_column == NO_COLUMN || score_better(inner->score, score, *best)) {
            *best = score;
            best_column = candidates.items[i];
        }
    }
    chosen[count] = best_column;
    return true;
}

static bool add_features(const Experiment *inner, const Method *method, Selection *selection,
                         Arena *arena, Error *error)
{
    size_t candidates = inner->problem->features.count;
    assert(candidates > 0);
    size_t *chosen = ARENA_NEW(arena, size_t, candidates);
    double *scores = ARENA_NEW(arena, double, candidates);
    size_t count = 0;
    for (; count < candidates; count++) {
        if (!find_best_addition(inner, method, chosen, count, &scores[count], error))
            return false;
        if (count > 0 && !score_better(inner->score, scores[count], scores[count - 1]))
            break;
    }
    selection->features = (Columns){chosen, count};
    selection->scores = scores;
    return true;
}

static bool choose_features(void *context, const Experiment *inner, NestedChoice *choice,
                            Arena *arena, Error *error)
{
    const NestedChoice *kept = context;
    Selection selection;
    if (!add_features(inner, &kept->method, &selection, arena, error))
        return false;
    *choice = (NestedChoice){kept->method, selection.features};
    return true;
}

bool selection_run(const Experiment *experiment, const Method *method, Selection *selection,
                   Arena *arena, Error *error)
{
    if (!nested_split(experiment, &selection->split, arena, error))
        return false;
    if (!add_features(&selection->split.inner, method, selection, arena, error))
        return false;
    selection->split.outer.intervals = INTERVALS_OF_CHOSEN_SCORE;
    NestedChoice chosen = {*method, selection->features};
    return nested_test(&selection->split, &chosen, choose_features, &chosen, &selection->test,
                       arena, error);
}
