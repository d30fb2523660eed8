#include "knnlab/core/study/tuning.h"

#include <assert.h>

typedef struct {
    const Sweep *sweep;
    Tuning *tuning;
} TuningFolds;

// Runs a copy of the sweep, since the entries of the first hold the choice that is kept.
static bool choose_entry(void *context, const Experiment *inner, NestedChoice *choice, Arena *arena,
                         Error *error)
{
    const TuningFolds *folds = context;
    Sweep sweep = *folds->sweep;
    sweep.lists = ARENA_NEW(arena, SettingList, sweep.list_count);
    for (size_t i = 0; i < sweep.list_count; i++)
        sweep.lists[i] = folds->sweep->lists[i];
    if (!sweep_build(&sweep, arena, error) || !sweep_run_shared(&sweep, inner, arena, error))
        return false;
    const Entry *best = best_entry(&sweep);
    *choice = (NestedChoice){best->settings.method, inner->problem->features};

    size_t combination = 0; // in the first sweep, whose list of k may be longer
    for (size_t i = 0; i < sweep.list_count; i++)
        combination +=
            sweep_position(&sweep, &sweep.lists[i], best) * folds->sweep->lists[i].stride;
    Tuning *tuning = folds->tuning;
    tuning->fold_choices[tuning->fold_count++] = folds->sweep->grid[combination];
    return true;
}

bool tuning_run(Sweep *sweep, Tuning *tuning, Arena *arena, Error *error)
{
    Experiment experiment = {0};
    if (!sweep_shared_experiment(sweep, &experiment, arena, error))
        return false;
    if (!nested_split(&experiment, &tuning->split, arena, error))
        return false;
    if (!sweep_run_shared(sweep, &tuning->split.inner, arena, error))
        return false;
    tuning->chosen = best_entry(sweep);
    assert(tuning->chosen);
    tuning->split.may_drop_rows = sweep_varies_rows(sweep);
    tuning->fold_choices = ARENA_NEW(arena, const Entry *, tuning->split.inner.plan.folds);
    tuning->fold_count = 0;
    NestedChoice chosen = {tuning->chosen->settings.method, experiment.problem->features};
    return nested_test(&tuning->split, &chosen, choose_entry, &(TuningFolds){sweep, tuning},
                       &tuning->test, arena, error);
}
