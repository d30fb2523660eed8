// A critical-difference diagram in cells.
#include "chart.h"
#include "report/rank_diagram.h"

#include <math.h>
#include <sys/param.h>

enum { AXIS_ROW = 2, LEADER = 3 }; // the label and the ticks' numbers stand above the axis

int ranks_height(const Plot *plot)
{
    Arena arena = {0};
    RankDiagram diagram = rank_diagram(plot, &arena);
    arena_free(&arena);
    return AXIS_ROW + 1 + diagram.lanes + diagram.rows;
}

static void draw_axis(const Plot *plot, const Canvas *canvas, int left, int length, Arena *arena)
{
    Attributes faint = attributes_of_tone(TONE_FAINT);
    canvas_fit(canvas, 0, 0, canvas->width, ALIGN_CENTER, plot->x.label,
               attributes_of_tone(TONE_STRONG));
    for (int x = 0; x <= length; x++)
        canvas_put(canvas, left + x, AXIS_ROW, canvas_glyph(canvas, u'─', '-'), faint);
    AxisRange range = {.low = plot->x.low, .high = plot->x.high};
    axis_range_divide(&range, &plot->x, length / (plot->x.high < 20 ? 3.0 : 5.0));
    Ticks ticks = axis_range_ticks(&range, &plot->x, arena);
    for (size_t i = 0; i < ticks.count; i++) {
        const Tick *tick = &ticks.items[i];
        int x = left + (int)lround(axis_range_place(&range, tick->value) * length);
        canvas_put(canvas, x, AXIS_ROW, canvas_glyph(canvas, u'┴', '+'), faint);
        canvas_text(canvas, x - glyphs_width(tick->label) / 2, AXIS_ROW - 1, tick->label,
                    (Attributes){0});
    }
}

// From the axis at column x down to row y, and sideways to the name.
static void draw_name(const Canvas *canvas, const char *label, bool to_left, int x, int y,
                      int margin)
{
    Attributes plain = {0};
    for (int row = AXIS_ROW + 1; row < y; row++)
        canvas_put(canvas, x, row, canvas_glyph(canvas, u'│', '|'), plain);
    int from = to_left ? margin - LEADER + 1 : x;
    int to = to_left ? x : canvas->width - margin + LEADER - 2;
    for (int column = from; column <= to; column++)
        canvas_put(canvas, column, y, canvas_glyph(canvas, u'─', '-'), plain);
    canvas_put(canvas, x, y, canvas_glyph(canvas, to_left ? u'┘' : u'└', '\''), plain);
    canvas_fit(canvas, to_left ? 0 : to + 2, y, margin - LEADER, to_left ? ALIGN_RIGHT : ALIGN_LEFT,
               label, plain);
}

void ranks_draw(const Plot *plot, const Canvas *canvas)
{
    Arena arena = {0};
    RankDiagram diagram = rank_diagram(plot, &arena);
    int widest = 0;
    for (size_t i = 0; i < plot->rank_count; i++)
        widest = MAX(widest, glyphs_width(rank_label(plot, i, &arena)));
    int least_length = MAX((int)plot->rank_count, canvas->width / 4);
    int margin = MAX(LEADER + 1, MIN(widest + LEADER, (canvas->width - least_length) / 2));
    int length = MAX(1, canvas->width - 2 * margin - 1);
    const int *places = rank_places(plot, length, 1, &arena);
    draw_axis(plot, canvas, margin, length, &arena);
    for (size_t i = 0; i < plot->rank_count; i++)
        draw_name(canvas, rank_label(plot, i, &arena), rank_hangs_left(plot, i), margin + places[i],
                  AXIS_ROW + 1 + diagram.lanes + rank_row(plot, i), margin);
    for (size_t i = 0; i < diagram.bar_count; i++) {
        const RankBar *bar = &diagram.bars[i];
        for (int x = places[bar->first]; x <= places[bar->last]; x++)
            canvas_put(canvas, margin + x, AXIS_ROW + 1 + bar->lane,
                       canvas_glyph(canvas, u'■', '='), attributes_of_style(0));
    }
    arena_free(&arena);
}
