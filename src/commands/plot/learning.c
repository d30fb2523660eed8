// The score against the number of training rows.
#include "commands/common/evaluation.h"
#include "commands/common/facts.h"
#include "commands/common/heading.h"
#include "knnlab/core/study/learning_curve.h"
#include "plots.h"

static bool draw_curve(Call *call, const ScoreInfo *score, const LearningCurve *curve)
{
    size_t count = curve->count;
    double *x = plot_numbers(call, 4 * count);
    if (!x)
        return false;
    double *y = x + count, *low = y + count, *high = low + count;
    for (size_t i = 0; i < count; i++) {
        x[i] = (double)curve->points[i].train_rows;
        y[i] = curve->points[i].score;
        low[i] = curve->points[i].error_bar.low;
        high[i] = curve->points[i].error_bar.high;
    }
    Plot *plot = plot_begin(call, "%s against the number of training rows", score->title);
    plot->x = (Axis){.label = "training rows", .whole = true};
    plot->y = (Axis){.label = score->title, .percent = score->percent};
    Series series = {.kind = SERIES_LINE, .count = count, .x = x, .y = y};
    if (curve->last.repeats > 1) {
        series.name = "mean and standard deviation";
        series.low = low;
        series.high = high;
    }
    plot_add_series(call, plot, series);
    return true;
}

bool plot_learning(Call *call)
{
    Experiment experiment = {0};
    if (!call_experiment(call, &call->settings, &experiment))
        return false;
    LearningCurve curve;
    if (!learning_curve_run(&experiment, &call->settings.method, &curve, call->arena, call->error))
        return false;

    if (curve.split_replaced)
        result_note(call->result, "a learning curve uses random holdouts, whatever the split");
    heading_add(call, &call->settings, heading_split_text(&curve.plan, &curve.last, call->arena));
    const ScoreInfo *score = score_info(experiment.score);
    FactTable points = fact_table(call->result, "points", call->arena);
    for (size_t i = 0; i < curve.count; i++) {
        Facts *facts = fact_table_add_row(&points);
        fact_count(facts, "train_rows", curve.points[i].train_rows);
        fact_number(facts, score->name, curve.points[i].score);
        fact_number(facts, "deviation", curve.points[i].standard_error);
    }
    fact_table_export(&points, call->result);
    return draw_curve(call, score, &curve);
}
