// The decision regions on two axes, where rows can be added and removed.
#include "sketch.h"
#include "ui/workbench/draw.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { REMOVE_REACH = 4 }; // columns from the cursor within which a row can be removed

// The columns of a scatter plot's listing.
enum { LISTED_ROW, LISTED_X, LISTED_Y };

typedef struct {
    size_t label;     // of the rows to add
    bool is_sketched; // the first row was clicked into a blank table
} BoundaryState;

static bool is_canvas(Workbench *bench, const Pane *pane)
{
    const BoundaryState *state = pane->state;
    return (state->is_sketched || bench->snapshot.table->rows == 0) && sketch_holds_rows(bench);
}

// The plot with its rows, or NULL.
static const Result *shown_result(Workbench *bench, const Pane *pane)
{
    if (pane_plot(pane))
        return pane->output.results[0];
    return is_canvas(bench, pane) ? sketch_result(bench) : NULL;
}

static const char *commands(Workbench *bench, Pane *pane)
{
    const char *window =
        is_canvas(bench, pane) ? arena_format(&bench->scratch, " upto %d", SKETCH_SIZE) : "";
    return arena_format(&bench->scratch, "plot boundary%s%s", cursor_axes_words(bench, ""), window);
}

// From now on the command names the axes that the plot has chosen, and would give the same plot.
static void receive(Workbench *bench, Pane *pane)
{
    cursor_adopt(&bench->cursor, pane->output.results[0]);
    refresh_mark_current(bench, pane);
}

static void reset(Pane *pane)
{
    *(BoundaryState *)pane->state = (BoundaryState){0};
}

// None in regression.
static Strings classes_to_add(Workbench *bench)
{
    const SessionSnapshot *snapshot = &bench->snapshot;
    bool has_classes = snapshot->classes.count || snapshot->table->rows == 0;
    return has_classes && is_canvas(bench, bench->shown) ? sketch_classes(bench)
                                                         : snapshot->classes;
}

static const char *class_to_add(Workbench *bench)
{
    const BoundaryState *state = bench->shown->state;
    Strings classes = classes_to_add(bench);
    return classes.items[state->label % classes.count];
}

static const char *sketch_title(Workbench *bench, const Pane *pane)
{
    const SessionSnapshot *snapshot = &bench->snapshot;
    if (snapshot->table->rows == 0)
        return "a blank canvas: click to add a point";
    if (snapshot->table->rows < snapshot->k)
        return arena_format(&bench->scratch, "k is %zu, so the regions need %zu points",
                            snapshot->k, snapshot->k);
    bool has_failed = pane->output.failed && refresh_is_current(bench, bench->shown);
    return has_failed ? pane->output.results[0]->summary.error : NULL;
}

static const char *draw(Workbench *bench, Pane *pane, const Canvas *whole)
{
    const Result *result = shown_result(bench, pane);
    if (!result)
        return draw_output(bench, pane, whole);
    const Plot *plot = result_find_plot(result);
    if (!pane_plot(pane))
        cursor_adopt(&bench->cursor, result);
    Canvas canvas = draw_title(whole, pane_plot(pane) ? cursor_plot_title(bench, plot)
                                                      : sketch_title(bench, pane));
    draw_plot(bench, plot, &canvas);
    if (!classes_to_add(bench).count || bench->snapshot.features.count < 2)
        return arena_format(&bench->scratch, "cursor at %s", cursor_text(bench));
    return arena_format(&bench->scratch, "cursor at %s; the class to add is %s", cursor_text(bench),
                        class_to_add(bench));
}

static void next_class(Workbench *bench, Input input)
{
    (void)input;
    BoundaryState *state = bench->shown->state;
    size_t classes = classes_to_add(bench).count;
    state->label = (state->label + 1) % MAX(classes, 1);
}

// A key acts at the cursor, and a click first moves it. False if there is no such place.
static bool aim(Workbench *bench, Input input)
{
    if (!cursor_is_ready(bench))
        return false;
    bool is_click = input.code == INPUT_CLICK || input.code == INPUT_RIGHT_CLICK;
    return !is_click || cursor_go_to_mouse(bench, input);
}

static void add_row(Workbench *bench, Input input)
{
    const SessionSnapshot *snapshot = &bench->snapshot;
    const Cursor *cursor = &bench->cursor;
    if (!aim(bench, input))
        return;
    BoundaryState *state = bench->shown->state;
    state->is_sketched |= snapshot->table->rows == 0;
    Strings words = {0};
    size_t placed = 0;
    for (size_t i = 0; i < snapshot->features.count; i++) {
        size_t axis = 0;
        while (axis < 2 && strcmp(cursor->names[axis], snapshot->features.items[i]) != 0)
            axis++;
        placed += axis < 2;
        strings_add(&words, &bench->scratch, axis < 2 ? cursor_word(bench, axis) : "?");
    }
    if (placed < MIN(snapshot->features.count, 2))
        workbench_say(bench, TONE_BAD, "a new row needs features for axes: press x and y");
    else if (snapshot->features.count == 1) // y is the target then
        commands_issue(bench, "add %s %s", words.items[0], cursor_word(bench, 1));
    else if (!classes_to_add(bench).count)
        workbench_say(bench, TONE_BAD, "a new row needs a number for its target: use :add");
    else
        commands_issue(bench, "add %s %s", strings_join(words, " ", &bench->scratch),
                       session_quote(class_to_add(bench), &bench->scratch));
}

// Where a value of the plot's listing lies on its axis.
static double place_of(Value value, Strings levels)
{
    for (size_t i = 0; value.kind == VALUE_TEXT && i < levels.count; i++)
        if (strcmp(levels.items[i], value.text) == 0)
            return (double)i;
    return value.kind == VALUE_TEXT ? NAN : value.number;
}

static void remove_row(Workbench *bench, Input input)
{
    Pane *pane = bench->shown;
    const Result *result = shown_result(bench, pane);
    if (!aim(bench, input) || !result || !refresh_is_current(bench, pane))
        return;
    const Listing *rows = result->data;
    double least = REMOVE_REACH, number = NAN;
    for (size_t i = 0; i < listing_rows(rows); i++) {
        double x = place_of(listing_value(rows, i, LISTED_X), bench->cursor.levels[0]);
        double y = place_of(listing_value(rows, i, LISTED_Y), bench->cursor.levels[1]);
        double distance = cursor_distance(bench, x, y);
        if (distance <= least) { // of equals, the newest
            least = distance;
            number = listing_value(rows, i, LISTED_ROW).number;
        }
    }
    if (isnan(number))
        workbench_say(bench, TONE_BAD, "there is no row near the cursor");
    else
        commands_issue(bench, "remove %.0f", number);
}

static const Key key_move = {
    .codes = CURSOR_MOVE_CODES,
    .act = cursor_move,
    .waits = WAITS_FOR_ANY_PLOT,
    .label = "arrows",
    .help = "move the cursor",
    .hint = "arrows move",
};

static const Key key_add = {
    .codes = {'a', ' ', INPUT_ENTER, INPUT_CLICK},
    .act = add_row,
    .waits = WAITS_FOR_ANY_PLOT,
    .label = "a, click",
    .help = "add a row at the cursor; c chooses its class",
    .hint = "a add",
};

static const Key key_class = {
    .codes = {'c'},
    .act = next_class,
    .waits = WAITS_FOR_CURRENT_PLOT,
    .hint = "c class",
};

static const Key key_remove = {
    .codes = {'r', INPUT_DELETE, INPUT_RIGHT_CLICK},
    .act = remove_row,
    .waits = WAITS_FOR_CURRENT_PLOT,
    .label = "r, right click",
    .help = "remove the row at the cursor",
    .hint = "r remove",
};

const View view_boundary = {
    .name = "boundary",
    .key = '2',
    .commands = commands,
    .follows_size = true,
    .receive = receive,
    .draw = draw,
    .shows_axes = true,
    .shows_cursor = true,
    .keys = {&key_move, &key_add, &key_class, &key_remove, &key_next_axis},
    .state_size = sizeof(BoundaryState),
    .reset = reset,
};
