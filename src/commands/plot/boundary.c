// What a model on two axes predicts everywhere: regions, a surface, or with one feature a curve.
#include "scatter.h"

#include "commands/common/evaluation.h"
#include "commands/common/heading.h"

#include <sys/param.h>

// A slide is drawn finer only where that is quick, since it cannot be cancelled.
enum { FINE_ROWS = 3000, FINE_K = 200, CURVE_POINTS = 1000, MOST_COLUMNS = 400, MOST_LINES = 120 };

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

bool plot_boundary(Call *call)
{
    scatter_keep_memory(call);
    const Problem *problem = call_problem(call, &call->settings);
    Scatter *scatter = problem ? scatter_of_arguments(call, problem, PREFER_FEATURES) : NULL;
    if (!scatter || !plane_fit(&scatter->plane, call->host->progress, call->arena, call->error))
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
    const char *title = arena_format(call->arena, "%s%s", title_for(problem, curve),
                                     scatter_model_caveat(scatter, call->arena));
    if (!scatter_draw(call, scatter, title, true))
        return false;
    scatter_fix_axes(scatter);
    if (curve)
        return draw_curve(call, scatter, &raster);
    if (!classes)
        scatter->plot->series[0].style = 1; // not blue, as the surface is
    bool quick = plane->model.rows.count <= FINE_ROWS ||
                 (search_took_tree(route) && plane->method.vote.k <= FINE_K &&
                  !vote_by_radius(&plane->method.vote));
    scatter->plot->shading =
        (Shading){.kind = classes ? SHADING_REGIONS : SHADING_SURFACE,
                  .raster = raster,
                  .amount = {.label = call->table->columns[problem->target].name},
                  .refine = quick && raster.rows > 1 ? refine : NULL,
                  .source = scatter};
    return true;
}
