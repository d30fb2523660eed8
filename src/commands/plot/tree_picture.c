#include "tree_picture.h"

#include <sys/param.h>

enum {
    DRAWN_CUTS = 63, // six levels; more would fill the picture
    SHADED_COLUMNS = 480,
    SHADED_ROWS = 240,
    SEEN_STYLE = 0,
    UNSEEN_STYLE = 1,
};

double tree_coordinate(const TreePicture *picture, const TextbookNode *node, size_t axis)
{
    return plane_model_coordinate(&picture->scatter->plane, picture->model, node->row, axis);
}

const char *tree_axis_name(const TreePicture *picture, size_t axis)
{
    return picture->scatter->plane.table.columns[axis].name;
}

size_t tree_row_number(const TreePicture *picture, const TextbookNode *node)
{
    return picture->call->table->row_numbers[picture->model->rows.items[node->row]];
}

static TreeCell cell_beside(const TreePicture *picture, const TextbookNode *node, CutSide side)
{
    TreeCell cell = picture->cells[node - picture->tree.nodes];
    Range *range = &cell.along[node->column];
    *(side == SIDE_LOW ? &range->high : &range->low) = tree_coordinate(picture, node, node->column);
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
        double value = ends[cut][3 * i] = ends[cut][3 * i + 1] =
            tree_coordinate(picture, node, cut);
        ends[other][3 * i] = span.low;
        ends[other][3 * i + 1] = span.high;
        ends[0][3 * i + 2] = ends[1][3 * i + 2] = NAN;
        json_t *item = field_item(list);
        field_count(item, "row", tree_row_number(picture, node));
        field_text(item, "feature", tree_axis_name(picture, cut));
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
            x[series.count] = tree_coordinate(picture, &nodes[i], 0);
            y[series.count++] = tree_coordinate(picture, &nodes[i], 1);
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

void tree_draw(TreePicture *picture)
{
    Call *call = picture->call;
    find_cells(picture);
    const char *caveat = scatter_model_caveat(picture->scatter, call->arena);
    Plot *plot = picture->plot = plot_begin(call, "k-d tree%s", caveat);
    const Range *window = picture->cells[0].along;
    plot->x =
        (Axis){.label = tree_axis_name(picture, 0), .low = window[0].low, .high = window[0].high};
    plot->y =
        (Axis){.label = tree_axis_name(picture, 1), .low = window[1].low, .high = window[1].high};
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
