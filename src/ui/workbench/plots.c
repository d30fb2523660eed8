// The views that show the plot of an answer, with the rest of it beside or below.
#include "state.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { PANEL_GAP = 3, SHARE_WIDTH = 6, MOST_POINTS = 100 * 1000 };
enum { SIDE_BY_SIDE = 150, NEIGHBORS_BESIDE = 70 }; // the widths from which a panel fits

static void draw_plot(Workbench *bench, const Plot *plot, const Canvas *canvas)
{
    Plot quick = *plot;
    quick.most_points = MOST_POINTS;
    bench->area = render_plot(&quick, canvas);
    bench->area.top++; // under the title
}

// The header stands for a result's heading, and the title for a faint line above its plot.
static bool is_said_elsewhere(const Result *result, size_t index)
{
    const Block *block = &result->blocks[index];
    return index == 0 ? block->kind == BLOCK_HEADING
                      : index == 1 && block->kind == BLOCK_TEXT && block->tone == TONE_FAINT;
}

// The other blocks of an answer, with the tables last. They are borrowed: this is not a result to
// release.
static Result *rest_of(Workbench *bench, const Answer *answer, bool with_plot)
{
    Arena *arena = &bench->scratch;
    static const BlockKind ORDER[] = {BLOCK_PLOT, BLOCK_HEADING, BLOCK_TEXT, BLOCK_LISTING};
    Result *rest = ARENA_NEW(arena, Result, 1);
    for (size_t turn = !with_plot; turn < COUNT_OF(ORDER); turn++) {
        for (size_t r = 0; r < answer->count; r++) {
            const Result *result = answer->results[r];
            for (size_t i = 0; i < result->block_count; i++) {
                Block block = result->blocks[i];
                if (block.kind == ORDER[turn] && !is_said_elsewhere(result, i))
                    ARENA_PUSH(arena, rest->blocks, rest->block_count, block);
            }
        }
    }
    if (answer->count)
        rest->notes = answer->results[answer->count - 1]->notes;
    return rest;
}

// Returns the room for a panel beside the plot.
static Canvas draw_plot_beside(Workbench *bench, const Plot *plot, const Canvas *canvas, int width)
{
    int left = canvas->width - width - PANEL_GAP;
    Canvas picture = canvas_part(canvas, 0, 0, left, canvas->height);
    draw_plot(bench, plot, &picture);
    return canvas_part(canvas, left + PANEL_GAP, 0, width, canvas->height);
}

static const char *first_text(const Result *result)
{
    for (size_t i = 0; i < result->block_count; i++)
        if (result->blocks[i].kind == BLOCK_TEXT && !is_said_elsewhere(result, i))
            return result->blocks[i].text;
    return "";
}

static const char *pointer_place(Workbench *bench)
{
    if (isnan(bench->pointer.cursor[0]))
        return "?";
    return arena_format(&bench->scratch, "%s, %s", pointer_word(bench, 0), pointer_word(bench, 1));
}

static const char *draw_boundary(Workbench *bench, const Plot *plot, const Canvas *canvas)
{
    const Facts *facts = &bench->facts;
    draw_plot(bench, plot, canvas);
    if (!facts->classes.count || facts->features.count < 2)
        return arena_format(&bench->scratch, "cursor at %s", pointer_place(bench));
    return arena_format(&bench->scratch, "cursor at %s; the class to add is %s",
                        pointer_place(bench),
                        facts->classes.items[bench->pointer.label % facts->classes.count]);
}

// The prediction, and a bar for each class that got a vote. Returns the lines that it took.
static int draw_vote(Workbench *bench, const Result *result, const Canvas *panel)
{
    canvas_fit(panel, 0, 0, panel->width, ALIGN_LEFT, first_text(result),
               attributes_of_tone(TONE_GOOD));
    int y = 1, name_width = panel->width * 2 / 5, room = panel->width - name_width - SHARE_WIDTH;
    size_t style = 0;
    const char *label;
    json_t *vote;
    json_object_foreach (json_object_get(result->fields, "votes"), label, vote) {
        double share = json_number_value(vote);
        Attributes attributes = attributes_of_style(style++);
        if (!(share > 0) || y > panel->height / 2)
            continue;
        canvas_fit(panel, 0, y, name_width, ALIGN_LEFT, label, (Attributes){0});
        int x =
            canvas_text(panel, name_width, y,
                        arena_format(&bench->scratch, " %3.0f%% ", 100 * share), (Attributes){0});
        for (int i = 0; i < share * room; i++)
            canvas_put(panel, x + i, y, canvas_glyph(panel, u'▆', '#'), attributes);
        y++;
    }
    return y;
}

// The arrows move the query, so the panel must fit without scrolling.
static const char *draw_neighbors(Workbench *bench, const Plot *plot, const Canvas *canvas)
{
    const Answer *answer = &bench->answers[VIEW_NEIGHBORS];
    Arena *arena = &bench->scratch;
    Plot framed = pointer_frame(bench, plot);
    if (canvas->width < NEIGHBORS_BESIDE) {
        draw_plot(bench, &framed, canvas);
        return first_text(answer->results[0]);
    }
    Canvas panel = draw_plot_beside(bench, &framed, canvas, MIN(canvas->width / 3 + 1, 40));
    int y = draw_vote(bench, answer->results[0], &panel) + 1;
    Listing neighbors = *answer->results[0]->data;
    neighbors.screen_rows = (size_t)MAX(1, panel.height - y - 2);
    Result table = {.blocks = &(Block){BLOCK_LISTING, .listing = &neighbors}, .block_count = 1};
    sheet_draw(bench, &table, &panel, y);
    size_t zoom = bench->pointer.zoom;
    return arena_format(
        arena, "query at %s%s",
        bench->facts.features.count > 1 || !pointer_is_ready(bench) ? pointer_place(bench)
                                                                    : pointer_word(bench, 0),
        zoom > 1 ? arena_format(arena, "; magnified %zu times, and Z zooms out", zoom) : "");
}

// Without the name of the data, which the header has.
static const char *short_title(Workbench *bench, const Plot *plot)
{
    size_t length = strlen(bench->facts.table->name);
    bool named = plot->title && strncmp(plot->title, bench->facts.table->name, length) == 0;
    const char *title =
        named ? plot->title + length + strspn(plot->title + length, ": ") : plot->title;
    bool shows_part = (bench->view == VIEW_BOUNDARY || bench->view == VIEW_NEIGHBORS) &&
                      bench->facts.features.count > 2;
    return shows_part ? arena_format(&bench->scratch, "%s; the score uses all %zu", title,
                                     bench->facts.features.count)
                      : title;
}

const char *plots_draw_view(Workbench *bench, const Canvas *whole)
{
    const Answer *answer = &bench->answers[bench->view];
    const Plot *plot = answers_plot(bench, bench->view);
    Canvas canvas = sheet_title(whole, plot            ? short_title(bench, plot)
                                       : answer->count ? NULL
                                                       : "working...");
    if (!plot) {
        sheet_draw_scrolled(bench, rest_of(bench, answer, false), &canvas);
        return "";
    }
    if (bench->view == VIEW_K) {
        Plot dressed = curve_dress(bench, plot);
        draw_plot(bench, &dressed, &canvas);
        return first_text(answer->results[0]);
    }
    if (bench->view == VIEW_BOUNDARY)
        return draw_boundary(bench, plot, &canvas);
    if (bench->view == VIEW_NEIGHBORS)
        return draw_neighbors(bench, plot, &canvas);
    bool beside = canvas.width >= SIDE_BY_SIDE;
    if (beside)
        canvas = draw_plot_beside(bench, plot, &canvas, canvas.width * 2 / 5);
    sheet_draw_scrolled(bench, rest_of(bench, answer, !beside), &canvas);
    return "";
}
