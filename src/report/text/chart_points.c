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
} Spot;

typedef struct {
    Chart *chart;
    Spot *spots;
    int elbow_room; // cells to the right that a marker may move to
} Board;

Attributes chart_ink(const Chart *chart, size_t style)
{
    Attributes attributes = attributes_of_style(style);
    if (chart->field.shades && chart->plot->shading.kind == SHADING_REGIONS)
        attributes.color = palette_style(style)->dark;
    return attributes;
}

static Spot *spot_at(const Board *board, int x, int y)
{
    const Canvas *field = &board->chart->field;
    return canvas_cell(field, x, y) ? &board->spots[y * field->width + x] : NULL;
}

static bool locate(const Board *board, double x, double y, int *column, int *row)
{
    if (!isfinite(x) || !isfinite(y))
        return false;
    *column = (int)floor(chart_across(board->chart, x));
    *row = (int)floor(chart_down(board->chart, y));
    return spot_at(board, *column, *row) != NULL;
}

static void place_in_crowd(const Board *board, const Series *series, char marker, int x, int y)
{
    Spot *spot = spot_at(board, x, y);
    spot->count = spot->counting == series ? spot->count + 1 : 1;
    spot->counting = series;
    // Draws alternate from cell to cell, so that they favour no class.
    if (spot->count < spot->most + (size_t)((x + y) % 2))
        return;
    spot->most = spot->count;
    if (spot->series != series)
        canvas_put(&board->chart->field, x, y, marker, chart_ink(board->chart, series->style));
    spot->series = series;
}

static void place_apart(const Board *board, const Series *series, char marker, int x, int y)
{
    for (int shift = 0; shift <= board->elbow_room; shift++) {
        Spot *spot = spot_at(board, x + shift, y);
        if (spot && (!spot->series || spot->series == series)) {
            spot->series = series;
            canvas_put(&board->chart->field, x + shift, y, marker,
                       chart_ink(board->chart, series->style));
            return;
        }
    }
    board->chart->overlaps = true;
    canvas_put(&board->chart->field, x, y, OVERLAP_MARKER, attributes_of_tone(TONE_STRONG));
}

static void draw_mark(const Board *board, const Mark *mark, int x, int y)
{
    const Chart *chart = board->chart;
    Spot *spot = spot_at(board, x, y);
    Attributes attributes = {.bold = true, .reverse = true};
    if (mark->kind == MARK_RING) {
        attributes.color = chart_ink(chart, mark->style).color;
        canvas_put(&chart->field, x, y, palette_marker(chart->plot, mark->style), attributes);
    } else if (mark->kind == MARK_QUERY) {
        canvas_put(&chart->field, x, y, '?', attributes);
    } else if (mark->kind == MARK_BEST) {
        canvas_put(&chart->field, x, y, '*', attributes);
    } else if (mark->kind == MARK_CURRENT && !spot->marked) {
        canvas_cell(&chart->field, x, y)->attributes.reverse = true;
    }
    spot->marked = true;
}

// Among rows of data with no colour to help, a bracket may hide a row that nothing singles out.
static void put_bracket(const Board *board, int x, int y, char bracket, Attributes attributes)
{
    Spot *spot = spot_at(board, x, y);
    bool may_hide = board->chart->plot->points_are_rows && !board->chart->field.shades;
    if (!spot || spot->marked || (spot->series && !may_hide))
        return;
    canvas_put(&board->chart->field, x, y, bracket, attributes);
    spot->marked = true;
}

static void draw_brackets(const Board *board, const Mark *mark, int x, int y)
{
    bool round = mark->kind == MARK_RING || mark->kind == MARK_CURRENT;
    if (mark->kind == MARK_RING && board->chart->field.shades)
        return; // reverse video has said it
    int last = x;
    while (last < x + board->elbow_room && spot_at(board, last + 1, y) &&
           spot_at(board, last + 1, y)->series)
        last++;
    Attributes attributes = attributes_of_tone(TONE_STRONG);
    put_bracket(board, x - 1, y, round ? '(' : '[', attributes);
    put_bracket(board, last + 1, y, round ? ')' : ']', attributes);
}

static int elbow_room(const Chart *chart)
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
    Board board = {chart, ARENA_NEW(chart->arena, Spot, cells), elbow_room(chart)};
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
        char marker = palette_marker(plot, series->style);
        for (size_t i = (series->count - 1) % stride; i < series->count;
             i += stride) // to the newest
            if (locate(&board, series->x[i], series->y[i], &x, &y))
                (plot->points_are_rows ? place_in_crowd : place_apart)(&board, series, marker, x,
                                                                       y);
    }
    if (plot->shading.kind == SHADING_TILES)
        return; // tiles draw their own marks
    for (size_t i = 0; i < plot->mark_count; i++)
        if (locate(&board, plot->marks[i].x, plot->marks[i].y, &x, &y))
            draw_mark(&board, &plot->marks[i], x, y);
    for (size_t i = plot->mark_count; i-- > 0;) // the last mark lies on top, and so goes first
        if (locate(&board, plot->marks[i].x, plot->marks[i].y, &x, &y))
            draw_brackets(&board, &plot->marks[i], x, y);
}
