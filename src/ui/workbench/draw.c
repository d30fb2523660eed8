#include "draw.h"

#include "frame.h"

#include <string.h>
#include <sys/param.h>

enum { PANEL_GAP = 3, MOST_POINTS = 100 * 1000 };
enum { WHEEL_LINES = 3, FARTHEST_SCROLL = 1 << 30 };

const Plot *pane_plot(const Pane *pane)
{
    return pane->output.count ? result_find_plot(pane->output.results[0]) : NULL;
}

// The header stands for a result's heading, and the title for a faint line above its plot.
static bool is_said_elsewhere(const Result *result, size_t index)
{
    const Block *block = &result->blocks[index];
    if (index == 0)
        return block->kind == BLOCK_HEADING;
    return index == 1 && block->kind == BLOCK_TEXT && block->tone == TONE_FAINT;
}

const char *pane_caption(const Pane *pane)
{
    if (!pane->output.count)
        return "";
    const Result *result = pane->output.results[0];
    for (size_t i = 0; i < result->block_count; i++)
        if (result->blocks[i].kind == BLOCK_TEXT && !is_said_elsewhere(result, i))
            return result->blocks[i].text;
    return "";
}

Canvas draw_title(const Canvas *canvas, const char *title)
{
    canvas_fit(canvas, 0, 0, canvas->width, ALIGN_CENTER, title ? title : "",
               attributes_of_tone(TONE_STRONG));
    return canvas_part(canvas, 0, 1, canvas->width, canvas->height);
}

void draw_plot(Workbench *bench, const Plot *plot, const Canvas *canvas)
{
    Plot quick = *plot;
    quick.most_points = MOST_POINTS;
    bench->area = render_plot(&quick, canvas);
    bench->area.top++; // under the title
}

Canvas draw_plot_beside(Workbench *bench, const Plot *plot, const Canvas *canvas, int width)
{
    int left = canvas->width - width - PANEL_GAP;
    Canvas picture = canvas_part(canvas, 0, 0, left, canvas->height);
    draw_plot(bench, plot, &picture);
    return canvas_part(canvas, left + PANEL_GAP, 0, width, canvas->height);
}

typedef struct {
    const Canvas *canvas;
    long y; // of the next line; negative above the canvas
} LineTarget;

static void copy_line(void *context, const Canvas *line)
{
    LineTarget *target = context;
    const Canvas *canvas = target->canvas;
    if (target->y >= 0 && target->y < canvas->height)
        memcpy(canvas_cell(canvas, 0, (int)target->y), line->cells,
               (size_t)MIN(line->width, canvas->width) * sizeof(Cell));
    target->y++;
}

static Screen screen_of(const Workbench *bench, const Canvas *canvas)
{
    Screen screen = frame_view_screen(bench);
    screen.width = canvas->width;
    return screen;
}

size_t draw_count_lines(const Workbench *bench, const Result *result, const Canvas *canvas)
{
    Screen screen = screen_of(bench, canvas);
    return render_lines(result, &screen, NULL, NULL);
}

void draw_result(const Workbench *bench, const Result *result, const Canvas *canvas, long y)
{
    Screen screen = screen_of(bench, canvas);
    render_lines(result, &screen, copy_line, &(LineTarget){canvas, y});
}

long draw_limit_scroll(Workbench *bench, Pane *pane, size_t lines, int height)
{
    long last = MAX(0, (long)lines - height);
    pane->scroll = MIN(pane->scroll, last);
    bench->more_below = pane->scroll < last;
    return pane->scroll;
}

void draw_scrolled(Workbench *bench, Pane *pane, const Result *result, const Canvas *canvas)
{
    size_t lines = draw_count_lines(bench, result, canvas);
    draw_result(bench, result, canvas, -draw_limit_scroll(bench, pane, lines, canvas->height));
}

// The blocks stay their results' own, so `page` must not be released.
static void borrow_blocks(Result *page, const ViewOutput *output, BlockKind kind, Arena *arena)
{
    for (size_t r = 0; r < output->count; r++) {
        const Result *result = output->results[r];
        for (size_t i = 0; i < result->block_count; i++)
            if (result->blocks[i].kind == kind && !is_said_elsewhere(result, i))
                ARENA_PUSH(arena, page->blocks, page->block_count, result->blocks[i]);
    }
}

const char *draw_output(Workbench *bench, Pane *pane, const Canvas *canvas)
{
    const ViewOutput *output = &pane->output;
    if (!output->count) {
        draw_title(canvas, "working...");
        pane->scroll = 0;
        return "";
    }
    const Plot *plot = pane_plot(pane);
    Canvas rest = draw_title(canvas, plot ? plot->title : NULL);
    Result page = {.notes = output->results[output->count - 1]->notes};
    if (plot && rest.width >= SIDE_BY_SIDE)
        rest = draw_plot_beside(bench, plot, &rest, rest.width * 2 / 5);
    else
        borrow_blocks(&page, output, BLOCK_PLOT, &bench->scratch);
    borrow_blocks(&page, output, BLOCK_HEADING, &bench->scratch);
    borrow_blocks(&page, output, BLOCK_TEXT, &bench->scratch);
    borrow_blocks(&page, output, BLOCK_LISTING, &bench->scratch);
    draw_scrolled(bench, pane, &page, &rest);
    return "";
}

long scroll_distance(int code, long page)
{
    switch (code) {
    case INPUT_UP:
        return -1;
    case INPUT_DOWN:
        return 1;
    case INPUT_WHEEL_UP:
        return -WHEEL_LINES;
    case INPUT_WHEEL_DOWN:
        return WHEEL_LINES;
    case INPUT_PAGE_UP:
        return -page;
    case INPUT_PAGE_DOWN:
        return page;
    case INPUT_HOME:
        return -FARTHEST_SCROLL;
    case INPUT_END:
        return FARTHEST_SCROLL;
    default:
        return 0;
    }
}

// Only the view knows how far down it goes, and it limits the scrolling as it draws.
static void scroll_by_key(Workbench *bench, Input input)
{
    long page = MAX(1, frame_view_screen(bench).height - 2);
    long scroll = bench->shown->scroll + scroll_distance(input.code, page);
    bench->shown->scroll = MAX(0, MIN(FARTHEST_SCROLL, scroll));
}

const Key key_scroll = {
    .codes = {INPUT_UP, INPUT_DOWN, INPUT_HOME, INPUT_END, INPUT_PAGE_UP, INPUT_PAGE_DOWN,
              INPUT_WHEEL_UP, INPUT_WHEEL_DOWN},
    .act = scroll_by_key,
    .label = "arrows, wheel",
    .help = "scroll; also PgUp, PgDn, Home, End",
    .hint = "arrows scroll",
};

void draw_choice(const Canvas *line, const char *name, int name_width, const char *description,
                 bool chosen)
{
    Attributes plain = {.reverse = chosen}, bold = {.reverse = chosen, .bold = true};
    canvas_clear(line, plain);
    canvas_fit(line, name_width, 0, line->width - name_width, ALIGN_LEFT, description, plain);
    canvas_put(line, 0, 0, chosen ? '>' : ' ', bold);
    canvas_text(line, 2, 0, name, bold);
}

const Key key_choose = {
    .codes = {INPUT_UP, INPUT_DOWN, INPUT_HOME, INPUT_END, INPUT_WHEEL_UP, INPUT_WHEEL_DOWN},
    .act = scroll_by_key,
    .hint = "arrows choose",
};
