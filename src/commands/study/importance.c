#include "knnlab/core/study/importance.h"
#include "commands/common/doubt_report.h"
#include "commands/common/evaluation.h"
#include "commands/common/facts.h"

#include <sys/param.h>

enum { PLOTTED_FEATURES = 15 };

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
    Importances importances;
    if (!importance_measure(&experiment, &call->settings.method, &evaluation, &importances,
                            call->arena, call->error))
        return false;

    Result *result = call->result;
    Score score = experiment.score;
    double intact = evaluation.outcomes->scores[score];
    const Importance *ranked = importances.features;
    size_t count = importances.count;
    field_number(result->fields, score_key(score), intact);
    FactTable features = fact_table(result, "features", call->arena);
    for (size_t i = 0; i < count; i++) {
        Facts *facts = fact_table_add_row(&features);
        fact_text(facts, "feature", call->table->columns[ranked[i].column].name);
        fact_number(facts, "importance", ranked[i].loss);
        fact_number(facts, "deviation", ranked[i].deviation);
    }
    fact_table_export(&features, result);
    show_bars(call, score, ranked, MIN(count, PLOTTED_FEATURES));
    result_text(
        result, TONE_PLAIN, "%s is %s; with %s shuffled it is %s worse (%zu shuffle%s each)",
        score_info(score)->title, score_text(score, intact, call->arena),
        call->table->columns[ranked->column].name, score_text(score, ranked->loss, call->arena),
        importances.shuffles, text_plural(importances.shuffles));
    doubts_show(call);
    if (count > PLOTTED_FEATURES)
        result_note(result, "these are the first %d of %zu features; `export FILE.csv` has all",
                    PLOTTED_FEATURES, count);
    return true;
}

const Command command_importance = {
    .name = "importance",
    .summary = "how much the score depends on each feature",
    .details = "It shuffles one feature at a time among the test rows and measures what the score "
               "loses. Two features that say the same thing can both look unimportant.",
    .example = "load wine; importance normalize none",
    .options = (const Option[]){TITLE_OPTION, {0}},
    .pairs = PAIRS_APPLY,
    .run = importance,
};
