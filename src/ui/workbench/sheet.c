// Results laid out as text on a part of the screen, and scrolled there.
#include "state.h"

#include <string.h>
#include <sys/param.h>

typedef struct {
    const Canvas *canvas;
    long y; // of the next line; negative above the canvas
} Scroll;

static void copy_line(void *context, const Canvas *line)
{
    Scroll *scroll = context;
    const Canvas *canvas = scroll->canvas;
    if (scroll->y >= 0 && scroll->y < canvas->height)
        memcpy(canvas_cell(canvas, 0, (int)scroll->y), line->cells,
               (size_t)MIN(line->width, canvas->width) * sizeof(Cell));
    scroll->y++;
}

static Screen screen_of(const Workbench *bench, const Canvas *canvas)
{
    Screen screen = frame_view_screen(bench);
    screen.width = canvas->width;
    return screen;
}

size_t sheet_lines(const Workbench *bench, const Result *result, const Canvas *canvas)
{
    Screen screen = screen_of(bench, canvas);
    return render_lines(result, &screen, NULL, NULL);
}

void sheet_draw(const Workbench *bench, const Result *result, const Canvas *canvas, long y)
{
    Screen screen = screen_of(bench, canvas);
    render_lines(result, &screen, copy_line, &(Scroll){canvas, y});
}

long sheet_settle_scroll(Workbench *bench, size_t lines, int height)
{
    long *scroll = &bench->scroll[bench->view], last = MAX(0, (long)lines - height);
    *scroll = MIN(*scroll, last);
    bench->more_below = *scroll < last;
    return *scroll;
}

void sheet_draw_scrolled(Workbench *bench, const Result *result, const Canvas *canvas)
{
    size_t lines = sheet_lines(bench, result, canvas);
    sheet_draw(bench, result, canvas, -sheet_settle_scroll(bench, lines, canvas->height));
}

Canvas sheet_title(const Canvas *canvas, const char *title)
{
    canvas_fit(canvas, 0, 0, canvas->width, ALIGN_CENTER, title ? title : "",
               attributes_of_tone(TONE_STRONG));
    return canvas_part(canvas, 0, 1, canvas->width, canvas->height);
}
