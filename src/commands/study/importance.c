// Permutation importance (Breiman, 2001): how much worse the score gets when one feature's values
// are shuffled among the test rows.
#include "commands/common/evaluation.h"
#include "commands/common/values.h"
#include "knnlab/base/statistics.h"

#include <stdlib.h>
#include <sys/param.h>

// A small test set is shuffled more often, to steady the mean.
enum { MOST_ROUNDS = 10, PREDICTIONS_WANTED = 3000, PLOTTED_FEATURES = 15 };

typedef struct {
    size_t column;
    double loss, deviation;
} Importance;

static bool measure(Call *call, Experiment experiment, double intact, size_t feature, size_t rounds,
                    Importance *importance)
{
    Columns features = experiment.problem->features;
    double losses[MOST_ROUNDS];
    bool ok = true;
    for (size_t round = 0; round < rounds && ok; round++) {
        Arena scratch = {0};
        Evaluation evaluation;
        experiment.shuffle = &(FeatureShuffle){feature, round};
        progress_stage(experiment.progress, feature * rounds + round, features.count * rounds);
        ok = evaluate(&experiment, &call->settings.method, 1, &evaluation, &scratch, call->error);
        double change = ok ? evaluation.outcomes->scores[experiment.score] - intact : NAN;
        losses[round] = score_info(experiment.score)->lower_is_better ? change : 0 - change;
        arena_free(&scratch);
    }
    if (ok)
        *importance = (Importance){features.items[feature], statistics_mean(losses, rounds),
                                   statistics_deviation(losses, rounds)};
    return ok;
}

static int by_falling_loss(const void *a, const void *b)
{
    const Importance *x = a, *y = b;
    if (x->loss > y->loss || x->loss < y->loss)
        return x->loss > y->loss ? -1 : 1;
    return x->column < y->column ? -1 : 1;
}

static void show_bars(Call *call, Score score, const Importance *ranked, size_t count)
{
    Arena *arena = &call->result->arena;
    Plot *plot = result_plot(call->result);
    double *x = ARENA_NEW(arena, double, 2 * count), *y = x + count;
    for (size_t i = 0; i < count; i++) {
        strings_format(&plot->y.names, arena, "%s", call->table->columns[ranked[i].column].name);
        x[i] = ranked[i].loss;
        y[i] = (double)i;
    }
    const ScoreInfo *info = score_info(score);
    plot->x = (Axis){.label = arena_format(arena, "%s %s when shuffled", info->title,
                                           info->lower_is_better ? "added" : "lost"),
                     .percent = info->percent};
    plot->data_name = arena_format(arena, "%s", call->table->name);
    plot->title = "what each feature is worth";
    ARENA_PUSH(arena, plot->series, plot->series_count,
               (Series){NULL, SERIES_BARS, 0, count, x, .y = y});
}

static bool importance(Call *call)
{
    Experiment experiment = {0};
    Evaluation evaluation;
    if (!call_evaluate(call, &experiment, &evaluation))
        return false;
    Result *result = call->result;
    Score score = experiment.score;
    double intact = evaluation.outcomes->scores[score];
    size_t count = experiment.problem->features.count;
    size_t rounds = MIN(howmany(PREDICTIONS_WANTED, evaluation.scored), MOST_ROUNDS);
    Importance *ranked = ARENA_NEW(call->arena, Importance, count);
    for (size_t feature = 0; feature < count; feature++)
        if (!measure(call, experiment, intact, feature, rounds, &ranked[feature]))
            return false;
    qsort(ranked, count, sizeof *ranked, by_falling_loss);

    field_number(result->fields, score_info(score)->name, intact);
    json_t *features = field_array(result->fields, "features");
    for (size_t i = 0; i < count; i++) {
        json_t *object = field_item(features);
        field_text(object, "feature", call->table->columns[ranked[i].column].name);
        field_number(object, "importance", ranked[i].loss);
        field_number(object, "deviation", ranked[i].deviation);
    }
    study_data_from(result, features);
    show_bars(call, score, ranked, MIN(count, PLOTTED_FEATURES));
    result_text(result, TONE_PLAIN,
                "%s is %s; with %s shuffled it is %s worse (%zu shuffle%s each)",
                score_info(score)->title, score_text(score, intact, call->arena),
                call->table->columns[ranked->column].name,
                score_text(score, ranked->loss, call->arena), rounds, text_plural(rounds));
    if (count > PLOTTED_FEATURES)
        result_note(result, "these are the first %d of %zu features; `export FILE.csv` has all",
                    PLOTTED_FEATURES, count);
    return true;
}

const Command command_importance = {
    .name = "importance",
    .arguments = "",
    .summary = "how much the score depends on each feature",
    .details = "It shuffles one feature at a time among the test rows and measures what the score "
               "loses. Two "
               "features that say the same thing can both look unimportant.",
    .example = "load wine; importance normalize none",
    .pairs = PAIRS_APPLY,
    .run = importance,
};
