// Rows as time series, as the metric sees them: a query over its neighbors, and two that are
// compared.
#include "commands/common/facts.h"
#include "commands/common/values.h"
#include "knnlab/core/metric/warping.h"
#include "plots.h"

#include <assert.h>
#include <sys/param.h>

enum { MOST_NEIGHBORS = 5, ABOUT_LINKS = 16 };

// Its values are drawn `lift` higher than they are.
static bool add_row(Call *call, Plot *plot, Series series, const double *values, double lift)
{
    double *steps = plot_numbers(call, 2 * series.count);
    if (!steps)
        return false;
    double *heights = steps + series.count;
    for (size_t step = 0; step < series.count; step++) {
        steps[step] = (double)step + 1;
        heights[step] = values[step] + lift;
    }
    series.x = steps;
    series.y = heights;
    plot_add_series(call, plot, series);
    return true;
}

static const Axis STEP_AXIS = {.label = "t", .whole = true};

bool plot_series_neighbors(Call *call, const Model *model, const Query *query)
{
    if (!call->table->is_series || preparation_mixing_step(&model->preparation))
        return true;
    size_t length = model->matrix.columns;
    size_t count = MIN(query->explanation.voter_count, MOST_NEIGHBORS);
    bool has_classes = model->problem->task == TASK_CLASSIFICATION;
    Plot *plot = plot_begin(call, "a query over its %zu nearest series", count);
    plot->x = STEP_AXIS;
    for (size_t i = 0; i < count; i++) {
        size_t row = query->explanation.voters[i].row;
        Series series = {.name = target_text(model->problem, model->truth[row], call->arena),
                         .kind = SERIES_CURVE,
                         .style = has_classes ? (size_t)model->truth[row] : i,
                         .count = length};
        for (size_t earlier = 0; earlier < i; earlier++)
            if (plot->series[earlier].style == series.style)
                series.name = NULL; // the legend names each class once
        if (!add_row(call, plot, series, matrix_row(&model->matrix, row), 0))
            return false;
    }
    if (count < query->explanation.voter_count)
        result_note(call->result, "only the %zu nearest series are drawn", count);
    return add_row(call, plot, (Series){.name = "query", .kind = SERIES_OUTLINE, .count = length},
                   matrix_row(&query->prepared, 0), 0);
}

static bool add_both(Call *call, Plot *plot, const SeriesPair *pair, double lift)
{
    Series first = {.name = "A", .kind = SERIES_CURVE, .count = pair->length}, second = first;
    second.name = "B";
    second.style = 1;
    if (lift > 0)
        first.name = arena_format(call->arena, "A, raised by %s", number_brief(lift).text);
    plot->x = STEP_AXIS;
    return add_row(call, plot, first, pair->x, lift) && add_row(call, plot, second, pair->y, 0);
}

// A round height that sets A clear above B.
static double lift_for(const SeriesPair *pair)
{
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t step = 0; step < pair->length; step++) {
        lowest = fmin(lowest, fmin(pair->x[step], pair->y[step]));
        highest = fmax(highest, fmax(pair->x[step], pair->y[step]));
    }
    double range = fmin(highest - lowest, 1e300);
    if (range < 1e-300)
        return 1;
    double unit = axis_round_step(range / 10);
    return unit * ceil(1.2 * range / unit);
}

// Some of the path's pairs, each a line from A to B. A NaN parts one line from the next.
static bool draw_links(Call *call, const SeriesPair *pair, const WarpingPath *path)
{
    size_t every = howmany(path->count, ABOUT_LINKS);
    assert(every > 0);
    size_t count = 3 * howmany(path->count, every);
    double *x = plot_numbers(call, count), *y = plot_numbers(call, count), lift = lift_for(pair);
    if (!x || !y)
        return false;
    for (size_t i = 0; i < count; i += 3) {
        StepPair link = path->pairs[i / 3 * every];
        x[i] = link.x + 1;
        y[i] = pair->x[link.x] + lift;
        x[i + 1] = link.y + 1;
        y[i + 1] = pair->y[link.y];
        x[i + 2] = y[i + 2] = NAN;
    }
    Plot *plot = plot_begin(call, "the steps that the warping path pairs");
    plot_add_series(
        call, plot,
        (Series){.name = "paired steps", .kind = SERIES_GUIDE, .count = count, .x = x, .y = y});
    return add_both(call, plot, pair, lift);
}

// The diagonal, and the edges of a window that leaves some pairs out.
static bool draw_guides(Call *call, Plot *plot, const SeriesPair *pair)
{
    enum { POINTS = 5 };
    double last = (double)pair->length, window = (double)pair->window;
    bool limited = pair->window + 1 < pair->length;
    const double edges[2][POINTS] = {{1, last - window, NAN, 1 + window, last},
                                     {1 + window, last, NAN, 1, last - window}};
    double *x = plot_numbers(call, POINTS), *y = plot_numbers(call, POINTS);
    if (!x || !y)
        return false;
    for (size_t i = 0; i < POINTS; i++) {
        x[i] = limited ? edges[0][i] : 1 + (last - 1) * (double)i / (POINTS - 1);
        y[i] = limited ? edges[1][i] : x[i];
    }
    plot_add_series(call, plot,
                    (Series){.name = limited ? "window" : "no warping",
                             .kind = SERIES_GUIDE,
                             .count = POINTS,
                             .x = x,
                             .y = y});
    return true;
}

static bool draw_path(Call *call, const SeriesPair *pair, const WarpingPath *path)
{
    double *x = plot_numbers(call, path->count), *y = plot_numbers(call, path->count);
    if (!x || !y)
        return false;
    FactTable table = fact_table(call->result, "path", call->arena);
    for (size_t i = 0; i < path->count; i++) {
        StepPair step = path->pairs[i];
        x[i] = step.x + 1;
        y[i] = step.y + 1;
        Facts *facts = fact_table_add_row(&table);
        fact_count(facts, "a", step.x + 1);
        fact_count(facts, "b", step.y + 1);
        fact_number(facts, "gap", fabs(pair->x[step.x] - pair->y[step.y]));
    }
    fact_table_export(&table, call->result);
    Plot *plot = plot_begin(call, "the warping path");
    plot->x = (Axis){.label = "step of A", .whole = true};
    plot->y = (Axis){.label = "step of B", .whole = true};
    if (!draw_guides(call, plot, pair))
        return false;
    plot_add_series(
        call, plot,
        (Series){
            .name = "warping path", .kind = SERIES_CURVE, .count = path->count, .x = x, .y = y});
    return true;
}

bool plot_series_pair(Call *call, const Metric *metric, const double *a, const double *b)
{
    SeriesPair pair = {a, b, metric->columns, 0};
    if (!metric->chosen->warping_window)
        return add_both(call, plot_begin(call, "two series"), &pair, 0);
    pair.window = metric->chosen->warping_window(metric);
    WarpingPath path;
    if (!warping_path(&pair, &path, call->arena, call->error))
        return false;
    return draw_path(call, &pair, &path) && draw_links(call, &pair, &path);
}
