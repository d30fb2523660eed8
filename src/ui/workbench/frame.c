// What surrounds the view: the header and the tabs above, the status and the hints below.
#include "state.h"

#include "knnlab/core/evaluate/score.h"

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
    Score score = 0;
    const char *name = bench->facts.settings[SHOWN_SCORE];
    while (score + 1 < SCORE_COUNT && !text_same(score_info(score)->name, name))
        score++;
    double value = answers_score(bench);
    if (isnan(value))
        return arena_format(&bench->scratch, " %s %s ", name, bench->view_session ? "  ..." : "-");
    return arena_format(&bench->scratch, " %s %s ", name,
                        score_text(score, value, &bench->scratch));
}

// With `spelled`, each value has the name of its setting.
static const char *settings_text(Workbench *bench, bool spelled)
{
    static const Shown ORDER[] = {SHOWN_METRIC, SHOWN_NORMALIZE, SHOWN_WEIGHTS, SHOWN_SPLIT,
                                  SHOWN_SEED};
    const char *const *settings = bench->facts.settings;
    Arena *arena = &bench->scratch;
    Strings parts = {0};
    Shown reach = text_same(settings[SHOWN_RADIUS], "off") ? SHOWN_K : SHOWN_RADIUS;
    strings_format(&parts, arena, "%s %s", commands_setting_name(reach), settings[reach]);
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        const char *name = commands_setting_name(ORDER[i]), *value = settings[ORDER[i]];
        if (spelled || ORDER[i] == SHOWN_SEED)
            strings_format(&parts, arena, "%s %s", name, value);
        else
            strings_add(&parts, arena, text_same(value, "none") ? "unscaled" : value);
    }
    return strings_join(parts, spelled ? "   " : "  ", arena);
}

static void draw_header(Workbench *bench, const Canvas *line)
{
    Attributes plain = {.reverse = true};
    if (line->shades)
        plain = (Attributes){.color = XTERM_WHITE, .background = 24};
    Attributes strong = plain;
    strong.bold = true;
    canvas_clear(line, plain);

    const char *name = bench->facts.table->name, *score = header_score(bench);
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

static void draw_tabs(Workbench *bench, const Canvas *line)
{
    static const char *const NAMES[VIEW_COUNT] = {"k curve",   "boundary", "neighbors", "metrics",
                                                  "confusion", "data",     "log"};
    enum { ALL_NAMES = 76 }; // the columns that they take
    for (int view = 0, x = 0; view < VIEW_COUNT; view++) {
        bool chosen = (View)view == bench->view;
        Attributes attributes =
            chosen ? (Attributes){.bold = true, .reverse = true} : attributes_of_tone(TONE_FAINT);
        x = canvas_text(line, x, 0, arena_format(&bench->scratch, " %d ", view + 1),
                        chosen ? attributes : attributes_of_style(0));
        if (chosen || line->width >= ALL_NAMES)
            x = canvas_text(line, x, 0, arena_format(&bench->scratch, "%s ", NAMES[view]),
                            attributes);
    }
}

static void draw_progress(Workbench *bench, const Worker *worker, const Canvas *line)
{
    int percent = worker->percent, filled = percent * BAR_WIDTH / 100;
    for (int i = 0; i < BAR_WIDTH; i++)
        canvas_put(line, i, 0,
                   i < filled ? canvas_glyph(line, u'█', '#') : canvas_glyph(line, u'░', '.'),
                   attributes_of_style(0));
    bool for_score = worker == &bench->viewer && bench->pending_view == VIEW_SCORE;
    canvas_text(line, BAR_WIDTH + 1, 0,
                arena_format(&bench->scratch, "%3d%%  %s%s; Esc cancels", percent, worker->activity,
                             for_score ? ", for the score" : ""),
                (Attributes){0});
}

static void draw_status(Workbench *bench, const Canvas *line, const char *caption)
{
    bool commanding = bench->commanding && !bench->asking;
    bool viewing = bench->view_session &&
                   !(bench->message[0] && (bench->line || bench->message_tone == TONE_BAD));
    int width = line->width;
    if (bench->more_below) {
        const char *more = line->unicode ? "  more ↓" : "  more v";
        width -= glyphs_width(more);
        canvas_text(line, width, 0, more, attributes_of_style(0));
    }
    if (commanding || viewing)
        draw_progress(bench, commanding ? &bench->commander : &bench->viewer, line);
    else if (bench->message[0])
        canvas_fit(line, 0, 0, width, ALIGN_LEFT, bench->message,
                   attributes_of_tone(bench->message_tone));
    else if (answers_score_failure(bench))
        canvas_fit(line, 0, 0, width, ALIGN_LEFT,
                   arena_format(&bench->scratch, "no score: %s", answers_score_failure(bench)),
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
    bench->area = (PlotArea){0};
}

void frame_paint(Workbench *bench)
{
    int width = bench->screen.width, height = bench->screen.height, cursor = -1;
    Canvas screen = canvas_new(&bench->screen, width, height, &bench->scratch);
    if (!frame_fits(bench)) {
        draw_too_small(bench, &screen);
    } else {
        Screen room = frame_view_screen(bench);
        Canvas header = canvas_part(&screen, 0, 0, width, 1);
        Canvas tabs = canvas_part(&screen, 0, 1, width, 1);
        Canvas view = canvas_part(&screen, 1, LINES_ABOVE, room.width, room.height);
        Canvas status = canvas_part(&screen, 1, height - 2, room.width, 1);
        Canvas last = canvas_part(&screen, 0, height - 1, width - 1, 1);
        draw_header(bench, &header);
        draw_tabs(bench, &tabs);
        draw_status(bench, &status, views_draw(bench, &view));
        bench->area.left += 1;
        bench->area.top += LINES_ABOVE;
        if (bench->view == VIEW_BOUNDARY)
            pointer_draw(bench, &screen);
        if (bench->line)
            cursor = line_draw(bench, &last);
        else
            keys_draw_hints(bench, &last);
    }
    terminal_show(bench->terminal, &screen, cursor);
}
