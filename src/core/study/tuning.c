#include "knnlab/core/study/tuning.h"

#include <assert.h>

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
    return nested_test(&tuning->split, &tuning->chosen->settings.method, &tuning->test, arena,
                       error);
}
