// A critical-difference diagram on a slide.
#include "report/rank_diagram.h"
#include "svg.h"

#include <math.h>

enum { TYPE = 24, LEADER = 30, AXIS_DEPTH = 90, LINE_GAP = 9, WIDEST_LABEL = 360 };

static void draw_axis(Slide *slide, double left, double y, int length)
{
    const Axis *axis = &slide->plot->x;
    const Box *field = &slide->field;
    svg_text(slide, field->left + field->width / 2, field->top + TYPE / 2.0, TYPE, field->width,
             "text-anchor='middle'", axis->label);
    AxisRange range = {.low = axis->low, .high = axis->high};
    axis_range_divide(&range, axis, length / 45.0);
    Ticks ticks = axis_range_ticks(&range, axis, &slide->arena);
    fprintf(slide->stream, "<path d='M%.1f %.1fh%d' stroke='" SVG_INK "' stroke-width='2'/>\n",
            left, y, length);
    for (size_t i = 0; i < ticks.count; i++) {
        const Tick *tick = &ticks.items[i];
        double x = left + axis_range_place(&range, tick->value) * length;
        fprintf(slide->stream, "<path d='M%.1f %.1fv-9' stroke='" SVG_INK "' stroke-width='2'/>\n",
                x, y);
        svg_text(slide, x, y - TYPE - 2, TYPE, 3 * TYPE, "text-anchor='middle'", tick->label);
    }
}

void svg_ranks(Slide *slide)
{
    const Plot *plot = slide->plot;
    const Box *field = &slide->field;
    RankDiagram diagram = rank_diagram(plot, &slide->arena);
    double widest = 0;
    for (size_t i = 0; i < plot->rank_count; i++)
        widest = fmax(widest, svg_text_width(rank_label(plot, i, &slide->arena), TYPE));
    widest = fmin(widest, WIDEST_LABEL);
    double left = field->left + widest + LEADER, axis = field->top + AXIS_DEPTH;
    int length = (int)(field->width - 2 * (widest + LEADER));
    double room = field->height - AXIS_DEPTH;
    double lane = fmin(26, room / 3 / (diagram.lanes + 1)), names = lane * (diagram.lanes + 1);
    double pitch = fmin(90, (room - names) / diagram.rows);
    const int *places = rank_places(plot, length, LINE_GAP, &slide->arena);

    draw_axis(slide, left, axis, length);
    for (size_t i = 0; i < plot->rank_count; i++) {
        bool to_left = rank_hangs_left(plot, i);
        double y = axis + names + pitch * (rank_row(plot, i) + 0.5), outward = to_left ? -1 : 1;
        double end = left + (to_left ? 0 : length) + outward * LEADER * 0.6;
        fprintf(slide->stream,
                "<path d='M%.1f %.1fV%.1fH%.1f' fill='none' stroke='" SVG_GREY
                "' stroke-width='2'/>\n",
                left + places[i], axis, y, end);
        svg_text(slide, end + outward * LEADER * 0.4, y, TYPE, widest,
                 to_left ? "text-anchor='end'" : "", rank_label(plot, i, &slide->arena));
    }
    for (size_t i = 0; i < diagram.bar_count; i++) {
        const RankBar *bar = &diagram.bars[i];
        fprintf(slide->stream, "<path d='M%.1f %.1fH%.1f' stroke='%s' stroke-width='8'/>\n",
                left + places[bar->first] - 3, axis + lane * (bar->lane + 1),
                left + places[bar->last] + 3, palette_style(0)->rgb);
    }
}
