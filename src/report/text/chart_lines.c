// What lies under the markers: bars, intervals, and lines in Braille dots.
#include "chart.h"

#include <math.h>
#include <sys/param.h>

enum {
    BRAILLE = 0x2800,
    DOTS_ACROSS = 2,
    DOTS_DOWN = 4,
    MARKER_GAP = 14,
    JOINING_GAP = 6,
    INTERVAL_GAP = 3,
    FEW_POINTS = 20
};

static bool inside(const Chart *chart, double across, double down)
{
    return across >= 0 && down >= 0 && across < chart->field.width && down < chart->field.height;
}

static void put_dot(const Chart *chart, double across, double down, Attributes attributes)
{
    static const int BITS[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    if (!inside(chart, across, down))
        return;
    int x = (int)across, y = (int)down;
    const char *text = canvas_cell(&chart->field, x, y)->text;
    int32_t old = *text ? glyph_next(&text) : 0;
    int32_t dots = (old & ~0xFF) == BRAILLE ? old : BRAILLE;
    dots |= BITS[(int)((down - y) * DOTS_DOWN)][(int)((across - x) * DOTS_ACROSS)];
    canvas_put(&chart->field, x, y, chart_line_glyph(chart->plot, &chart->field, dots), attributes);
}

// A full stop is the texture of a region too.
int32_t chart_line_glyph(const Plot *plot, const Canvas *canvas, int32_t dots)
{
    return canvas_glyph(canvas, dots, plot->shading.kind == SHADING_REGIONS ? '*' : '.');
}

bool chart_has_many_curves(const Plot *plot)
{
    size_t curves = 0;
    for (size_t i = 0; i < plot->series_count; i++)
        curves += plot->series[i].kind == SERIES_CURVE;
    return curves > 1;
}

// With `markers`, it leaves the series' marker now and then instead of dots, so that curves can
// be told apart without colour.
static void trace(const Chart *chart, const Series *series, bool markers)
{
    Attributes attributes = series->kind == SERIES_GUIDE ? attributes_of_tone(TONE_FAINT)
                                                         : chart_attributes(chart, series->style);
    bool is_on_tint = chart->field.shades && chart->plot->shading.kind == SHADING_REGIONS;
    if (series->kind == SERIES_OUTLINE)
        attributes.color = is_on_tint ? XTERM_BLACK : 0;
    attributes.bold = series->kind == SERIES_CURVE || series->kind == SERIES_OUTLINE;
    size_t travelled = series->style * 9;
    for (size_t i = 1; i < series->count; i++) {
        if (!isfinite(series->x[i - 1] + series->y[i - 1] + series->x[i] + series->y[i]))
            continue;
        double x = chart_across(chart, series->x[i - 1]), y = chart_down(chart, series->y[i - 1]);
        double run = chart_across(chart, series->x[i]) - x;
        double rise = chart_down(chart, series->y[i]) - y;
        int steps = (int)ceil(fmax(fabs(run) * DOTS_ACROSS, fabs(rise) * DOTS_DOWN));
        for (int step = 0; step < steps; step++) {
            double across = x + run * step / steps, down = y + rise * step / steps;
            if (!markers)
                put_dot(chart, across, down, attributes);
            else if (++travelled % ((size_t)MARKER_GAP * DOTS_ACROSS) == 0)
                canvas_put(&chart->field, (int)floor(across), (int)floor(down),
                           palette_marker(chart->plot, series->style, &chart->field), attributes);
        }
    }
}

static void draw_flat_interval(const Chart *chart, const Series *series, size_t i,
                               Attributes attributes)
{
    const Canvas *field = &chart->field;
    int y = (int)chart_down(chart, series->y[i]);
    int from = (int)chart_across(chart, series->low[i]);
    int to = MIN((int)chart_across(chart, series->high[i]), field->width - 1);
    for (int x = from; x <= to; x++)
        canvas_put(field, x, y, canvas_glyph(field, u'─', '-'), attributes);
    canvas_put(field, from, y, canvas_glyph(field, u'╶', '|'), attributes);
    canvas_put(field, to, y, canvas_glyph(field, u'╴', '|'), attributes);
}

static void draw_upright_interval(const Chart *chart, const Series *series, size_t i,
                                  Attributes attributes)
{
    int x = (int)chart_across(chart, series->x[i]);
    int from = (int)chart_down(chart, series->high[i]);
    int to = (int)chart_down(chart, series->low[i]);
    for (int y = from; y <= to && from < to; y++) {
        int32_t part = u'│';
        if (y == from)
            part = u'╷';
        else if (y == to)
            part = u'╵';
        canvas_put(&chart->field, x, y, canvas_glyph(&chart->field, part, ':'), attributes);
    }
}

// Where points stand close, only some get an upright interval, and the series take turns.
static void draw_intervals(const Chart *chart, const Series *series, double columns_apart)
{
    const Plot *plot = chart->plot;
    Attributes attributes = {.color = chart_attributes(chart, series->style).color};
    size_t turn =
        series->count > FEW_POINTS ? (size_t)ceil(INTERVAL_GAP / fmax(columns_apart, 0.01)) : 1;
    for (size_t i = 0; i < series->count; i++) {
        if (!isfinite(series->x[i] + series->y[i] + series->low[i] + series->high[i]))
            continue;
        if (plot_lies_flat(plot))
            draw_flat_interval(chart, series, i, attributes);
        else if (i % (turn * plot->series_count) == turn * (size_t)(series - plot->series))
            draw_upright_interval(chart, series, i, attributes);
    }
}

static bool has_blocks(const Chart *chart)
{
    return chart->field.unicode && (chart->field.shades || chart->plot->series_count == 1);
}

static void draw_flat_bars(const Chart *chart, const Series *series)
{
    for (size_t i = 0; i < series->count; i++) {
        if (!isfinite(series->x[i]))
            continue;
        int from = (int)lround(chart_across(chart, fmin(0, series->x[i])));
        int to = (int)lround(chart_across(chart, fmax(0, series->x[i])));
        for (int x = from; x < to; x++)
            canvas_put(&chart->field, x, (int)chart_down(chart, series->y[i]),
                       has_blocks(chart) ? u'▆' : '#', chart_attributes(chart, series->style));
    }
}

// In rows, at the middle of a column; 0 where the series has no bar.
static double bar_height(const Chart *chart, const Series *series, int column, double spacing)
{
    double x = axis_range_value(&chart->x, (column + 0.5) / chart->field.width);
    for (size_t i = 0; series->kind == SERIES_BARS && i < series->count; i++)
        if (fabs(series->x[i] - x) <= spacing * 0.501 &&
            isfinite(series->y[i])) // no gap at an edge
            return chart->field.height - chart_down(chart, series->y[i]);
    return 0;
}

static void draw_column(const Chart *chart, int column, double height, uint8_t color, char marker)
{
    const Canvas *field = &chart->field;
    for (int row = 0; row < field->height; row++) {
        int eighths = (int)lround(fmin(1, height - row) * 8), y = field->height - 1 - row;
        if (eighths < (has_blocks(chart) ? 1 : 4))
            break;
        Attributes attributes = {.color = color};
        const Cell *behind = canvas_cell(field, column, y);
        if (has_blocks(chart) && text_same(behind->text, "█"))
            attributes.background = behind->attributes.color;
        canvas_put(field, column, y, has_blocks(chart) ? u'▁' + eighths - 1 : marker, attributes);
    }
}

// Where bars overlap they are grey, so that they do not look stacked.
static void draw_upright_bars(Chart *chart)
{
    const Plot *plot = chart->plot;
    double spacing = plot_spacing(plot);

    for (int column = 0; column < chart->field.width; column++) {
        const Style *style = palette_style(0);
        double tallest = 0, next = 0;
        for (size_t i = 0; i < plot->series_count; i++) {
            double height = bar_height(chart, &plot->series[i], column, spacing);
            style = height > tallest ? palette_style(plot->series[i].style) : style;
            next = fmax(next, fmin(height, tallest));
            tallest = fmax(tallest, height);
        }
        draw_column(chart, column, tallest, style->color, style->marker);
        draw_column(chart, column, next, attributes_of_tone(TONE_FAINT).color, OVERLAP_MARKER);
        chart->overlaps |= next > 0;
    }
}

static void draw_current(const Chart *chart, const Mark *mark)
{
    for (int y = 0; y < chart->field.height; y++)
        canvas_put(&chart->field, (int)chart_across(chart, mark->x), y,
                   canvas_glyph(&chart->field, u'┊', ':'), attributes_of_tone(TONE_FAINT));
}

void chart_lines(Chart *chart)
{
    const Plot *plot = chart->plot;
    double apart =
        plot->points_are_rows ? 0 : chart_across(chart, chart->x.low + plot_spacing(plot));
    // Between markers that stand close, a line of dots is only clutter.
    bool joined = chart->field.unicode && apart >= JOINING_GAP;
    if (plot_has_bars(plot) && !plot_lies_flat(plot))
        draw_upright_bars(chart);
    for (size_t i = 0; i < plot->mark_count; i++)
        if (plot->marks[i].kind == MARK_CURRENT && !plot_lies_flat(plot))
            draw_current(chart, &plot->marks[i]);
    for (size_t i = 0; i < plot->series_count; i++) // a line for one series only would mislead
        joined &= !plot->series[i].low;
    for (size_t i = 0; i < plot->series_count; i++) {
        const Series *series = &plot->series[i];
        if (series->kind == SERIES_BARS && plot_lies_flat(plot))
            draw_flat_bars(chart, series);
        else if (series->low && series->high)
            draw_intervals(chart, series, apart);
        else if (series_is_bare_line(series) || (series->kind == SERIES_LINE && joined))
            trace(chart, series, false);
    }
    for (size_t i = 0; i < plot->series_count; i++)
        if (plot->series[i].kind == SERIES_CURVE && chart_has_many_curves(plot))
            trace(chart, &plot->series[i], true);
}
