// The textbook's k-d tree on two axes: how it is built, and how a query searches it.
#include "scatter.h"

#include "commands/common/arguments.h"
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "knnlab/core/search/textbook_tree.h"

#include <sys/param.h>

enum {
    DRAWN_CUTS = 63, // six levels; more would fill the picture
    SHADED_COLUMNS = 480,
    SHADED_ROWS = 240,
    SEEN_STYLE = 0,
    UNSEEN_STYLE = 1,
};

typedef struct {
    Range along[2];
} TreeCell;

typedef struct {
    Call *call;
    Scatter *scatter;
    const Model *model; // on the two axes
    TextbookTree tree;
    TreeCell *cells; // of each node, within the window
    bool has_query;
    double place[2]; // of the query
    Matrix query;
    TreeWalk walk;
    size_t steps; // that are shown: distances of the walk or, without a query, cuts
    Plot *plot;
} TreePicture;

static double coordinate(const TreePicture *picture, const TextbookNode *node, size_t axis)
{
    return plane_model_coordinate(&picture->scatter->plane, picture->model, node->row, axis);
}

static const char *axis_name(const TreePicture *picture, size_t axis)
{
    return picture->scatter->plane.table.columns[axis].name;
}

static size_t row_number(const TreePicture *picture, const TextbookNode *node)
{
    return picture->call->table->row_numbers[picture->model->rows.items[node->row]];
}

static const char *row_text(const TreePicture *picture, const TextbookNode *node)
{
    return arena_format(picture->call->arena, "row %zu (%s, %s)", row_number(picture, node),
                        number_brief(coordinate(picture, node, 0)).text,
                        number_brief(coordinate(picture, node, 1)).text);
}

static const char *cut_text(const TreePicture *picture, const TextbookNode *node)
{
    return arena_format(picture->call->arena, "%s = %s", axis_name(picture, node->column),
                        number_brief(coordinate(picture, node, node->column)).text);
}

static CutSide other_side(CutSide side)
{
    return side == SIDE_LOW ? SIDE_HIGH : SIDE_LOW;
}

static TreeCell cell_beside(const TreePicture *picture, const TextbookNode *node, CutSide side)
{
    TreeCell cell = picture->cells[node - picture->tree.nodes];
    Range *range = &cell.along[node->column];
    *(side == SIDE_LOW ? &range->high : &range->low) = coordinate(picture, node, node->column);
    return cell;
}

static void find_cells(TreePicture *picture)
{
    size_t count = picture->model->matrix.rows;
    picture->cells = ARENA_NEW(picture->call->arena, TreeCell, count);
    for (size_t axis = 0; axis < 2; axis++) {
        AxisRange window = picture->scatter->window[axis];
        Range *range = &picture->cells[0].along[axis];
        *range = (Range){window.low, window.high};
        if (picture->has_query)
            *range = (Range){fmin(window.low, picture->place[axis]),
                             fmax(window.high, picture->place[axis])};
    }
    const TextbookNode *nodes = picture->tree.nodes;
    for (size_t i = 0; i < count; i++)
        for (CutSide side = SIDE_LOW; side <= SIDE_HIGH; side++)
            if (nodes[i].sides[side])
                picture->cells[nodes[i].sides[side] - nodes] =
                    cell_beside(picture, &nodes[i], side);
}

static void draw_cuts(const TreePicture *picture, size_t count)
{
    Call *call = picture->call;
    double *ends[] = {ARENA_NEW(call->arena, double, 3 * count),
                      ARENA_NEW(call->arena, double, 3 * count)};
    json_t *list = field_array(call->result->fields, "cuts");
    for (size_t i = 0; i < count; i++) {
        const TextbookNode *node = &picture->tree.nodes[i];
        size_t cut = node->column, other = 1 - cut;
        Range span = picture->cells[i].along[other];
        double value = ends[cut][3 * i] = ends[cut][3 * i + 1] = coordinate(picture, node, cut);
        ends[other][3 * i] = span.low;
        ends[other][3 * i + 1] = span.high;
        ends[0][3 * i + 2] = ends[1][3 * i + 2] = NAN;
        json_t *item = field_item(list);
        field_count(item, "row", row_number(picture, node));
        field_text(item, "feature", axis_name(picture, cut));
        field_number(item, "value", value);
    }
    plot_add_series(
        call, picture->plot,
        (Series){
            .name = "cut", .kind = SERIES_GUIDE, .count = 3 * count, .x = ends[0], .y = ends[1]});
}

// The rows that the steps have dealt with, and the others.
static void draw_rows(const TreePicture *picture)
{
    Call *call = picture->call;
    size_t count = picture->model->matrix.rows;
    const TextbookNode *nodes = picture->tree.nodes;
    bool *is_seen = ARENA_NEW(call->arena, bool, count);
    for (size_t i = 0; i < picture->steps; i++)
        is_seen[picture->has_query ? picture->walk.steps[i].node - nodes : (ptrdiff_t)i] = true;
    static const char *const names[2][2] = {{"in the tree", "still to place"},
                                            {"measured", "not measured"}};
    for (size_t style = SEEN_STYLE; style <= UNSEEN_STYLE; style++) {
        double *x = ARENA_NEW(call->arena, double, count),
               *y = ARENA_NEW(call->arena, double, count);
        Series series = {.name = names[picture->has_query][style], .style = style, .x = x, .y = y};
        for (size_t i = 0; i < count; i++) {
            if (is_seen[i] != (style == SEEN_STYLE))
                continue;
            x[series.count] = coordinate(picture, &nodes[i], 0);
            y[series.count++] = coordinate(picture, &nodes[i], 1);
        }
        if (series.count)
            plot_add_series(call, picture->plot, series);
    }
}

static size_t pixel_at(Range window, double value, size_t pixels)
{
    double place = (value - window.low) / (window.high - window.low);
    return (size_t)fmin(fmax(round(place * (double)pixels), 0), (double)pixels);
}

static void shade_cell(const TreePicture *picture, TreeCell cell, double *pixels)
{
    const Range *window = picture->cells[0].along;
    size_t left = pixel_at(window[0], cell.along[0].low, SHADED_COLUMNS),
           right = pixel_at(window[0], cell.along[0].high, SHADED_COLUMNS),
           top = pixel_at(window[1], cell.along[1].high, SHADED_ROWS);
    for (size_t y = pixel_at(window[1], cell.along[1].low, SHADED_ROWS); y < top; y++)
        for (size_t x = left; x < right; x++)
            pixels[(SHADED_ROWS - 1 - y) * SHADED_COLUMNS + x] = SEEN_STYLE;
}

// A cell is a side of a cut that has no further row in it.
static void shade_visited_cells(const TreePicture *picture)
{
    size_t count = (size_t)SHADED_COLUMNS * SHADED_ROWS, visited = 0;
    double *pixels = ARENA_NEW(picture->call->arena, double, count);
    for (size_t i = 0; i < count; i++)
        pixels[i] = NAN;
    for (size_t i = 0; i < picture->steps; i++) {
        const TreeStep *step = &picture->walk.steps[i];
        for (CutSide side = SIDE_LOW; side <= SIDE_HIGH; side++) {
            if (step->node->sides[side] || (side != step->side && !step->crosses))
                continue;
            shade_cell(picture, cell_beside(picture, step->node, side), pixels);
            visited++;
        }
    }
    picture->plot->shading =
        (Shading){.kind = SHADING_REGIONS, .raster = {SHADED_COLUMNS, SHADED_ROWS, pixels}};
    field_count(picture->call->result->fields, "cells_visited", visited);
}

static void draw_query(const TreePicture *picture)
{
    Call *call = picture->call;
    const double *place = picture->place, radius = picture->walk.steps[picture->steps - 1].radius;
    plot_add_mark(call, picture->plot,
                  (Mark){.kind = MARK_QUERY, .x = place[0], .y = place[1], .name = "query"});
    const Feature *all = picture->model->preparation.features, *features[] = {&all[0], &all[1]};
    if (isinf(radius) || !(feature_unit(features[0]) > 0 && feature_unit(features[1]) > 0))
        return;
    double far[2], *ball[2];
    for (size_t axis = 0; axis < 2; axis++) {
        far[axis] = 2 * radius / feature_unit(features[axis]);
        ball[axis] = ARENA_NEW(call->arena, double, BALL_POINTS);
    }
    plane_ball(picture->model, features, matrix_row(&picture->query, 0), radius, far, ball,
               call->arena);
    for (size_t i = 0; i < (size_t)2 * BALL_POINTS; i++)
        ball[i % 2][i / 2] += place[i % 2];
    plot_add_series(
        call, picture->plot,
        (Series){.kind = SERIES_OUTLINE, .count = BALL_POINTS, .x = ball[0], .y = ball[1]});
}

static void draw_picture(TreePicture *picture)
{
    Call *call = picture->call;
    find_cells(picture);
    const char *caveat = scatter_model_caveat(picture->scatter, call->arena);
    Plot *plot = picture->plot = plot_begin(call, "k-d tree%s", caveat);
    const Range *window = picture->cells[0].along;
    plot->x = (Axis){.label = axis_name(picture, 0), .low = window[0].low, .high = window[0].high};
    plot->y = (Axis){.label = axis_name(picture, 1), .low = window[1].low, .high = window[1].high};
    size_t cuts = picture->has_query ? picture->model->matrix.rows : picture->steps;
    draw_rows(picture);
    draw_cuts(picture, MIN(cuts, DRAWN_CUTS));
    if (cuts > DRAWN_CUTS)
        result_note(call->result, "only the first %d of %zu cuts are drawn", DRAWN_CUTS, cuts);
    if (!picture->has_query)
        return;
    shade_visited_cells(picture);
    draw_query(picture);
}

static size_t rows_beyond(const TreeStep *step)
{
    const TextbookNode *beyond = step->node->sides[other_side(step->side)];
    return beyond ? beyond->size : 0;
}

static void list_steps(const TreePicture *picture)
{
    Result *result = picture->call->result;
    json_t *list = field_array(result->fields, "steps");
    Listing *listing = result_data(result, "row|distance|radius|gap|skipped");
    for (size_t i = 0; i < picture->steps; i++) {
        const TreeStep *step = &picture->walk.steps[i];
        const double values[] = {(double)row_number(picture, step->node), step->distance,
                                 isinf(step->radius) ? NAN : step->radius, step->gap,
                                 step->crosses ? 0 : (double)rows_beyond(step)};
        json_t *item = field_item(list);
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            field_number(item, listing->headings.items[j], values[j]);
            listing_add(listing, NUMBER(values[j]));
        }
    }
}

static void describe_step(const TreePicture *picture)
{
    Result *result = picture->call->result;
    const TreeStep *step = &picture->walk.steps[picture->steps - 1];
    result_text(result, TONE_PLAIN, "step %zu of %zu: %s is %s away", picture->steps,
                picture->walk.step_count, row_text(picture, step->node),
                number_brief(step->distance).text);
    size_t beyond = rows_beyond(step);
    if (beyond)
        result_text(result, TONE_PLAIN,
                    step->crosses
                        ? "its cut %s is %s away, within reach: search the %zu row%s beyond"
                        : "its cut %s is %s away, too far: skip the %zu row%s beyond",
                    cut_text(picture, step->node), number_brief(step->gap).text, beyond,
                    text_plural(beyond));
}

static void describe_walk(const TreePicture *picture, bool is_stepwise)
{
    Result *result = picture->call->result;
    const TreeStep *nearest = picture->walk.steps;
    for (size_t i = 1; i < picture->steps; i++)
        if (picture->walk.steps[i].distance < nearest->distance)
            nearest = &picture->walk.steps[i];
    list_steps(picture);
    field_count(result->fields, "distances", picture->steps);
    field_count(result->fields, "nearest", row_number(picture, nearest->node));
    if (is_stepwise) {
        describe_step(picture);
        return;
    }
    result_text(result, TONE_GOOD,
                "nearest: %s; measured %zu of %zu rows; visited cells are shaded",
                row_text(picture, nearest->node), picture->steps, picture->model->matrix.rows);
}

static bool describe_cost(Call *call, const TextbookTree *tree, const char *key)
{
    double mean;
    size_t others = tree->rows->rows - 1;
    if (!textbook_tree_mean_cost(tree, call->settings.method.vote.k, call->host->progress, &mean,
                                 call->error))
        return false;
    field_number(call->result->fields, key, mean);
    result_text(call->result, TONE_PLAIN,
                "on %zu features a search takes %.1f distances on average, and a scan %zu",
                tree->rows->columns, mean, others);
    return true;
}

static bool describe_tree(const TreePicture *picture, bool is_stepwise)
{
    Call *call = picture->call;
    if (is_stepwise) {
        const TextbookNode *node = &picture->tree.nodes[picture->steps - 1];
        result_text(call->result, TONE_PLAIN, "step %zu of %zu: cut %zu row%s at %s, through %s",
                    picture->steps, picture->model->matrix.rows, node->size,
                    text_plural(node->size), cut_text(picture, node), row_text(picture, node));
        return true;
    }
    if (!describe_cost(call, &picture->tree, "mean_distances"))
        return false;
    const Problem *problem = picture->scatter->problem;
    if (problem->features.count <= 2)
        return true;
    Model *model = ARENA_NEW(call->arena, Model, 1);
    if (!call_fit_model(call, problem, NULL, model))
        return false;
    if (!textbook_tree_suits(model->metric, &model->matrix) ||
        model->matrix.rows > TEXTBOOK_TREE_MOST_ROWS)
        return true;
    TextbookTree whole = textbook_tree_build(&model->matrix, model->metric, call->arena);
    return describe_cost(call, &whole, "mean_distances_on_all");
}

static bool check_model(const TreePicture *picture)
{
    const Model *model = picture->model;
    const Plane *plane = &picture->scatter->plane;
    Error *error = picture->call->error;
    if (model->matrix.rows > TEXTBOOK_TREE_MOST_ROWS)
        return FAIL(error, "plot tree draws at most %d rows", TEXTBOOK_TREE_MOST_ROWS);
    if (plane->problem.features.count != 2 || plane->table.columns[0].level_count ||
        plane->table.columns[1].level_count || model->matrix.columns != 2 ||
        model->preparation.transform_count)
        return FAIL(error, "plot tree needs two features that are numbers, at most scaled");
    if (vote_by_radius(&plane->method.vote))
        return FAIL(error, "plot tree searches for k neighbors, so it needs `radius off`");
    if (textbook_tree_suits(model->metric, &model->matrix))
        return true;
    return FAIL(error, "a k-d tree needs a metric that grows with each gap, which %s may not do",
                model->metric->chosen->name);
}

static bool search_query(TreePicture *picture, Strings values)
{
    Call *call = picture->call;
    if (values.count != 2)
        return REFUSE(call, call->arguments, "the query needs 2 values here, not %zu",
                      values.count);
    double *point = ARENA_NEW(call->arena, double, 2);
    for (size_t axis = 0; axis < 2; axis++) {
        if (!number_parse(values.items[axis], &point[axis]))
            return FAIL(call->error, "%s needs a number, not '%s'", axis_name(picture, axis),
                        values.items[axis]);
        picture->place[axis] = point[axis];
    }
    if (!plane_prepare(&picture->scatter->plane, point, 1, &picture->query, call->arena,
                       call->error))
        return false;
    picture->has_query = true;
    picture->walk = textbook_tree_search(&picture->tree, matrix_row(&picture->query, 0),
                                         call->settings.method.vote.k, call->arena);
    return true;
}

bool plot_tree(Call *call)
{
    scatter_keep_memory(call);
    const Word *axes = call_option(call, "axes"), *step = call_option(call, "step");
    const Problem *problem = call_problem(call, &call->settings);
    if (!problem)
        return false;
    Scatter *scatter =
        scatter_new(call, problem, axes ? axes->parts : (Strings){0}, axes, ONLY_FEATURES);
    if (!scatter || !plane_fit(&scatter->plane, call->host->progress, call->arena, call->error))
        return false;
    TreePicture picture = {.call = call, .scatter = scatter, .model = &scatter->plane.model};
    if (!check_model(&picture))
        return false;
    picture.tree = textbook_tree_build(&picture.model->matrix, picture.model->metric, call->arena);
    Strings values = arguments_values(call->arguments, call->argument_count, call->arena);
    if (values.count && !search_query(&picture, values))
        return false;
    picture.steps = picture.has_query ? picture.walk.step_count : picture.model->matrix.rows;
    if (step && !parse_count("step", step->text, 1, picture.steps, &picture.steps, call->error))
        return call_point_at(call, step);
    heading_add_all_rows(call, picture.model);
    field_count(call->result->fields, "rows", picture.model->matrix.rows);
    draw_picture(&picture);
    if (!picture.has_query)
        return describe_tree(&picture, step != NULL);
    describe_walk(&picture, step != NULL);
    return true;
}
