// Markers, and the marks that single some out. A cell holds one character, so points that fall in
// the same one stand side by side where there is room, and share a sign where there is not.
#include "chart.h"

#include <math.h>
#include <sys/param.h>

typedef struct {
    const Series *series;   // whose marker the cell shows, or NULL
    const Series *counting; // the last series to fall here
    size_t count, most;     // its points here; those of `series`
    bool marked;
    const Mark *ring; // the last mark here, if it is a ring
} MarkerCell;

typedef struct {
    Chart *chart;
    MarkerCell *cells;
    int max_shift; // cells to the right that a marker may move to
} MarkerLayer;

Attributes chart_attributes(const Chart *chart, size_t style)
{
    Attributes attributes = attributes_of_style(style);
    if (chart->field.shades && chart->plot->shading.kind == SHADING_REGIONS)
        attributes.color = palette_style(style)->dark;
    return attributes;
}

static MarkerCell *marker_cell(const MarkerLayer *layer, int x, int y)
{
    const Canvas *field = &layer->chart->field;
    return canvas_cell(field, x, y) ? &layer->cells[y * field->width + x] : NULL;
}

static bool locate(const MarkerLayer *layer, double x, double y, int *column, int *row)
{
    if (!isfinite(x) || !isfinite(y) || progress_is_cancelled(layer->chart->field.progress))
        return false;
    *column = (int)floor(chart_across(layer->chart, x));
    *row = (int)floor(chart_down(layer->chart, y));
    return marker_cell(layer, *column, *row) != NULL;
}

static void place_commonest(const MarkerLayer *layer, const Series *series, int32_t marker, int x,
                            int y)
{
    MarkerCell *cell = marker_cell(layer, x, y);
    cell->count = cell->counting == series ? cell->count + 1 : 1;
    cell->counting = series;
    // Ties go one way and the other from cell to cell, so that they favour no class.
    if (cell->count < cell->most + (size_t)((x + y) % 2))
        return;
    cell->most = cell->count;
    if (cell->series != series)
        canvas_put(&layer->chart->field, x, y, marker,
                   chart_attributes(layer->chart, series->style));
    cell->series = series;
}

static void place_side_by_side(const MarkerLayer *layer, const Series *series, int32_t marker,
                               int x, int y)
{
    for (int shift = 0; shift <= layer->max_shift; shift++) {
        MarkerCell *cell = marker_cell(layer, x + shift, y);
        if (cell && (!cell->series || cell->series == series)) {
            cell->series = series;
            canvas_put(&layer->chart->field, x + shift, y, marker,
                       chart_attributes(layer->chart, series->style));
            return;
        }
    }
    layer->chart->overlaps = true;
    canvas_put(&layer->chart->field, x, y, OVERLAP_MARKER, attributes_of_tone(TONE_STRONG));
}

// Among several series the marker stays, with the sign after it, if there is room for both.
static void place_faded(const MarkerLayer *layer, const Series *series, int32_t marker, int x,
                        int y)
{
    MarkerCell *cell = marker_cell(layer, x, y);
    if (layer->max_shift > 0) {
        place_side_by_side(layer, series, marker, x, y);
        while (marker_cell(layer, x, y) && marker_cell(layer, x, y)->series)
            x++;
    } else if (cell->series) {
        return;
    }
    Attributes attributes = {.color = chart_attributes(layer->chart, series->style).color};
    canvas_put(&layer->chart->field, x, y, FADED_MARKER, attributes);
}

static void draw_mark(const MarkerLayer *layer, const Mark *mark, int x, int y)
{
    const Chart *chart = layer->chart;
    MarkerCell *cell = marker_cell(layer, x, y);
    Attributes attributes = {.bold = true, .reverse = true};
    if (mark->kind == MARK_RING && cell->ring && cell->ring->style == mark->style)
        return; // a million neighbors fall into a few cells
    cell->ring = mark->kind == MARK_RING ? mark : NULL;
    if (mark->kind == MARK_RING) {
        attributes.color = chart_attributes(chart, mark->style).color;
        canvas_put(&chart->field, x, y, palette_marker(chart->plot, mark->style, &chart->field),
                   attributes);
    } else if (mark->kind == MARK_QUERY) {
        canvas_put(&chart->field, x, y, '?', attributes);
    } else if (mark->kind == MARK_BEST) {
        canvas_put(&chart->field, x, y, '*', attributes);
    } else if (mark->kind == MARK_CURRENT && !cell->marked) {
        canvas_cell(&chart->field, x, y)->attributes.reverse = true;
    }
    cell->marked = true;
}

// Among rows of data with no colour to help, a bracket may hide a row that nothing singles out.
static void put_bracket(const MarkerLayer *layer, int x, int y, char bracket, Attributes attributes)
{
    MarkerCell *cell = marker_cell(layer, x, y);
    bool may_hide = layer->chart->plot->points_are_rows && !layer->chart->field.shades;
    if (!cell || cell->marked || (cell->series && !may_hide))
        return;
    canvas_put(&layer->chart->field, x, y, bracket, attributes);
    cell->marked = true;
}

static void draw_brackets(const MarkerLayer *layer, const Mark *mark, int x, int y)
{
    bool round = mark->kind == MARK_RING || mark->kind == MARK_CURRENT;
    if (mark->kind == MARK_RING && layer->chart->field.shades)
        return; // reverse video has said it
    int last = x;
    while (last < x + layer->max_shift && marker_cell(layer, last + 1, y) &&
           marker_cell(layer, last + 1, y)->series)
        last++;
    Attributes attributes = attributes_of_tone(TONE_STRONG);
    put_bracket(layer, x - 1, y, round ? '(' : '[', attributes);
    put_bracket(layer, last + 1, y, round ? ')' : ']', attributes);
}

static int max_shift(const Chart *chart)
{
    const Plot *plot = chart->plot;
    if (plot->points_are_rows || plot->series_count < 2)
        return 0;
    int others = (int)MIN(plot->series_count - 1, 8);
    if (plot_lies_flat(plot))
        return others;
    double apart = chart_across(chart, chart->x.low + plot_spacing(plot));
    return MAX(0, MIN(others, (int)apart - 2)); // a blank must remain between two x
}

void chart_points(Chart *chart)
{
    const Plot *plot = chart->plot;
    size_t cells = (size_t)chart->field.width * (size_t)chart->field.height;
    MarkerLayer layer = {chart, ARENA_NEW(chart->arena, MarkerCell, cells), max_shift(chart)};
    size_t stride = 1, total = 0;
    for (size_t s = 0; s < plot->series_count && plot->most_points; s++) {
        total += plot->series[s].count;
        stride = total / plot->most_points + 1;
    }
    int x, y;
    for (size_t s = 0; s < plot->series_count; s++) {
        const Series *series = &plot->series[s];
        if (!series_has_markers(series))
            continue;
        int32_t marker = palette_marker(plot, series->style, &chart->field);
        // The sample ends at the newest row, so that a row just added shows.
        for (size_t i = (series->count - 1) % stride; i < series->count; i += stride) {
            if (!locate(&layer, series->x[i], series->y[i], &x, &y))
                continue;
            if (series->faded && series->faded[i])
                place_faded(&layer, series, marker, x, y);
            else if (plot->points_are_rows)
                place_commonest(&layer, series, marker, x, y);
            else
                place_side_by_side(&layer, series, marker, x, y);
        }
    }
    if (plot->shading.kind == SHADING_TILES)
        return; // tiles draw their own marks
    for (size_t i = 0; i < plot->mark_count; i++)
        if (locate(&layer, plot->marks[i].x, plot->marks[i].y, &x, &y))
            draw_mark(&layer, &plot->marks[i], x, y);
    for (size_t i = plot->mark_count; i-- > 0;) // the last mark lies on top, and so goes first
        if (locate(&layer, plot->marks[i].x, plot->marks[i].y, &x, &y))
            draw_brackets(&layer, &plot->marks[i], x, y);
}
