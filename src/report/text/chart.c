// Lays out a plot in cells: the legend on top, the axes, and the field between them.
#include "chart.h"

#include <math.h>
#include <sys/param.h>

enum { ROOMY = 30, AXIS_LINES = 2, WIDEST_TILE = 16, TALLEST_TILE = 11, FAR = 20000 };

double chart_across(const Chart *chart, double x)
{
    return fmin(FAR, fmax(-FAR, axis_range_place(&chart->x, x) * chart->field.width));
}

double chart_down(const Chart *chart, double y)
{
    return fmin(FAR, fmax(-FAR, (1 - axis_range_place(&chart->y, y)) * chart->field.height));
}

// A short label of x stands left of its ticks, which saves a line.
static bool label_needs_line(const Plot *plot)
{
    return plot->x.label && glyphs_width(plot->x.label) > 2;
}

static int frame_lines(const Plot *plot, int width, Arena *arena)
{
    Chart chart = {.plot = plot, .arena = arena};
    Canvas nowhere = {.width = width};
    return chart_legend(&chart, &nowhere) + AXIS_LINES + label_needs_line(plot);
}

static int rows_for_names(const Plot *plot, int room)
{
    int names = (int)plot->y.names.count;
    if (plot->shading.kind != SHADING_TILES)
        return names * (room >= ROOMY && room >= 3 * names ? 3 : 1);
    int each = MIN(TALLEST_TILE, room / names);
    return names * MAX(1, each - (each > 2 && each % 2 == 0)); // odd, for a middle line
}

int chart_height(const Plot *plot, int width, int room)
{
    if (plot->rank_count)
        return ranks_height(plot);
    if (plot->picture_count)
        return pictures_height(plot, width, room);
    if (plot->panel_count)
        return panels_height(plot, width, room);
    if (!plot_lies_flat(plot))
        return MAX(CHART_LEAST_HEIGHT, MIN(room, width * 2 / 5));
    Arena arena = {0};
    int frame = frame_lines(plot, width, &arena);
    arena_free(&arena);
    return frame + rows_for_names(plot, room - frame);
}

// Ticks look even only if a whole number of rows lies between them. Of all such ranges that hold
// the data, this finds the one that spreads it most; if all waste much room, it lets ticks be
// uneven.
static AxisRange axis_range_on_rows(AxisRange data, const Axis *axis, int rows)
{
    AxisRange best = data;
    axis_range_widen(&best, 0.5 / rows);
    axis_range_divide(&best, axis, rows / 2.0);
    double least = (data.high - data.low) / (0.68 * (rows - 1)), step = best.step;
    for (int tries = 0; tries < 3; tries++, step = axis_round_step(step * 1.5)) {
        for (int apart = 2; apart <= MAX(3, rows / 3); apart++) {
            double unit = step / apart, first = round(data.low / unit);
            double spare = rows - 1 - (round(data.high / unit) - first);
            if (!(spare >= 0 && unit < least * 0.95))
                continue;
            least = unit;
            first -= data.low == 0 ? 0 : ceil(spare / 2);
            if (axis->percent && data.high <= 1)
                first = fmin(first, round(1 / unit) - (rows - 1));
            if (data.low >= 0)
                first = fmax(first, 0);
            best = (AxisRange){(first - 0.5) * unit, (first + rows - 0.5) * unit, step};
        }
    }
    return best;
}

static void choose_ranges(Chart *chart, int columns, int rows)
{
    const Plot *plot = chart->plot;
    chart->x = axis_range_of_plot(plot, ALONG_X);
    chart->y = axis_range_of_plot(plot, ALONG_Y);
    if (axis_follows_data(&plot->x) && !plot_has_bars(plot))
        axis_range_widen(&chart->x, 2.5 / MAX(columns - 5, 1)); // room for brackets at the ends
    if (axis_follows_data(&plot->y) && !plot_has_bars(plot) && plot->aspect == 0) {
        chart->y = axis_range_on_rows(chart->y, &plot->y, rows);
    } else {
        if (axis_follows_data(&plot->y) && plot_has_bars(plot))
            chart->y.high = axis_range_value(&chart->y, 1 + 0.5 / rows);
        else if (axis_follows_data(&plot->y))
            axis_range_widen(&chart->y, 0.5 / rows);
        axis_range_keep_aspect(plot, &chart->x, &chart->y, (double)columns / (CELL_SHAPE * rows));
        axis_range_divide(&chart->y, &plot->y, plot->y.names.count ? rows : fmin(rows / 2.5, 10));
    }

    double ticks = plot->x.names.count || plot->x.whole ? columns / 3.0 : columns / 7.0;
    axis_range_divide(&chart->x, &plot->x, ticks);
    int label = axis_range_ticks(&chart->x, &plot->x, chart->arena).width;
    int gap = plot->x.whole ? 2 : 3;
    int apart = plot->x.names.count ? MIN(label, 3) + 1 : label + gap;
    axis_range_divide(&chart->x, &plot->x, fmin(ticks, (double)columns / apart));
}

static PlotArea lay_out(Chart *chart, const Canvas *canvas)
{
    const Plot *plot = chart->plot;
    int frame = frame_lines(plot, canvas->width, chart->arena);
    PlotArea area = {.top = frame - AXIS_LINES - label_needs_line(plot),
                     .rows = MAX(1, canvas->height - frame),
                     .left = 3};
    if (plot_lies_flat(plot))
        area.rows = MIN(area.rows, rows_for_names(plot, area.rows));
    double widest = plot_widest_shape(plot) * CELL_SHAPE * area.rows;
    // The labels of y set the margin, and under a fixed aspect the margin changes the labels.
    for (int pass = 0; pass < 3; pass++) {
        if (pass) {
            int labels = axis_range_ticks(&chart->y, &plot->y, chart->arena).width;
            area.left = MAX(area.left, MIN(labels, canvas->width / 2) + 2);
        }
        area.columns = (int)fmax(1, fmin(canvas->width - area.left, widest));
        int names = (int)plot->x.names.count;
        if (plot->shading.kind == SHADING_TILES && names && names <= area.columns)
            area.columns =
                names * MIN(MAX(WIDEST_TILE, 3 * area.rows / names), area.columns / names);
        choose_ranges(chart, area.columns, area.rows);
    }
    area.x = chart->x;
    area.y = chart->y;
    return area;
}

static void draw_y_axis(const Chart *chart, const Canvas *canvas, const PlotArea *area)
{
    Attributes line = attributes_of_tone(TONE_FAINT);
    for (int row = 0; row < area->rows; row++)
        canvas_put(canvas, area->left - 1, area->top + row, canvas_glyph(canvas, u'│', '|'), line);
    Ticks ticks = axis_range_ticks(&chart->y, &chart->plot->y, chart->arena);
    for (size_t i = 0; i < ticks.count; i++) {
        int y = area->top + MIN((int)chart_down(chart, ticks.items[i].value), area->rows - 1);
        canvas_put(canvas, area->left - 1, y, canvas_glyph(canvas, u'┤', '+'), line);
        canvas_fit(canvas, 0, y, area->left - 2, ALIGN_RIGHT, ticks.items[i].label,
                   (Attributes){0});
    }
}

static void draw_x_axis(const Chart *chart, const Canvas *canvas, const PlotArea *area)
{
    const Axis *axis = &chart->plot->x;
    Attributes line = attributes_of_tone(TONE_FAINT);
    int y = area->top + area->rows, free_from = area->left - 1;
    canvas_put(canvas, area->left - 1, y, canvas_glyph(canvas, u'└', '+'), line);
    for (int column = 0; column < area->columns; column++)
        canvas_put(canvas, area->left + column, y, canvas_glyph(canvas, u'─', '-'), line);

    Ticks ticks = axis_range_ticks(&chart->x, axis, chart->arena);
    int room = (int)(chart_across(chart, chart->x.step) - chart_across(chart, 0)) - 1;
    for (size_t i = 0; i < ticks.count; i++) {
        const Tick *tick = &ticks.items[i];
        int x = area->left + MIN((int)chart_across(chart, tick->value), area->columns - 1);
        int width = glyphs_width(tick->label);
        if (axis->names.count)
            width = MIN(width, room);
        int start = MIN(x - width / 2, canvas->width - width);
        canvas_put(canvas, x, y, canvas_glyph(canvas, u'┬', '+'), line);
        if (start >= free_from) {
            canvas_fit(canvas, start, y + 1, width, ALIGN_LEFT, tick->label, (Attributes){0});
            free_from = start + width + 1;
        }
    }

    Attributes strong = attributes_of_tone(TONE_STRONG);
    if (label_needs_line(chart->plot))
        canvas_fit(canvas, area->left, y + 2, area->columns, ALIGN_CENTER, axis->label, strong);
    else if (axis->label)
        canvas_fit(canvas, 0, y + 1, area->left - 2, ALIGN_RIGHT, axis->label, strong);
}

PlotArea render_plot(const Plot *plot, const Canvas *canvas)
{
    if (plot->rank_count) {
        ranks_draw(plot, canvas);
        return (PlotArea){0};
    }
    if (plot->picture_count) {
        pictures_draw(plot, canvas);
        return (PlotArea){0};
    }
    if (plot->panel_count) {
        panels_draw(plot, canvas);
        return (PlotArea){0};
    }
    Arena arena = {0};
    Chart chart = {.plot = plot, .arena = &arena};
    PlotArea area = lay_out(&chart, canvas);
    chart.field = canvas_part(canvas, area.left, area.top, area.columns, area.rows);
    if (chart.field.width && chart.field.height) {
        draw_y_axis(&chart, canvas, &area);
        draw_x_axis(&chart, canvas, &area);
        chart_shade(&chart);
        chart_lines(&chart);
        chart_points(&chart);
        Canvas top = canvas_part(canvas, 0, 0, canvas->width, area.top);
        chart_legend(&chart, &top);
    }
    arena_free(&arena);
    return area;
}
