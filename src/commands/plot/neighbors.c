// A query among the rows, its neighbors, and the ball that the metric draws through the last.
#include "scene.h"

#include <string.h>
#include <sys/param.h>

enum { MOST_ZOOM = 1 << 20 };

// Left to itself the plot zooms in until the ball is this much of its height.
static const double least_ball = 0.3;

typedef struct {
    Scene *scene;
    const Model *model; // the plane's, or one on all features
    Query query;
    double place[2];            // of the query on the axes
    const Feature *features[2]; // the axes in that model, where they are numbers that vary
    double *ball[2];            // its outline; NULL if there is none to draw
} Hood;

static bool read_value(Call *call, const Scene *scene, size_t axis, const char *text, double *value)
{
    const Column *column = &scene->plane.table.columns[axis];
    for (size_t level = 0; level < column->level_count; level++) {
        *value = (double)level;
        if (strcmp(column->levels[level], text) == 0)
            return true;
    }
    *value = NAN;
    if (strcmp(text, "?") == 0 || (column->kind == COLUMN_NUMBER && number_parse(text, value)))
        return true;
    if (column->level_count)
        return refuse_unknown(column->name, text, scene->levels[axis], call->error);
    return FAIL(call->error, "%s needs a number, not '%s'", column->name, text);
}

static bool ask_plane(Call *call, Hood *hood, Strings values)
{
    Scene *scene = hood->scene;
    Plane *plane = &scene->plane;
    Table *table = ARENA_NEW(call->arena, Table, 1);
    *table = plane->table;
    table->cells = ARENA_NEW(call->arena, double, 2);
    for (size_t axis = 0; axis < plane->problem.features.count; axis++) {
        table->cells[axis] = scene_middle(scene, axis);
        if (values.count && !read_value(call, scene, axis, values.items[axis], &table->cells[axis]))
            return false;
    }
    hood->model = &plane->model;
    hood->query = (Query){.table = table};
    return plane_fit(plane, call->host->progress, call->arena, call->error) &&
           working_find(call, hood->model, &hood->query);
}

static bool ask_all_features(Call *call, Hood *hood, Strings values)
{
    const Problem *problem = hood->scene->problem;
    for (size_t axis = 0; axis < 2; axis++) {
        PlaneAxis along = hood->scene->plane.axes[axis];
        if (along.kind != PLANE_FEATURE || !columns_contain(problem->features, along.index))
            return REFUSE(call, call_option(call, "axes"),
                          "a query on all features needs two of them for axes");
    }
    Model *model = ARENA_NEW(call->arena, Model, 1);
    hood->model = model;
    hood->query = (Query){.table = working_typed_row(call, problem->features, values)};
    return hood->query.table &&
           model_check_k(&call->settings.method.vote, problem->rows.count, call->error) &&
           study_model(call, problem, hood->query.table, model) &&
           working_find(call, model, &hood->query);
}

static void place_query(Hood *hood)
{
    const Plane *plane = &hood->scene->plane;
    const Preparation *preparation = &hood->model->preparation;
    hood->place[1] = hood->query.working.prediction; // where y is the target
    for (size_t f = 0; f < preparation->feature_count; f++) {
        const Feature *feature = &preparation->features[f];
        for (size_t axis = 0; axis < plane->problem.features.count; axis++) {
            if (feature->source != (hood->model == &plane->model ? axis : plane->axes[axis].index))
                continue;
            const Column *column = &plane->table.columns[axis];
            double cell = table_row(hood->query.table, 0)[feature->source];
            hood->place[axis] = !isnan(cell)                  ? cell
                                : column->kind == COLUMN_TEXT ? (double)column->level_count
                                                              : feature->fill;
            if (!column->level_count && feature_unit(feature) > 0)
                hood->features[axis] = feature;
        }
    }
}

static double half_window(const Scene *scene, size_t axis)
{
    return fabs(scene->window[axis].high / 2 - scene->window[axis].low / 2);
}

static void trace_ball(Call *call, Hood *hood)
{
    const Working *working = &hood->query.working;
    const VoteRule *rule = &call->settings.method.vote;
    if (!hood->features[0] || !hood->features[1])
        return;
    double radius =
        vote_by_radius(rule) ? rule->radius : working->voters[working->voter_count - 1].distance;
    double far[2];
    for (size_t axis = 0; axis < 2; axis++) {
        far[axis] = 8 * half_window(hood->scene, axis) +
                    2 * fabs(hood->place[axis] - scene_middle(hood->scene, axis));
        hood->ball[axis] = ARENA_NEW(call->arena, double, BALL_POINTS);
    }
    plane_ball(hood->model, hood->features, matrix_row(&hood->query.prepared, 0), radius, far,
               hood->ball, call->arena);
    for (size_t i = 0; i < (size_t)2 * BALL_POINTS; i++)
        hood->ball[i % 2][i / 2] += hood->place[i % 2];
    field_number(call->result->fields, "radius", radius);
}

// The longer half of the window and the ball's reach are compared in scaled units, as they are
// drawn.
static size_t fitting_zoom(const Hood *hood)
{
    double reach = 0, window = 0;
    for (size_t axis = 0; axis < 2 && hood->ball[0]; axis++) {
        double unit = feature_unit(hood->features[axis]);
        window = fmax(window, unit * half_window(hood->scene, axis) / (axis ? 1 : 2));
        for (size_t i = 0; i < BALL_POINTS; i++)
            reach = fmax(reach, unit * fabs(hood->ball[axis][i] - hood->place[axis]));
    }
    if (!(reach > window / MOST_ZOOM && reach < window * least_ball))
        return 1;
    return (size_t)ceil(1.5 * least_ball * window / reach);
}

// Without a zoom, given or chosen, the axes are left to take in the query and the ball.
static void frame(Call *call, Hood *hood, size_t zoom)
{
    Scene *scene = hood->scene;
    if (hood->ball[0])
        scene->plot->aspect = feature_unit(hood->features[1]) / feature_unit(hood->features[0]);
    bool given = zoom > 0;
    zoom = given ? zoom : fitting_zoom(hood);
    field_count(call->result->fields, "zoom", zoom);
    if (!given && zoom == 1)
        return;
    if (!given)
        result_note(call->result, "magnified %zu times; `zoom 1` shows all the rows", zoom);
    for (size_t axis = 0; axis < scene->plane.problem.features.count && zoom > 1; axis++) {
        double half = half_window(scene, axis) / (double)zoom;
        scene->window[axis] = (Ruler){hood->place[axis] - half, hood->place[axis] + half, 0};
    }
    scene_frame(scene);
}

// On one feature the ball is a stretch of it, between two upright lines.
static void draw_stretch(Call *call, const Hood *hood)
{
    const Scene *scene = hood->scene;
    const Working *working = &hood->query.working;
    double reach = 0;
    for (size_t i = 0; i < working->voter_count; i++) {
        size_t row = hood->model->rows.items[working->voters[i].row];
        reach = fmax(reach, fabs(plane_coordinate(&scene->plane, row, 0) - hood->place[0]));
    }
    double left = hood->place[0] - reach, right = hood->place[0] + reach;
    double low = scene->window[1].low, high = scene->window[1].high;
    const double corners[2][5] = {{left, left, NAN, right, right}, {low, high, NAN, low, high}};
    double *x = memcpy(arena_get(call->arena, 1, sizeof corners), corners, sizeof corners);
    plot_add_series(
        call, scene->plot,
        (Series){.name = NULL, .kind = SERIES_OUTLINE, .style = 0, .count = 5, .x = x, .y = x + 5});
}

static void draw_neighbors(Call *call, const Hood *hood)
{
    const Scene *scene = hood->scene;
    const Problem *problem = scene->problem;
    const Working *working = &hood->query.working;
    Grid *grid = result_data(call->result, "row");
    grid_heading(grid, call->table->columns[problem->target].name);
    grid_heading(grid, "distance");
    for (size_t i = 0; i < working->voter_count; i++) {
        Voter voter = working->voters[i];
        size_t row = hood->model->rows.items[voter.row];
        double truth = problem->truth[row];
        plot_add_mark(call, scene->plot,
                      (Mark){.kind = MARK_RING,
                             .x = scene_place(scene, row, 0),
                             .y = scene_place(scene, row, 1),
                             .name = i ? NULL : "neighbor",
                             .style = problem->labels.count ? (size_t)truth : 0});
        grid_add(grid, NUMBER(call->table->row_numbers[row]));
        grid_add(grid, target_value(problem, truth));
        grid_add(grid, NUMBER(voter.distance));
    }
    plot_add_mark(
        call, scene->plot,
        (Mark){.kind = MARK_QUERY, .x = hood->place[0], .y = hood->place[1], .name = "query"});
    if (hood->ball[0])
        plot_add_series(call, scene->plot,
                        (Series){.name = NULL,
                                 .kind = SERIES_OUTLINE,
                                 .style = 0,
                                 .count = BALL_POINTS,
                                 .x = hood->ball[0],
                                 .y = hood->ball[1]});
    else if (hood->features[0] && scene->plane.problem.features.count == 1)
        draw_stretch(call, hood);
}

static void show_vote(Call *call, const Hood *hood)
{
    const Problem *problem = hood->scene->problem;
    const Working *working = &hood->query.working;
    result_text(call->result, TONE_GOOD, "prediction: %s",
                target_text(problem, working->prediction, call->arena));
    Strings parts = {0};
    for (size_t label = 0; label < problem->labels.count; label++)
        if (working->shares[label] > 0)
            strings_format(&parts, call->arena, "%s %.0f%%", problem->labels.items[label],
                           100 * working->shares[label]);
    if (parts.count)
        result_text(call->result, TONE_PLAIN, "vote: %s", strings_join(parts, ", ", call->arena));
    working_fields(call, hood->model, &hood->query);
}

static bool draw_hood(Call *call, Hood *hood, size_t zoom)
{
    Scene *scene = hood->scene;
    bool on_plane = hood->model == &scene->plane.model;
    study_heading_all_rows(call, hood->model);
    scene->rows = hood->model->rows;
    const char *title = arena_format(call->arena, "nearest neighbors%s",
                                     on_plane ? scene_limitation(scene, call->arena)
                                              : " on all features, seen along two");
    if (!scene_draw(call, scene, title, true))
        return false;
    place_query(hood);
    trace_ball(call, hood);
    draw_neighbors(call, hood);
    frame(call, hood, zoom);
    show_vote(call, hood);
    if (!on_plane)
        result_note(call->result, "a row inside the outline may be far away on other features");
    return true;
}

bool plot_neighbors(Call *call)
{
    scene_keep_memory(call);
    const Word *axes = call_option(call, "axes"), *zoom_word = call_option(call, "zoom");
    size_t zoom = 0;
    if (zoom_word && !parse_count("zoom", zoom_word->text, 1, MOST_ZOOM, &zoom, call->error))
        return call_blame(call, zoom_word);
    Strings values = working_values(call->arguments, call->argument_count, call->arena);
    const Problem *problem = study_problem(call, &call->settings);
    if (!problem)
        return false;
    bool whole = values.count > 2;
    Hood hood = {.scene = scene_new(call, problem, axes ? axes->parts : (Strings){0}, axes,
                                    whole ? ONLY_FEATURES : PREFER_FEATURES)};
    if (!hood.scene)
        return false;
    size_t wanted = hood.scene->plane.problem.features.count;
    if (!whole && values.count && values.count != wanted)
        return REFUSE(call, call->arguments, "the query needs %zu value%s here, not %zu", wanted,
                      text_plural(wanted), values.count);
    bool ok =
        (whole ? ask_all_features : ask_plane)(call, &hood, values) && draw_hood(call, &hood, zoom);
    if (whole)
        table_release(hood.query.table);
    return ok;
}
