#include "page.h"

#include "chart.h"

#include <string.h>
#include <sys/param.h>

// The line that was typed and the next prompt share the screen with a result.
enum { PROMPT_LINES = 2, NARROWEST = 8 };

void page_end_line(Page *page)
{
    if (page->sink)
        page->sink(page->context, &page->line);
    canvas_clear(&page->line, (Attributes){0});
    page->lines++;
}

// Where a line of `room` columns ends: at a space or beside a Chinese character, if there is one.
// A command in backquotes stays whole if it can, so that it can be copied. `quoted` says whether
// the line starts inside one. So does an item of a list, such as "seed 1".
static const char *line_end(const char *text, int room, bool quoted, bool is_list)
{
    const char *start = text, *last_break = NULL, *unquoted_break = NULL, *item_break = NULL;
    for (int used = 0; *text;) {
        const char *before = text;
        int32_t code = glyph_next(&text);
        if (before > start && (code == ' ' || glyph_width(code) == 2))
            last_break = before;
        if (last_break == before && !quoted)
            unquoted_break = before;
        if (is_list && unquoted_break == before && strchr(",;:", before[-1]))
            item_break = before;
        quoted ^= code == '`';
        used += glyph_width(code);
        if (used <= room || before == start)
            continue;
        if (item_break)
            return item_break;
        if (unquoted_break)
            return unquoted_break;
        return last_break ? last_break : before;
    }
    return text;
}

void page_wrap(Page *page, int x, const char *text, Tone tone, bool is_list)
{
    int width = page->screen.width;
    bool quoted = false;
    do {
        const char *end = line_end(text, MAX(width - x, NARROWEST), quoted, is_list);
        canvas_text(&page->line, x, 0, arena_copy(&page->arena, text, (size_t)(end - text)),
                    attributes_of_tone(tone));
        page_end_line(page);
        for (; text < end || *text == ' '; text++)
            quoted ^= *text == '`';
    } while (*text);
}

static void add_paragraph(Page *page, const Block *block)
{
    int indent = 0;
    while (block->text[indent] == ' ')
        indent++;
    int x = MIN(indent, page->screen.width / 2);
    page_wrap(page, x, block->text + indent, block->tone, block->kind == BLOCK_HEADING);
}

static void add_plot(Page *page, const Plot *plot, int room)
{
    int width = page->screen.width, height = chart_height(plot, width, room);
    page->lines += (size_t)height;
    if (!page->sink)
        return;
    Canvas canvas = canvas_new(&page->screen, width, height, &page->arena);
    render_plot(plot, &canvas);
    for (int y = 0; y < height; y++) {
        Canvas line = canvas_part(&canvas, 0, y, width, 1);
        page->sink(page->context, &line);
    }
}

// Without `plot_room` it leaves the plots out.
static size_t lay_out(Page page, const Result *result, const int *plot_room)
{
    page.line = canvas_new(&page.screen, page.screen.width, 1, &page.arena);
    if (result->title)
        page_wrap(&page, 0, result->title, TONE_STRONG, false);
    for (size_t i = 0; i < result->block_count; i++) {
        const Block *block = &result->blocks[i];
        if (block->kind == BLOCK_LISTING)
            page_listing(&page, block->listing);
        else if (block->kind != BLOCK_PLOT)
            add_paragraph(&page, block);
        else if (plot_room)
            add_plot(&page, block->plot, *plot_room);
    }
    for (size_t i = 0; i < result->notes.count; i++) {
        int x = canvas_text(&page.line, 0, 0, "note: ", attributes_of_tone(TONE_FAINT));
        page_wrap(&page, x, result->notes.items[i], TONE_PLAIN, false);
    }
    arena_free(&page.arena);
    return page.lines;
}

// The lines of the screen that are left beside the text from this block on.
static int lines_left(const Page *page, const Result *result, size_t first_block)
{
    Result rest = {.title = first_block ? NULL : result->title,
                   .blocks = result->blocks + first_block,
                   .block_count = result->block_count - first_block,
                   .notes = result->notes};
    size_t used = lay_out((Page){.screen = page->screen, .whole = page->whole}, &rest, NULL);
    int reserved = result->words_follow ? page->screen.height / 5 : 0;
    int free_lines = MAX(0, page->screen.height - PROMPT_LINES - reserved);
    return free_lines - (int)MIN(used, (size_t)free_lines);
}

size_t page_render(Page page, const Result *result)
{
    page.screen.width = MAX(page.screen.width, 2 * NARROWEST);
    size_t plot = 0;
    while (plot < result->block_count && result->blocks[plot].kind != BLOCK_PLOT)
        plot++;
    int room = plot < result->block_count ? lines_left(&page, result, 0) : CHART_LEAST_HEIGHT;
    bool shrinks = plot < result->block_count && result->blocks[plot].plot->picture_count;
    if (room < CHART_LEAST_HEIGHT &&
        !shrinks) // what is above the plot will scroll away in any case
        room = lines_left(&page, result, plot);
    return lay_out(page, result, &room);
}

size_t render_lines(const Result *result, const Screen *screen, LineSink *sink, void *context)
{
    return page_render((Page){.screen = *screen, .sink = sink, .context = context}, result);
}
