// Lines of cells as text with ANSI colours.
#include "page.h"

#include <string.h>
#include <sys/param.h>

static void change_attributes(Attributes attributes, bool has_256_colors, FILE *stream)
{
    fprintf(stream, "\033[0%s%s", attributes.bold ? ";1" : "", attributes.reverse ? ";7" : "");
    int color = has_256_colors ? attributes.color : xterm_basic_color(attributes.color);
    int background =
        has_256_colors ? attributes.background : xterm_basic_color(attributes.background);
    if (color)
        fprintf(stream, has_256_colors ? ";38;5;%d" : ";3%d", color);
    if (background)
        fprintf(stream, has_256_colors ? ";48;5;%d" : ";4%d", background);
    fputc('m', stream);
}

static bool shows(const Cell *cell, bool color)
{
    return cell->text[0] || (color && (cell->attributes.background || cell->attributes.reverse));
}

void stream_line(const Canvas *line, bool color, FILE *stream)
{
    int end = line->width;
    while (end > 0 && !shows(&line->cells[end - 1], color))
        end--;
    Attributes current = {0};
    for (int x = 0; x < end; x++) {
        const Cell *cell = &line->cells[x];
        if (cell->covered)
            continue;
        bool matters = shows(cell, color) || current.background || current.reverse;
        if (color && matters && !attributes_same(cell->attributes, current))
            change_attributes(current = cell->attributes, line->shades, stream);
        fputs_unlocked(cell->text[0] ? cell->text : " ", stream);
    }
    if (!attributes_same(current, (Attributes){0}))
        change_attributes((Attributes){0}, line->shades, stream);
    fputc('\n', stream);
}

static void write_plain(void *stream, const Canvas *line)
{
    stream_line(line, false, stream);
}

static void write_colored(void *stream, const Canvas *line)
{
    stream_line(line, true, stream);
}

void stream_page(Page page, const Result *result, FILE *stream)
{
    page.sink = page.screen.color ? write_colored : write_plain;
    page.context = stream;
    page_render(page, result);
}

void render_text(const Result *result, const Screen *screen, FILE *stream)
{
    stream_page((Page){.screen = *screen}, result, stream);
}

// A line too long for the screen slides left until the word is in sight.
static void write_caret(const Error *error, const Screen *screen, Arena *arena, FILE *stream)
{
    enum { INDENT = 2 };
    size_t start = MIN(error->word_start, strlen(error->line));
    size_t length = strnlen(error->line + start, error->word_length);
    int x = glyphs_width(arena_copy(arena, error->line, start));
    int width = MAX(1, glyphs_width(arena_copy(arena, error->line + start, length)));
    int room = MAX(screen->width, 20) - INDENT;
    int slide = MIN(x, MAX(0, x + width - room));

    Canvas lines = canvas_new(screen, INDENT + room, 2, arena);
    Canvas text = canvas_part(&lines, INDENT, 0, room, 2);
    canvas_text(&text, -slide, 0, error->line, (Attributes){0});
    for (int i = 0; i < width; i++)
        canvas_put(&text, x - slide + i, 1, i ? '~' : '^', attributes_of_tone(TONE_BAD));
    for (int y = 0; y < lines.height; y++) {
        Canvas line = canvas_part(&lines, 0, y, lines.width, 1);
        stream_line(&line, screen->color, stream);
    }
}

static void write_message(const char *label, Tone tone, const char *text, const Screen *screen,
                          FILE *stream)
{
    Page page = {
        .screen = *screen, .sink = screen->color ? write_colored : write_plain, .context = stream};
    if (!screen->live)
        page.screen.width = glyphs_width(label) + glyphs_width(text);
    page.screen.width = MAX(page.screen.width, 20);
    page.line = canvas_new(screen, page.screen.width, 1, &page.arena);
    int x = canvas_text(&page.line, 0, 0, label, attributes_of_tone(tone));
    page_wrap(&page, x, text, TONE_PLAIN, false);
    arena_free(&page.arena);
}

void render_error(const Error *error, const Screen *screen, FILE *stream)
{
    Arena arena = {0};
    if (error->line[0])
        write_caret(error, screen, &arena, stream);
    write_message(error->cancelled ? "" : "error: ", TONE_BAD, error->message, screen, stream);
    if (error->hint[0])
        write_message("hint: ", TONE_FAINT, error->hint, screen, stream);
    arena_free(&arena);
}
