// A query that can be moved among the rows, with its neighbors and their vote.
#include "ui/workbench/draw.h"
#include "ui/workbench/frame.h"

#include <math.h>
#include <sys/param.h>

enum { BALL_LINES = 8, FIRST_ZOOM = 3, MANY_ROWS = 2000, MAX_ZOOM = 1000 };
enum { PANEL_FROM_WIDTH = 70, WIDEST_PANEL = 40, SHARE_WIDTH = 6 };

typedef struct {
    size_t zoom; // 0 until a plot has suggested one
    bool has_center;
    double center[2]; // of the magnified plot
} NeighborsState;

static const char *commands(Workbench *bench, Pane *pane)
{
    const NeighborsState *state = pane->state;
    Arena *arena = &bench->scratch;
    const char *query = "";
    if (cursor_has_place(&bench->cursor))
        query = arena_format(arena, " %s %s", cursor_word(bench, 0),
                             bench->snapshot.features.count > 1 ? cursor_word(bench, 1) : "");
    const char *zoom = state->zoom ? arena_format(arena, " zoom %zu", state->zoom) : "";
    return arena_format(arena, "plot neighbors%s%s%s", query, cursor_axes_words(bench, " axes"),
                        zoom);
}

static void receive(Workbench *bench, Pane *pane)
{
    NeighborsState *state = pane->state;
    const Result *result = pane->output.results[0];
    cursor_adopt(&bench->cursor, result);
    if (state->zoom)
        return;
    // The zoom that a plot suggests fills it with the ball. This one makes it a few lines high.
    size_t lines = (size_t)frame_view_screen(bench).height;
    size_t limit = bench->snapshot.table->rows > MANY_ROWS ? MAX_ZOOM : FIRST_ZOOM;
    state->zoom = MIN(result->summary.zoom * BALL_LINES / lines + 1, limit);
}

static void reset(Pane *pane)
{
    *(NeighborsState *)pane->state = (NeighborsState){0};
}

static void change_zoom(Workbench *bench, Input input)
{
    NeighborsState *state = bench->shown->state;
    if (input.code == 'z')
        state->zoom = MIN(state->zoom + 1 + state->zoom / 4, MAX_ZOOM);
    else
        state->zoom = MAX(state->zoom * 4 / 5, 1);
    state->has_center = false;
}

// A magnified plot is centered on its query. Here it stays put until the query nears its edge.
static Plot follow_query(const Workbench *bench, Pane *pane, const Plot *plot)
{
    NeighborsState *state = pane->state;
    Plot framed = *plot;
    if (pane->output.results[0]->summary.zoom <= 1)
        return framed;
    for (size_t i = 0; i < MIN(bench->snapshot.features.count, 2); i++) {
        Axis *axis = i ? &framed.y : &framed.x;
        double query = axis->low / 2 + axis->high / 2, half = fabs(axis->high - query);
        double center = state->has_center ? state->center[i] : query, slack = half * 0.6;
        state->center[i] = fmin(query + slack, fmax(query - slack, center));
        axis->low = state->center[i] - half;
        axis->high = state->center[i] + half;
    }
    state->has_center = true;
    return framed;
}

// The prediction, and a bar for each class that got a vote. Returns the lines that it took.
static int draw_vote(Workbench *bench, const Pane *pane, const Canvas *panel)
{
    const ResultSummary *vote = &pane->output.results[0]->summary;
    canvas_fit(panel, 0, 0, panel->width, ALIGN_LEFT, pane_caption(pane),
               attributes_of_tone(TONE_GOOD));
    int y = 1, name_width = panel->width * 2 / 5, room = panel->width - name_width - SHARE_WIDTH;
    for (size_t label = 0; label < vote->classes.count && y <= panel->height / 2; label++) {
        double share = vote->shares[label];
        if (!(share > 0))
            continue;
        canvas_fit(panel, 0, y, name_width, ALIGN_LEFT, vote->classes.items[label],
                   (Attributes){0});
        int x =
            canvas_text(panel, name_width, y,
                        arena_format(&bench->scratch, " %3.0f%% ", 100 * share), (Attributes){0});
        for (int i = 0; i < share * room; i++)
            canvas_put(panel, x + i, y, canvas_glyph(panel, u'▆', '#'), attributes_of_style(label));
        y++;
    }
    return y;
}

// The arrows move the query, so the panel must fit without scrolling.
static void draw_panel(Workbench *bench, const Pane *pane, const Canvas *panel)
{
    int y = draw_vote(bench, pane, panel) + 1;
    Listing neighbors = *pane->output.results[0]->data;
    neighbors.screen_rows = (size_t)MAX(1, panel->height - y - 2);
    Result page = {.blocks = &(Block){BLOCK_LISTING, .listing = &neighbors}, .block_count = 1};
    draw_result(bench, &page, panel, y);
}

static const char *caption(Workbench *bench, const NeighborsState *state)
{
    bool on_one_axis = bench->snapshot.features.count <= 1 && cursor_is_ready(bench);
    const char *place = on_one_axis ? cursor_word(bench, 0) : cursor_text(bench);
    if (state->zoom <= 1)
        return arena_format(&bench->scratch, "query at %s", place);
    return arena_format(&bench->scratch, "query at %s; magnified %zu times, and Z zooms out", place,
                        state->zoom);
}

static const char *draw(Workbench *bench, Pane *pane, const Canvas *whole)
{
    const Plot *plot = pane_plot(pane);
    if (!plot)
        return draw_output(bench, pane, whole);
    Canvas canvas = draw_title(whole, cursor_plot_title(bench, plot));
    Plot framed = follow_query(bench, pane, plot);
    bool has_panel = canvas.width >= PANEL_FROM_WIDTH;
    if (has_panel) {
        Canvas panel =
            draw_plot_beside(bench, &framed, &canvas, MIN(canvas.width / 3 + 1, WIDEST_PANEL));
        draw_panel(bench, pane, &panel);
    } else {
        draw_plot(bench, &framed, &canvas);
    }
    if (!refresh_is_current(bench, pane))
        cursor_draw(bench, whole); // the query moves at once, and its neighbors follow
    return has_panel ? caption(bench, pane->state) : pane_caption(pane);
}

static const Key key_move = {
    .codes = CURSOR_MOVE_CODES,
    .act = cursor_move,
    .waits = WAITS_FOR_ANY_PLOT,
    .label = "arrows",
    .help = "move the query, or drag it",
    .hint = "arrows move",
};

static const Key key_click = {
    .codes = {INPUT_CLICK},
    .act = cursor_move,
    .waits = WAITS_FOR_ANY_PLOT,
};

static const Key key_zoom = {
    .codes = {'z', 'Z'},
    .act = change_zoom,
    .waits = WAITS_FOR_CURRENT_PLOT,
    .label = "z Z",
    .help = "zoom in on the query, and out",
    .hint = "z zoom",
};

const View view_neighbors = {
    .name = "neighbors",
    .key = '3',
    .commands = commands,
    .receive = receive,
    .draw = draw,
    .shows_axes = true,
    .keys = {&key_move, &key_click, &key_zoom, &key_next_axis},
    .state_size = sizeof(NeighborsState),
    .reset = reset,
    .change_axes = reset,
};
