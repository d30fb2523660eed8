// A query among the rows, its neighbors, and the ball that the metric draws through the last.
#include "scatter.h"

#include "commands/common/arguments.h"
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/common/values.h"
#include "knnlab/core/model/rival.h"

#include <string.h>
#include <sys/param.h>

enum { MOST_ZOOM = 1 << 20 };

// Left to itself the plot zooms in until the ball is this much of its height.
static const double least_ball = 0.3;

typedef struct {
    Scatter *scatter;
    const Model *model; // the plane's, or one on all features
    Query query;
    double place[2];            // of the query on the axes
    const Feature *features[2]; // the axes in that model, where they are numbers that vary
    double *ball[2];            // its outline; NULL if there is none to draw
} Neighborhood;

static bool read_value(Call *call, const Scatter *scatter, size_t axis, const char *text,
                       double *value)
{
    const Column *column = &scatter->plane.table.columns[axis];
    for (size_t level = 0; level < column->level_count; level++) {
        *value = (double)level;
        if (strcmp(column->levels[level], text) == 0)
            return true;
    }
    *value = NAN;
    if (strcmp(text, "?") == 0 || (column->kind == COLUMN_NUMBER && number_parse(text, value)))
        return true;
    if (column->level_count)
        return refuse_unknown(column->name, text, scatter->levels[axis], call->error);
    return FAIL(call->error, "%s needs a number, not '%s'", column->name, text);
}

static bool query_on_axes(Call *call, Neighborhood *neighborhood, Strings values)
{
    Scatter *scatter = neighborhood->scatter;
    Plane *plane = &scatter->plane;
    Table *table = ARENA_NEW(call->arena, Table, 1);
    *table = plane->table;
    table->cells = ARENA_NEW(call->arena, double, 2);
    for (size_t axis = 0; axis < plane->problem.features.count; axis++) {
        table->cells[axis] = scatter_middle(scatter, axis);
        if (values.count &&
            !read_value(call, scatter, axis, values.items[axis], &table->cells[axis]))
            return false;
        // Then the model finds the median that fills the gap. The columns are the plane's own.
        if (isnan(table->cells[axis]) && table->columns[axis].kind == COLUMN_NUMBER)
            table->columns[axis].has_missing = true;
    }
    neighborhood->model = &plane->model;
    neighborhood->query = (Query){.table = table};
    if (!plane_fit(plane, call->host->progress, call->arena, call->error))
        return false;
    return query_explain(call, neighborhood->model, &neighborhood->query);
}

static bool query_on_all_features(Call *call, Neighborhood *neighborhood, Strings values)
{
    const Problem *problem = neighborhood->scatter->problem;
    for (size_t axis = 0; axis < 2; axis++) {
        PlaneAxis along = neighborhood->scatter->plane.axes[axis];
        if (along.kind != PLANE_FEATURE || !columns_contain(problem->features, along.index))
            return REFUSE(call, call_option(call, "axes"),
                          "a query on all features needs two of them for axes");
    }
    Model *model = ARENA_NEW(call->arena, Model, 1);
    neighborhood->model = model;
    neighborhood->query = (Query){.table = arguments_query(call, problem->features, values)};
    if (!neighborhood->query.table)
        return false;
    if (!model_check_k(&call->settings.method.vote, problem->rows.count, call->error))
        return false;
    if (!call_fit_model(call, problem, neighborhood->query.table, model))
        return false;
    plane_take_cells(&neighborhood->scatter->plane, model->table);
    return query_explain(call, model, &neighborhood->query);
}

// A missing category stands after the others, and a missing number where the model puts it.
static double cell_position(const Column *column, const Feature *feature, double cell)
{
    if (!isnan(cell))
        return cell;
    return column->kind == COLUMN_TEXT ? (double)column->level_count : feature->fill;
}

static void locate_query(Neighborhood *neighborhood)
{
    const Plane *plane = &neighborhood->scatter->plane;
    const Preparation *preparation = &neighborhood->model->preparation;
    neighborhood->place[1] = neighborhood->query.explanation.prediction; // where y is the target
    for (size_t f = 0; f < preparation->feature_count; f++) {
        const Feature *feature = &preparation->features[f];
        for (size_t axis = 0; axis < plane->problem.features.count; axis++) {
            if (feature->source !=
                (neighborhood->model == &plane->model ? axis : plane->axes[axis].index))
                continue;
            const Column *column = &plane->table.columns[axis];
            double cell = table_row(neighborhood->query.table, 0)[feature->source];
            neighborhood->place[axis] = cell_position(column, feature, cell);
            // The ball is traced on the features, which holds only if no later step moves them.
            if (!column->level_count && feature_unit(feature) > 0 && !preparation->transform_count)
                neighborhood->features[axis] = feature;
        }
    }
}

static double half_window(const Scatter *scatter, size_t axis)
{
    return fabs(scatter->window[axis].high / 2 - scatter->window[axis].low / 2);
}

static void trace_ball(Call *call, Neighborhood *neighborhood)
{
    const Explanation *explanation = &neighborhood->query.explanation;
    const VoteRule *rule = &call->settings.method.vote;
    if (!neighborhood->features[0] || !neighborhood->features[1])
        return;
    double radius = vote_by_radius(rule)
                        ? rule->radius
                        : explanation->voters[explanation->voter_count - 1].distance;
    double far[2];
    for (size_t axis = 0; axis < 2; axis++) {
        far[axis] =
            8 * half_window(neighborhood->scatter, axis) +
            2 * fabs(neighborhood->place[axis] - scatter_middle(neighborhood->scatter, axis));
        neighborhood->ball[axis] = ARENA_NEW(call->arena, double, BALL_POINTS);
    }
    plane_ball(neighborhood->model, neighborhood->features,
               matrix_row(&neighborhood->query.prepared, 0), radius, far, neighborhood->ball,
               call->arena);
    for (size_t i = 0; i < (size_t)2 * BALL_POINTS; i++)
        neighborhood->ball[i % 2][i / 2] += neighborhood->place[i % 2];
    field_number(call->result->fields, "radius", radius);
}

// The longer half of the window and the ball's reach are compared in scaled units, as they are
// drawn.
static size_t fitting_zoom(const Neighborhood *neighborhood)
{
    double reach = 0, window = 0;
    for (size_t axis = 0; axis < 2 && neighborhood->ball[0]; axis++) {
        double unit = feature_unit(neighborhood->features[axis]);
        window = fmax(window, unit * half_window(neighborhood->scatter, axis) / (axis ? 1 : 2));
        for (size_t i = 0; i < BALL_POINTS; i++)
            reach =
                fmax(reach, unit * fabs(neighborhood->ball[axis][i] - neighborhood->place[axis]));
    }
    if (!(reach > window / MOST_ZOOM && reach < window * least_ball))
        return 1;
    return (size_t)ceil(1.5 * least_ball * window / reach);
}

// Without a zoom, given or chosen, the axes are left to take in the query and the ball.
static void set_zoom(Call *call, Neighborhood *neighborhood, size_t zoom)
{
    Scatter *scatter = neighborhood->scatter;
    if (neighborhood->ball[0])
        scatter->plot->aspect =
            feature_unit(neighborhood->features[1]) / feature_unit(neighborhood->features[0]);
    bool given = zoom > 0;
    zoom = given ? zoom : fitting_zoom(neighborhood);
    field_count(call->result->fields, "zoom", zoom);
    call->result->summary.zoom = zoom;
    if (!given && zoom == 1)
        return;
    for (size_t axis = 0; axis < scatter->plane.problem.features.count && zoom > 1; axis++) {
        double half = half_window(scatter, axis) / (double)zoom;
        scatter->window[axis] =
            (AxisRange){neighborhood->place[axis] - half, neighborhood->place[axis] + half, 0};
    }
    scatter_fix_axes(scatter);
}

// On one feature the ball is an interval, between two upright lines.
static void draw_interval(Call *call, const Neighborhood *neighborhood)
{
    const Scatter *scatter = neighborhood->scatter;
    const Explanation *explanation = &neighborhood->query.explanation;
    double reach = 0;
    for (size_t i = 0; i < explanation->voter_count; i++) {
        double x = plane_model_coordinate(&scatter->plane, neighborhood->model,
                                          explanation->voters[i].row, 0);
        reach = fmax(reach, fabs(x - neighborhood->place[0]));
    }
    double left = neighborhood->place[0] - reach, right = neighborhood->place[0] + reach;
    double low = scatter->window[1].low, high = scatter->window[1].high;
    const double corners[2][5] = {{left, left, NAN, right, right}, {low, high, NAN, low, high}};
    double *x = memcpy(arena_get(call->arena, 1, sizeof corners), corners, sizeof corners);
    plot_add_series(
        call, scatter->plot,
        (Series){.name = NULL, .kind = SERIES_OUTLINE, .style = 0, .count = 5, .x = x, .y = x + 5});
}

static void draw_neighbors(Call *call, const Neighborhood *neighborhood)
{
    const Scatter *scatter = neighborhood->scatter;
    const Problem *problem = scatter->problem;
    const Explanation *explanation = &neighborhood->query.explanation;
    Listing *listing = result_data(call->result, "row");
    listing_heading(listing, call->table->columns[problem->target].name);
    listing_heading(listing, "distance");
    for (size_t i = 0; i < explanation->voter_count && !progress_is_cancelled(call->host->progress);
         i++) {
        Voter voter = explanation->voters[i];
        size_t row = neighborhood->model->rows.items[voter.row];
        double truth = neighborhood->model->truth[voter.row];
        plot_add_mark(call, scatter->plot,
                      (Mark){.kind = MARK_RING,
                             .x = scatter_position(scatter, voter.row, 0),
                             .y = scatter_position(scatter, voter.row, 1),
                             .name = i ? NULL : "neighbor",
                             .style = problem->labels.count ? (size_t)truth : 0});
        listing_add(listing,
                    origin_value(call->table, row, model_origin(neighborhood->model, voter.row)));
        listing_add(listing, target_value(problem, truth));
        listing_add(listing, NUMBER(voter.distance));
    }
    plot_add_mark(call, scatter->plot,
                  (Mark){.kind = MARK_QUERY,
                         .x = neighborhood->place[0],
                         .y = neighborhood->place[1],
                         .name = "query"});
    if (neighborhood->ball[0])
        plot_add_series(call, scatter->plot,
                        (Series){.name = NULL,
                                 .kind = SERIES_OUTLINE,
                                 .style = 0,
                                 .count = BALL_POINTS,
                                 .x = neighborhood->ball[0],
                                 .y = neighborhood->ball[1]});
    else if (neighborhood->features[0] && scatter->plane.problem.features.count == 1)
        draw_interval(call, neighborhood);
}

static void show_vote(Call *call, const Neighborhood *neighborhood)
{
    const Problem *problem = neighborhood->scatter->problem;
    const Explanation *explanation = &neighborhood->query.explanation;
    result_text(call->result, TONE_GOOD, "prediction: %s",
                target_text(problem, explanation->prediction, call->arena));
    Strings parts = {0};
    for (size_t label = 0; label < problem->labels.count; label++)
        if (explanation->shares[label] > 0)
            strings_format(&parts, call->arena, "%s %.0f%%", problem->labels.items[label],
                           100 * explanation->shares[label]);
    if (parts.count)
        result_text(call->result, TONE_PLAIN, "vote: %s", strings_join(parts, ", ", call->arena));
    explanation_show_threshold(call, neighborhood->model, explanation);
    call->result->summary.classes = problem->labels;
    call->result->summary.shares = explanation->shares;
    explanation_fields(call, neighborhood->model, &neighborhood->query);
}

static bool draw_neighborhood(Call *call, Neighborhood *neighborhood, size_t zoom)
{
    Scatter *scatter = neighborhood->scatter;
    bool on_plane = neighborhood->model == &scatter->plane.model;
    heading_add_all_rows(call, neighborhood->model);
    scatter_use_model(scatter, neighborhood->model);
    const char *title = arena_format(call->arena, "nearest neighbors%s",
                                     on_plane ? scatter_model_caveat(scatter, call->arena)
                                              : " on all features, seen along two");
    if (!scatter_draw(call, scatter, title, true))
        return false;
    locate_query(neighborhood);
    trace_ball(call, neighborhood);
    draw_neighbors(call, neighborhood);
    set_zoom(call, neighborhood, zoom);
    show_vote(call, neighborhood);
    if (!on_plane)
        result_note(call->result, "a row inside the outline may be far away on other features");
    return true;
}

static bool draw_panel(Call *call)
{
    if (!rival_check_absent(call->settings.method.rival, call->error))
        return false;
    scatter_keep_memory(call);
    const Word *axes = call_option(call, "axes"), *zoom_word = call_option(call, "zoom");
    size_t zoom = 0;
    if (zoom_word && !parse_count("zoom", zoom_word->text, 1, MOST_ZOOM, &zoom, call->error))
        return call_point_at(call, zoom_word);
    Strings values = arguments_values(call->arguments, call->argument_count, call->arena);
    const Problem *problem = call_problem(call, &call->settings);
    if (!problem)
        return false;
    bool on_all_features = values.count > 2;
    Neighborhood neighborhood = {
        .scatter = scatter_new(call, problem, axes ? axes->parts : (Strings){0}, axes,
                               on_all_features ? ONLY_FEATURES : PREFER_FEATURES)};
    if (!neighborhood.scatter)
        return false;
    size_t wanted = neighborhood.scatter->plane.problem.features.count;
    if (!on_all_features && values.count && values.count != wanted)
        return REFUSE(call, call->arguments, "the query needs %zu value%s here, not %zu", wanted,
                      text_plural(wanted), values.count);
    if (!on_all_features)
        return query_on_axes(call, &neighborhood, values) &&
               draw_neighborhood(call, &neighborhood, zoom);
    bool ok = query_on_all_features(call, &neighborhood, values) &&
              draw_neighborhood(call, &neighborhood, zoom);
    table_release(neighborhood.query.table);
    return ok;
}

bool plot_neighbors(Call *call)
{
    if (!plot_in_panels(call, draw_panel))
        return false;
    size_t zoom = call->result->summary.zoom;
    if (zoom > 1 && !call_option(call, "zoom"))
        result_note(call->result, "magnified %zu times; `zoom 1` shows all the rows", zoom);
    return true;
}
