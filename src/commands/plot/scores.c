// The score against k, against two settings, and against the number of training rows.
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/common/values.h"
#include "commands/study/sweep.h"
#include "plots.h"

#include <sys/param.h>

enum { LEARNING_REPEATS = 10, MANY_ROWS = 5000 };

static void show_best(Call *call, const Design *design, const Entry *best)
{
    sweep_fields(call, design, best);
    if (best)
        sweep_show_best(call, design, best);
}

// As if it had been typed.
static void add_pair(Call *call, const char *setting, const char *text)
{
    Word *value = words_next(text, &(size_t){0}, call->arena).words;
    value->length = 0; // it has no place on the line for a caret
    ARENA_PUSH(call->arena, call->pairs, call->pair_count,
               (Pair){setting_find(setting), .value = value});
}

// The rows that train under the call's settings, if it lists no values for the split.
static size_t training_rows(Call *call)
{
    Call trial = *call;
    Experiment experiment = {0};
    Split split;
    bool known =
        call_apply_pairs(&trial, trial.table, &trial.settings) &&
        call_experiment(&trial, &trial.settings, &experiment) &&
        split_draw(&split, experiment.problem, &experiment.plan, 0, trial.arena, trial.error);
    return known ? split_fewest_training(&split) : SIZE_MAX;
}

bool plot_k(Call *call)
{
    Word *values = call->argument_count ? call->arguments : NULL;
    size_t last;
    if (values && call_setting(call, "k"))
        return REFUSE(call, values, "k is given twice");
    if (values && parse_count("k", values->text, 1, DESIGN_ENTRIES, &last, call->error))
        add_pair(call, "k", arena_format(call->arena, "1..%zu", MIN(last, training_rows(call))));
    else if (values)
        ARENA_PUSH(call->arena, call->pairs, call->pair_count,
                   (Pair){setting_find("k"), .value = values});
    call->settings.method.vote.radius = RADIUS_OFF;
    Design design;
    if (!sweep_run(call, &design))
        return false;
    const Entry *best = design_best(&design);
    sweep_plot(call, &design, best);
    show_best(call, &design, best);
    return true;
}

static bool find_two_lists(Call *call, const Design *design, const Factor *lists[2])
{
    size_t count = 0;
    for (size_t f = 0; f < design->factor_count; f++)
        if (design->factors[f].values.count > 1 && count++ < 2)
            lists[count - 1] = &design->factors[f];
    if (count == 2)
        return true;
    error_set(call->error, "a heat map needs lists for two settings, not %zu", count);
    error_hint(call->error, "try `plot heat k 1..15:2 metric euclidean,manhattan,cosine`");
    return false;
}

bool plot_heat(Call *call)
{
    Design design;
    const Factor *lists[2];
    if (call->pair_count == 0)
        add_pair(call, "metric", "euclidean,manhattan,chebyshev,cosine");
    if (!design_build(call, false, &design))
        return false;
    // Two lists leave no room for a range of k, so it stays as it is.
    if (find_two_lists(call, &design, lists) && !call_setting(call, "k"))
        add_pair(call, "k", arena_format(call->arena, "%zu", call->settings.method.vote.k));
    Call trial = *call;
    if (!design_build(&trial, true, &design) || !find_two_lists(call, &design, lists) ||
        !sweep_run(call, &design) || !find_two_lists(call, &design, lists))
        return false;

    double *scores = plot_numbers(call, design.count);
    if (!scores)
        return false;
    for (size_t i = 0; i < design.count; i++)
        scores[i] = entry_score(&design.entries[i]);
    const ScoreInfo *score = score_info(design.entries->experiment->score);
    Plot *plot = plot_begin(call, "%s by %s and %s", score->title, lists[0]->setting->name,
                            lists[1]->setting->name);
    plot->x = (Axis){.label = lists[0]->setting->name, .names = plot_names(call, lists[0]->values)};
    plot->y = (Axis){.label = lists[1]->setting->name, .names = plot_names(call, lists[1]->values)};
    plot->shading = (Shading){.kind = SHADING_TILES,
                              .raster = {plot->x.names.count, plot->y.names.count, scores},
                              .amount = {.label = score->title, .percent = score->percent}};
    const Entry *best = design_best(&design);
    if (best) {
        size_t index = (size_t)(best - design.entries);
        plot_add_mark(call, plot,
                      (Mark){.kind = MARK_BEST,
                             .x = (double)factor_index(lists[0], index),
                             .y = (double)factor_index(lists[1], index)});
    }
    show_best(call, &design, best);
    return true;
}

// A test set of one size, and as many training rows as can be had beside it.
static bool plan_learning(Call *call, Experiment *experiment, size_t *most)
{
    SplitPlan *plan = &experiment->plan;
    if (plan->kind != SPLIT_FILE && (plan->kind != SPLIT_HOLDOUT || plan->test_rows.first)) {
        result_note(call->result, "a learning curve uses random holdouts, whatever the split");
        plan->kind = SPLIT_HOLDOUT;
        plan->test_rows = (RowRange){0};
    }
    if (plan->repeats == 1 && experiment->problem->rows.count <= MANY_ROWS)
        plan->repeats = LEARNING_REPEATS;
    Split split;
    if (!split_draw(&split, experiment->problem, plan, 0, call->arena, call->error))
        return false;
    plan->test_size = (Size){(double)split.tested.count, false};
    *most = split_fewest_training(&split);
    return true;
}

bool plot_learning(Call *call)
{
    static const size_t percents[] = {2, 5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 100};
    enum { STEPS = COUNT_OF(percents) };
    const Method *method = &call->settings.method;
    Experiment experiment = {0};
    Evaluation evaluation = {0};
    size_t most, count = 0;
    double *x = plot_numbers(call, (size_t)4 * STEPS);
    if (!x || !call_experiment(call, &call->settings, &experiment) ||
        !plan_learning(call, &experiment, &most))
        return false;
    double *y = x + STEPS, *low = y + STEPS, *high = low + STEPS;
    const ScoreInfo *score = score_info(experiment.score);
    json_t *points = field_array(call->result->fields, "points");
    size_t least = (vote_by_radius(&method->vote) ? 1 : method->vote.k) +
                   experiment.problem->labels.count; // a balanced sample rounds down
    for (size_t step = 0; step < STEPS; step++) {
        size_t size = most * percents[step] / 100;
        if ((size < least && step + 1 < STEPS) || (count && (double)size <= x[count - 1]))
            continue;
        experiment.plan.train_size = (Size){(double)size, false};
        progress_stage(experiment.progress, step, STEPS);
        if (!evaluate(&experiment, method, 1, &evaluation, call->arena, call->error))
            return false;
        double spread = evaluation_standard_error(&evaluation, evaluation.outcomes);
        x[count] = (double)evaluation.train_rows;
        y[count] = evaluation.outcomes->scores[experiment.score];
        low[count] = y[count] - spread;
        high[count] = score->lower_is_better ? y[count] + spread : MIN(1, y[count] + spread);
        json_t *point = field_item(points);
        field_count(point, "train_rows", evaluation.train_rows);
        field_number(point, score->name, y[count++]);
        field_number(point, "deviation", spread);
    }
    heading_add(call, &call->settings,
                heading_split_text(&experiment.plan, &evaluation, call->arena));
    study_data_from(call->result, points);
    bool repeated = evaluation.repeats > 1;
    Plot *plot = plot_begin(call, "%s against the number of training rows", score->title);
    plot->x = (Axis){.label = "training rows", .whole = true};
    plot->y = (Axis){.label = score->title, .percent = score->percent};
    plot_add_series(call, plot,
                    (Series){.name = repeated ? "mean and standard deviation" : NULL,
                             .kind = SERIES_LINE,
                             .style = 0,
                             .count = count,
                             .x = x,
                             .y = y,
                             .low = repeated ? low : NULL,
                             .high = repeated ? high : NULL});
    return true;
}
