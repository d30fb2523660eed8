#include "knnlab/core/study/importance.h"

#include "knnlab/base/statistics.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

// A small test set is shuffled more often, to steady the mean.
enum { MOST_SHUFFLES = 10, PREDICTIONS_WANTED = 3000 };

static int by_falling_loss(const void *a, const void *b)
{
    const Importance *x = a, *y = b;
    if (x->loss > y->loss)
        return -1;
    if (x->loss < y->loss)
        return 1;
    return x->column < y->column ? -1 : 1;
}

static bool evaluate_shuffled(Experiment experiment, const Method *method, size_t rounds,
                              Evaluation *evaluation, Arena *arena, Error *error)
{
    size_t count = experiment.problem->features.count * rounds;
    Method *methods = ARENA_TRY(arena, Method, count, error);
    if (!methods)
        return false;
    for (size_t i = 0; i < count; i++)
        methods[i] = *method;
    experiment.shuffle_rounds = rounds;
    return evaluate(&experiment, methods, count, evaluation, arena, error);
}

bool importance_measure(const Experiment *experiment, const Method *method,
                        const Evaluation *intact, Importances *importances, Arena *arena,
                        Error *error)
{
    assert(intact->scored > 0);
    Columns features = experiment->problem->features;
    size_t shuffles = MIN(howmany(PREDICTIONS_WANTED, intact->scored), MOST_SHUFFLES);
    Evaluation shuffled;
    if (!evaluate_shuffled(*experiment, method, shuffles, &shuffled, arena, error))
        return false;
    double intact_score = intact->outcomes->scores[experiment->score];
    bool lower_is_better = score_info(experiment->score)->lower_is_better;
    Importance *measured = ARENA_NEW(arena, Importance, features.count);
    for (size_t feature = 0; feature < features.count; feature++) {
        double losses[MOST_SHUFFLES];
        for (size_t round = 0; round < shuffles; round++) {
            double score = shuffled.outcomes[feature * shuffles + round].scores[experiment->score];
            losses[round] = lower_is_better ? score - intact_score : intact_score - score;
        }
        measured[feature] = (Importance){features.items[feature], statistics_mean(losses, shuffles),
                                         statistics_deviation(losses, shuffles)};
    }
    qsort(measured, features.count, sizeof *measured, by_falling_loss);
    *importances = (Importances){measured, features.count, shuffles};
    return true;
}
