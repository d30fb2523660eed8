// Panels side by side, between one legend and one label of x.
#include "chart.h"

#include "report/panels.h"

#include <sys/param.h>

enum { GAP = 2, NARROWEST = 22, FEWEST_LINES = 9, FRAME_LINES = 3 };

static int count_across(const Plot *plot, int width)
{
    return (int)panels_across(plot, (size_t)MAX(1, (width + GAP) / (NARROWEST + GAP)));
}

static int draw_legend(const Plot *plot, const Canvas *canvas)
{
    Arena arena = {0};
    Plot first = panels_get(plot, 0);
    first.is_panel = false;
    Chart chart = {.plot = &first, .field = *canvas, .arena = &arena};
    int lines = chart_legend(&chart, canvas);
    arena_free(&arena);
    return lines;
}

int panels_height(const Plot *plot, int width, int room)
{
    int across = count_across(plot, width), down = howmany((int)plot->panel_count, across);
    int shared = draw_legend(plot, &(Canvas){.width = width}) + 1;
    int square = width / across / CELL_SHAPE + FRAME_LINES;
    return shared + down * MAX(FEWEST_LINES, MIN(square, (room - shared) / down));
}

void panels_draw(const Plot *plot, const Canvas *canvas)
{
    int across = count_across(plot, canvas->width), count = (int)plot->panel_count;
    int top = draw_legend(plot, canvas), width = (canvas->width + GAP) / across - GAP;
    int height = (canvas->height - top - 1) / howmany(count, across);
    Attributes strong = attributes_of_tone(TONE_STRONG);
    for (int i = 0; i < count; i++) {
        Plot panel = panels_get(plot, (size_t)i);
        panel.x.label = NULL;
        int x = i % across * (width + GAP), y = top + i / across * height;
        Canvas frame = canvas_part(canvas, x, y + 1, width, height - 1);
        PlotArea area = render_plot(&panel, &frame);
        int indent = glyphs_width(panel.title) <= area.columns ? area.left : 0;
        canvas_fit(canvas, x + indent, y, width - indent, ALIGN_CENTER, panel.title, strong);
    }
    canvas_fit(canvas, 0, canvas->height - 1, canvas->width, ALIGN_CENTER, plot->panels->x.label,
               strong);
}
