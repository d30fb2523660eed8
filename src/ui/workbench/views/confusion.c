// The confusion matrix, and the rows that were predicted wrongly. A cell or a listed row can be
// chosen, and opens the explanations of its rows.
#include "explanation.h"
#include "ui/workbench/draw.h"

#include <sys/param.h>

enum { FEWEST_LIST_LINES = 4, PLOT_FRAME_LINES = 4 };

typedef struct {
    bool in_matrix; // else a listed row is chosen
    size_t actual, predicted;
    size_t listed;
    // The list as last drawn: the first of its rows in sight, and where that is from the
    // corner of the plot's area.
    size_t first, shown;
    int left, top;
} ConfusionState;

// Some rows of a listing.
typedef struct {
    const Listing *whole;
    size_t first;
} ListingWindow;

static const char *commands(Workbench *bench, Pane *pane)
{
    (void)bench, (void)pane;
    return "plot confusion; mistakes";
}

static void reset(Pane *pane)
{
    *(ConfusionState *)pane->state = (ConfusionState){0};
}

// The result of `mistakes`, or NULL.
static const Result *find_mistakes(const Pane *pane)
{
    const ViewOutput *output = &pane->output;
    return output->count == 2 && output->results[1]->data ? output->results[1] : NULL;
}

static size_t count_classes(const Pane *pane)
{
    return pane_plot(pane)->y.names.count;
}

static void limit_choice(const Pane *pane)
{
    ConfusionState *state = pane->state;
    size_t rows = listing_rows(find_mistakes(pane)->data), classes = count_classes(pane);
    state->listed = MIN(state->listed, MAX(rows, 1) - 1);
    state->actual = MIN(state->actual, MAX(classes, 1) - 1);
    state->predicted = MIN(state->predicted, MAX(classes, 1) - 1);
    state->in_matrix = classes && (state->in_matrix || rows == 0);
}

static const char *describe_cell(Workbench *bench, const Pane *pane)
{
    const ConfusionState *state = pane->state;
    Strings classes = pane_plot(pane)->y.names;
    return arena_format(&bench->scratch, "actual %s, predicted %s", classes.items[state->actual],
                        classes.items[state->predicted]);
}

// In reverse video, and between signs for a screen that has none.
static void mark_cell(const Workbench *bench, const Pane *pane, const Canvas *whole)
{
    const ConfusionState *state = pane->state;
    const PlotArea *area = &bench->area;
    int classes = (int)count_classes(pane);
    int left = area->left + (int)state->predicted * area->columns / classes;
    int right = area->left + ((int)state->predicted + 1) * area->columns / classes - 1;
    int y = area->top + (2 * (int)state->actual + 1) * area->rows / (2 * classes);
    Attributes attributes = {
        .color = whole->shades ? XTERM_BLACK : 0, .bold = true, .reverse = true};
    if (whole->shades)
        attributes.background = XTERM_WHITE;
    canvas_put(whole, left, y, '[', attributes);
    canvas_put(whole, right, y, ']', attributes);
}

static Value window_value(const void *source, size_t row, size_t column)
{
    const ListingWindow *window = source;
    return listing_value(window->whole, window->first + row, column);
}

static void draw_list(Workbench *bench, const Pane *pane, const Canvas *canvas)
{
    ConfusionState *state = pane->state;
    const Listing *whole = find_mistakes(pane)->data;
    size_t rows = listing_rows(whole);
    state->shown = MIN(rows, (size_t)MAX(1, canvas->height - 1));
    if (rows == 0) {
        canvas_text(canvas, 0, 0, "no test row is wrong", attributes_of_tone(TONE_GOOD));
        return;
    }
    state->first = MIN(state->first, MIN(state->listed, rows - state->shown));
    if (state->listed >= state->first + state->shown)
        state->first = state->listed + 1 - state->shown;
    bench->more_below = state->first + state->shown < rows;

    Listing part = {.headings = whole->headings,
                    .compute = window_value,
                    .source = &(ListingWindow){whole, state->first},
                    .computed_rows = state->shown};
    Result page = {.blocks = &(Block){BLOCK_LISTING, .listing = &part}, .block_count = 1};
    Canvas table = canvas_part(canvas, 2, 0, canvas->width - 2, canvas->height);
    draw_result(bench, &page, &table, 0);
    if (!state->in_matrix)
        canvas_put(canvas, 0, 1 + (int)(state->listed - state->first), '>',
                   (Attributes){.bold = true, .reverse = true});
}

// Every class gets a line if it can, and the list about a third of the rest.
static int plot_lines(const Pane *pane, int height)
{
    int wanted = MAX((int)count_classes(pane) + PLOT_FRAME_LINES, height * 3 / 4);
    return MAX(1, MIN(wanted, height - FEWEST_LIST_LINES));
}

static const char *draw(Workbench *bench, Pane *pane, const Canvas *whole)
{
    const Plot *plot = pane_plot(pane);
    if (!plot || !find_mistakes(pane))
        return draw_output(bench, pane, whole);
    ConfusionState *state = pane->state;
    limit_choice(pane);
    Canvas canvas = draw_title(whole, plot->title), list;
    if (canvas.width >= SIDE_BY_SIDE) {
        list = draw_plot_beside(bench, plot, &canvas, canvas.width * 2 / 5);
    } else {
        int lines = plot_lines(pane, canvas.height);
        Canvas top = canvas_part(&canvas, 0, 0, canvas.width, lines);
        draw_plot(bench, plot, &top);
        list = canvas_part(&canvas, 0, lines, canvas.width, canvas.height - lines);
    }
    draw_list(bench, pane, &list);
    state->left = whole->width - list.width - bench->area.left;
    state->top = whole->height - list.height + 1 - bench->area.top;
    if (state->in_matrix) {
        mark_cell(bench, pane, whole);
        return arena_format(&bench->scratch, "%s; Enter explains these rows",
                            describe_cell(bench, pane));
    }
    if (!count_classes(pane))
        return "choose a row; Enter or a click shows why it was predicted so";
    return "choose a row or a cell; Enter or a click shows why it was predicted so";
}

static bool is_ready(Workbench *bench)
{
    if (!pane_plot(bench->shown) || !find_mistakes(bench->shown))
        return false;
    limit_choice(bench->shown);
    return refresh_is_current(bench, bench->shown);
}

static size_t moved(size_t place, long steps)
{
    return (size_t)MAX(0, (long)place + steps);
}

static void move_in_matrix(ConfusionState *state, int code, size_t classes)
{
    if (code == INPUT_DOWN && state->actual + 1 == classes) {
        state->in_matrix = false;
        return;
    }
    state->actual = moved(state->actual, (code == INPUT_DOWN) - (code == INPUT_UP));
    state->predicted = moved(state->predicted, (code == INPUT_RIGHT) - (code == INPUT_LEFT));
}

// The list lies below the matrix, so the arrows lead from one to the other.
static void move_choice(Workbench *bench, Input input)
{
    if (!is_ready(bench))
        return;
    ConfusionState *state = bench->shown->state;
    size_t classes = count_classes(bench->shown);
    bool is_sideways = input.code == INPUT_LEFT || input.code == INPUT_RIGHT;
    bool is_arrow = is_sideways || input.code == INPUT_UP || input.code == INPUT_DOWN;
    if (state->in_matrix && is_arrow) {
        move_in_matrix(state, input.code, classes);
    } else if (classes && (is_sideways || (input.code == INPUT_UP && state->listed == 0))) {
        state->in_matrix = true;
        state->actual = classes - 1;
    } else {
        state->in_matrix = false;
        state->listed = moved(state->listed, scroll_distance(input.code, (long)state->shown));
    }
}

// False if the mouse is on neither a cell nor a listed row.
static bool choose_by_mouse(Workbench *bench, Input input)
{
    ConfusionState *state = bench->shown->state;
    const PlotArea *area = &bench->area;
    int x = input.x - area->left, y = input.y - area->top;
    int classes = (int)count_classes(bench->shown);
    if (classes && x >= 0 && y >= 0 && x < area->columns && y < area->rows) {
        state->in_matrix = true;
        state->predicted = (size_t)((2 * x + 1) * classes / (2 * area->columns));
        state->actual = (size_t)((2 * y + 1) * classes / (2 * area->rows));
        return true;
    }
    if (x < state->left || y < state->top || y >= state->top + (int)state->shown)
        return false;
    state->in_matrix = false;
    state->listed = state->first + (size_t)(y - state->top);
    return true;
}

static void open_cell(Workbench *bench, const Pane *pane)
{
    const ConfusionState *state = pane->state;
    const ResultSummary *summary = &find_mistakes(pane)->summary;
    uint32_t *numbers = ARENA_NEW(&bench->scratch, uint32_t, summary->tested_count);
    size_t count = 0;
    for (size_t i = 0; i < summary->tested_count; i++) {
        TestedRow row = summary->tested[i];
        if (row.actual == state->actual && row.predicted == state->predicted)
            numbers[count++] = row.number;
    }
    if (count)
        explanation_open(bench, describe_cell(bench, pane), (Rows){numbers, count}, 0);
    else
        workbench_say(bench, TONE_PLAIN, "no row of this split is %s", describe_cell(bench, pane));
}

static void open_listed(Workbench *bench, const Pane *pane)
{
    const ConfusionState *state = pane->state;
    const Listing *listing = find_mistakes(pane)->data;
    size_t count = listing_rows(listing);
    uint32_t *numbers = ARENA_NEW(&bench->scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint32_t)listing_value(listing, i, 0).number;
    if (count)
        explanation_open(bench, "the mistakes", (Rows){numbers, count}, state->listed);
}

static void open_choice(Workbench *bench, Input input)
{
    if (!is_ready(bench))
        return;
    if (input.code == INPUT_CLICK && !choose_by_mouse(bench, input))
        return;
    const ConfusionState *state = bench->shown->state;
    if (state->in_matrix)
        open_cell(bench, bench->shown);
    else
        open_listed(bench, bench->shown);
}

static const Key key_move = {
    .codes = {INPUT_UP, INPUT_DOWN, INPUT_LEFT, INPUT_RIGHT, INPUT_HOME, INPUT_END, INPUT_PAGE_UP,
              INPUT_PAGE_DOWN, INPUT_WHEEL_UP, INPUT_WHEEL_DOWN},
    .act = move_choice,
    .waits = WAITS_FOR_CURRENT_PLOT,
    .hint = "arrows choose",
};

static const Key key_open = {
    .codes = {INPUT_ENTER, 'e', INPUT_CLICK},
    .act = open_choice,
    .waits = WAITS_FOR_CURRENT_PLOT,
    .label = "Enter, click",
    .help = "explain the chosen mistake, or the rows of a cell",
    .hint = "Enter explain",
};

const View view_confusion = {
    .name = "confusion",
    .key = '5',
    .commands = commands,
    .draw = draw,
    .keys = {&key_move, &key_open},
    .state_size = sizeof(ConfusionState),
    .reset = reset,
};
