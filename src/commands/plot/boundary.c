// What a model on two axes predicts everywhere: regions, a surface, or with one feature a curve.
#include "scatter.h"

#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "knnlab/core/study/plane_score.h"
#include "knnlab/data/table/bayes.h"

#include <sys/param.h>

// A slide is drawn finer only where that is quick, since it cannot be cancelled.
enum { FINE_ROWS = 3000, FINE_K = 200, CURVE_POINTS = 1000, MOST_COLUMNS = 400, MOST_LINES = 120 };

// Rows x rows x features. Past this, scoring all features would hold up the picture for seconds.
static const double most_scored_steps = 2e10;

// Fills a raster whose size is given. Returns the route of the search, or NULL.
static const char *predict_raster(const Scatter *scatter, Raster *raster, Arena *arena,
                                  Error *error)
{
    Regions regions = {.columns = raster->columns, .rows = raster->rows};
    for (size_t axis = 0; axis < 2; axis++)
        regions.window[axis] = (Range){scatter->window[axis].low, scatter->window[axis].high};
    if (!plane_predict(&scatter->plane, &regions, arena, error))
        return NULL;
    raster->values = regions.predictions;
    return regions.route;
}

static bool refine(const void *source, Raster *raster, Arena *arena)
{
    Error error;
    return predict_raster(source, raster, arena, &error) != NULL;
}

static bool draw_curve(Call *call, const Scatter *scatter, const Raster *raster)
{
    double *x = plot_numbers(call, raster->columns);
    for (size_t i = 0; x && i < raster->columns; i++)
        x[i] = axis_range_value(&scatter->window[0], ((double)i + 0.5) / (double)raster->columns);
    plot_add_series(call, scatter->plot,
                    (Series){.name = "prediction",
                             .kind = SERIES_CURVE,
                             .style = 1,
                             .count = raster->columns,
                             .x = x,
                             .y = raster->values});
    return x != NULL;
}

// One pixel for each half cell of the screen; a surface is smooth enough with half as many across.
static Raster raster_for(const Host *host, const Plane *plane)
{
    size_t columns = (size_t)MIN(MAX(host->width, 40), MOST_COLUMNS);
    size_t lines = (size_t)MIN(MAX(host->height, 12), MOST_LINES);
    if (plane->problem.features.count == 1)
        return (Raster){CURVE_POINTS, 1, NULL};
    return plane->problem.labels.count ? (Raster){columns, 2 * lines, NULL}
                                       : (Raster){columns / 2, lines, NULL};
}

static const char *title_for(const Problem *problem, bool is_curve)
{
    if (problem->task == TASK_CLASSIFICATION)
        return "decision regions";
    return is_curve ? "fitted curve" : "fitted surface";
}

// The picture stands without the scores, so only Ctrl-C is a failure.
static bool show_scores(Call *call, const Scatter *scatter)
{
    const Settings *settings = &call->settings;
    size_t features = scatter->problem->features.count,
           axes = scatter->plane.problem.features.count;
    if (pow((double)scatter->problem->rows.count, 2) * (double)features > most_scored_steps) {
        result_note(call->result, "a model on all features may do far better: `eval` scores it");
        return true;
    }
    Experiment experiment = {.progress = call->host->progress};
    PlaneScores scores;
    Error error;
    if (!experiment_from_settings(&experiment, settings, call->table, false, call->arena, &error) ||
        !plane_scores(&scatter->plane, &experiment, &settings->method, &scores, &error))
        return progress_check(call->host->progress, call->error);
    if (isnan(scores.of_axes))
        return true;
    Score score = experiment.score;
    result_text(call->result, TONE_PLAIN, "%s as in `eval`: %s on %s, %s on all %zu feature%s",
                score_info(score)->title, score_text(score, scores.of_axes, call->arena),
                axes == 1 ? "this axis" : "these two axes",
                score_text(score, scores.of_all, call->arena), features, text_plural(features));
    json_t *fields = call->result->fields;
    field_number(field_object(fields, "axes_model"), score_key(score), scores.of_axes);
    field_number(field_object(fields, "full_model"), score_key(score), scores.of_all);
    return true;
}

static bool read_window(Call *call, Scatter *scatter)
{
    const Word *word = call_option(call, "upto");
    if (!word)
        return true;
    double end;
    if (!number_parse(word->text, &end) || !(end > 0))
        return REFUSE(call, word, "upto must be a number above 0, not '%s'", word->text);
    for (size_t axis = 0; axis < 2; axis++)
        if (!scatter->levels[axis].count)
            scatter->window[axis] = (AxisRange){0, end, 1};
    return true;
}

// It is known only on the generator's own two features, for its own classes.
static bool draw_bayes_boundary(Call *call, const Scatter *scatter)
{
    const PlaneAxis *axes = scatter->plane.axes;
    if (axes[0].kind != PLANE_FEATURE || axes[1].kind != PLANE_FEATURE ||
        scatter->problem->target != call->table->target)
        return true;
    BayesBoundary boundary = {.columns = {axes[0].index, axes[1].index}};
    for (size_t axis = 0; axis < 2; axis++)
        boundary.window[axis] = (Range){scatter->window[axis].low, scatter->window[axis].high};
    if (!bayes_boundary(call->table, &boundary, call->host->progress, call->error))
        return false;
    if (boundary.count)
        plot_add_series(call, scatter->plot,
                        (Series){.name = "Bayes boundary",
                                 .kind = SERIES_OUTLINE,
                                 .count = boundary.count,
                                 .x = boundary.x,
                                 .y = boundary.y});
    return true;
}

static bool draw_panel(Call *call)
{
    scatter_keep_memory(call);
    const Problem *problem = call_problem(call, &call->settings);
    Scatter *scatter = problem ? scatter_of_arguments(call, problem, PREFER_FEATURES) : NULL;
    if (!scatter || !read_window(call, scatter))
        return false;
    if (!plane_fit(&scatter->plane, call->host->progress, call->arena, call->error))
        return false;
    Plane *plane = &scatter->plane;
    Raster raster = raster_for(call->host, plane);
    const char *route = predict_raster(scatter, &raster, call->arena, call->error);
    if (!route)
        return false;
    plane->model.progress = NULL; // it belongs to this command, which the model outlives

    bool classes = problem->labels.count > 0, curve = !classes && raster.rows == 1;
    heading_add_all_rows(call, &plane->model);
    scatter_use_model(scatter, &plane->model);
    const char *caveat = scatter_model_caveat(scatter, call->arena);
    const char *title = arena_format(call->arena, "%s%s", title_for(problem, curve), caveat);
    if (!scatter_draw(call, scatter, title, true))
        return false;
    if (*caveat && !show_scores(call, scatter))
        return false;
    scatter_fix_axes(scatter);
    if (curve)
        return draw_curve(call, scatter, &raster);
    if (!classes)
        scatter->plot->series[0].style = 1; // not blue, as the surface is
    bool quick = plane->model.rival || plane->model.rows.count <= FINE_ROWS ||
                 (search_took_tree(route) && plane->method.vote.k <= FINE_K &&
                  !vote_by_radius(&plane->method.vote));
    scatter->plot->shading =
        (Shading){.kind = classes ? SHADING_REGIONS : SHADING_SURFACE,
                  .raster = raster,
                  .amount = {.label = call->table->columns[problem->target].name},
                  .refine = quick && raster.rows > 1 ? refine : NULL,
                  .source = scatter};
    return !classes || draw_bayes_boundary(call, scatter);
}

bool plot_boundary(Call *call)
{
    return plot_in_panels(call, draw_panel);
}
