#include "frame.h"

#include "keys.h"
#include "line.h"
#include "state.h"

#include <math.h>
#include <sys/param.h>

enum { LEAST_WIDTH = 50, LEAST_HEIGHT = 14, LINES_ABOVE = 2, LINES_BELOW = 2, MOST_ROWS = 500 };
enum { GAP = 2, SHORTEST_NAME = 9, BAR_WIDTH = 20 };

bool frame_fits(const Workbench *bench)
{
    return bench->screen.width >= LEAST_WIDTH && bench->screen.height >= LEAST_HEIGHT;
}

Screen frame_view_screen(const Workbench *bench)
{
    Screen screen = bench->screen;
    screen.width = MAX(screen.width, LEAST_WIDTH) - 2;
    screen.height = MAX(screen.height, LEAST_HEIGHT) - LINES_ABOVE - LINES_BELOW;
    screen.most_rows = MOST_ROWS;
    return screen;
}

static const char *header_score(Workbench *bench)
{
    Score score = bench->snapshot.score;
    const char *name = score_info(score)->name;
    double value = refresh_score(bench);
    if (isnan(value))
        return arena_format(&bench->scratch, " %s %s ", name,
                            bench->refresh.session ? "  ..." : "-");
    const ResultSummary *doubted = refresh_doubts(bench);
    if (doubted)
        return arena_format(&bench->scratch, " %s or %s? ",
                            score_text(score, value, &bench->scratch),
                            score_text(score, doubted->doubt_score, &bench->scratch));
    return arena_format(&bench->scratch, " %s %s ", name,
                        score_text(score, value, &bench->scratch));
}

static const char *settings_text(Workbench *bench, bool in_full)
{
    const ShownSetting *settings = bench->snapshot.settings;
    Arena *arena = &bench->scratch;
    Strings parts = {0};
    strings_add(&parts, arena, bench->snapshot.neighborhood);
    for (size_t i = 0; i < SHOWN_SETTINGS; i++)
        if (!settings[i].is_hidden)
            strings_add(&parts, arena, in_full ? settings[i].full : settings[i].brief);
    return strings_join(parts, in_full ? "   " : "  ", arena);
}

static void draw_header(Workbench *bench, const Canvas *line)
{
    Attributes plain = {.reverse = true};
    if (line->shades)
        plain = (Attributes){.color = XTERM_WHITE, .background = 24};
    Attributes strong = plain;
    strong.bold = true;
    canvas_clear(line, plain);

    const char *name = bench->snapshot.table->name, *score = header_score(bench);
    int end = line->width - glyphs_width(score), room = end - 1 - GAP;
    const char *settings = settings_text(bench, true);
    if (glyphs_width(name) + glyphs_width(settings) > room)
        settings = settings_text(bench, false);
    int name_width = MIN(glyphs_width(name), MAX(room - glyphs_width(settings), SHORTEST_NAME));
    int x = 1 + name_width + GAP;
    canvas_fit(line, 1, 0, name_width, ALIGN_LEFT, name, strong);
    canvas_fit(line, x, 0, end - x, ALIGN_LEFT, settings, plain);
    canvas_text(line, end, 0, score, strong);
}

// Returns the column after the last tab. Without `all_names`, only the chosen one has its name.
static int draw_tab_row(Workbench *bench, const Canvas *line, bool all_names)
{
    static const Attributes highlight = {.bold = true, .reverse = true};
    int x = 0;
    for (size_t i = 0; i < view_count(); i++) {
        const View *view = view_at(i);
        if (view->is_overlay)
            continue;
        bool chosen = view == bench->shown->view;
        x = canvas_text(line, x, 0, arena_format(&bench->scratch, " %c ", view->key),
                        chosen ? highlight : attributes_of_style(0));
        if (chosen || all_names)
            x = canvas_text(line, x, 0, arena_format(&bench->scratch, "%s ", view->name),
                            chosen ? highlight : attributes_of_tone(TONE_FAINT));
    }
    return x;
}

static void draw_tabs(Workbench *bench, const Canvas *line)
{
    if (draw_tab_row(bench, line, true) < line->width)
        return;
    canvas_clear(line, (Attributes){0});
    draw_tab_row(bench, line, false);
}

static void draw_progress(Workbench *bench, const Worker *worker, const Canvas *line)
{
    int percent = worker->percent, filled = percent * BAR_WIDTH / 100;
    for (int i = 0; i < BAR_WIDTH; i++)
        canvas_put(line, i, 0,
                   i < filled ? canvas_glyph(line, u'█', '#') : canvas_glyph(line, u'░', '.'),
                   attributes_of_style(0));
    bool for_score =
        worker == &bench->refresh.worker && bench->refresh.pane == &bench->refresh.score;
    canvas_text(line, BAR_WIDTH + 1, 0,
                arena_format(&bench->scratch, "%3d%%  %s%s; Esc cancels", percent, worker->activity,
                             for_score ? ", for the score" : ""),
                (Attributes){0});
}

static void draw_status(Workbench *bench, const Canvas *line, const char *caption)
{
    const StatusMessage *message = &bench->message;
    bool is_urgent = message->text[0] && (bench->line || message->tone == TONE_BAD);
    const char *score_error = refresh_score_error(bench);
    const ResultSummary *doubted = refresh_doubts(bench);
    int width = line->width;
    if (bench->more_below) {
        const char *more = line->unicode ? "  more ↓" : "  more v";
        width -= glyphs_width(more);
        canvas_text(line, width, 0, more, attributes_of_style(0));
    }
    if (commands_have_session(bench))
        draw_progress(bench, &bench->commands.worker, line);
    else if (bench->refresh.session && !is_urgent)
        draw_progress(bench, &bench->refresh.worker, line);
    else if (message->text[0])
        canvas_fit(line, 0, 0, width, ALIGN_LEFT, message->text, attributes_of_tone(message->tone));
    else if (score_error && !(bench->shown->view->shows_cursor && bench->snapshot.table->is_typed))
        canvas_fit(line, 0, 0, width, ALIGN_LEFT,
                   arena_format(&bench->scratch, "no score: %s", score_error),
                   attributes_of_tone(TONE_BAD));
    else if (doubted && !bench->shown->view->shows_cursor)
        canvas_fit(line, 0, 0, width, ALIGN_LEFT, doubted->doubts.items[0],
                   attributes_of_tone(TONE_BAD));
    else
        canvas_fit(line, 0, 0, width, ALIGN_LEFT, caption, (Attributes){0});
}

static void draw_too_small(Workbench *bench, const Canvas *screen)
{
    const char *lines[] = {"too small",
                           arena_format(&bench->scratch, "needs %dx%d", LEAST_WIDTH, LEAST_HEIGHT),
                           "q quits"};
    for (int i = 0; i < (int)COUNT_OF(lines); i++)
        canvas_fit(screen, 0, MAX(0, screen->height / 2 - 1) + i, screen->width, ALIGN_CENTER,
                   lines[i], (Attributes){.bold = i == 0});
}

// Returns the view's caption.
static const char *draw_view(Workbench *bench, const Canvas *screen)
{
    Pane *pane = bench->shown;
    Screen room = frame_view_screen(bench);
    Canvas canvas = canvas_part(screen, 1, LINES_ABOVE, room.width, room.height);
    const char *caption = pane->view->draw(bench, pane, &canvas);
    bench->area.left += 1;
    bench->area.top += LINES_ABOVE;
    if (pane->view->shows_cursor)
        cursor_draw(bench, screen);
    return caption;
}

void frame_paint(Workbench *bench)
{
    int width = bench->screen.width, height = bench->screen.height, caret = -1;
    Canvas screen = canvas_new(&bench->screen, width, height, &bench->scratch);
    bench->area = (PlotArea){0};
    bench->more_below = false;
    if (!frame_fits(bench)) {
        draw_too_small(bench, &screen);
        terminal_show(bench->terminal, &screen, caret);
        return;
    }
    Canvas header = canvas_part(&screen, 0, 0, width, 1);
    Canvas tabs = canvas_part(&screen, 0, 1, width, 1);
    Canvas status = canvas_part(&screen, 1, height - 2, width - 2, 1);
    Canvas last = canvas_part(&screen, 0, height - 1, width - 1, 1);
    draw_header(bench, &header);
    draw_tabs(bench, &tabs);
    draw_status(bench, &status, draw_view(bench, &screen));
    if (bench->line)
        caret = line_draw(bench, &last);
    else
        keys_draw_hints(bench, &last);
    terminal_show(bench->terminal, &screen, caret);
}
