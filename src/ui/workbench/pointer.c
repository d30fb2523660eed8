// The place pointed at on the plane of two axes: the query of the neighbors view, and where the
// boundary view adds and removes rows.
#include "state.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { BALL_LINES = 8, FIRST_ZOOM = 3, CROWD = 2000, MOST_ZOOM = 1000 };
enum { REACH = 4 }; // columns from the cursor within which a row can be removed

// The columns of a scatter plot's table.
enum { DATA_ROW, DATA_X, DATA_Y };

void pointer_reset(Pointer *pointer)
{
    arena_free(&pointer->arena);
    *pointer = (Pointer){.cursor = {NAN, NAN}, .centre = {NAN, NAN}};
}

void pointer_adopt(Workbench *bench, const Result *result)
{
    Pointer *pointer = &bench->pointer;
    for (size_t axis = 0; axis < 2; axis++) {
        json_t *fields = json_array_get(json_object_get(result->fields, "axes"), axis);
        if (!pointer->names[axis])
            pointer->names[axis] = arena_format(&pointer->arena, "%s",
                                                json_string_value(json_object_get(fields, "name")));
        if (isnan(pointer->cursor[axis]))
            pointer->cursor[axis] = json_number_value(json_object_get(fields, "middle"));
        const Plot *plot = result_find_plot(result);
        Strings levels = axis ? plot->y.names : plot->x.names;
        if (pointer->levels[axis].count == levels.count)
            continue;
        pointer->levels[axis] = (Strings){0};
        for (size_t i = 0; i < levels.count; i++)
            strings_format(&pointer->levels[axis], &pointer->arena, "%s", levels.items[i]);
    }
    // The zoom that a plot suggests fills it with the ball. This one only makes it a few lines
    // high.
    json_t *suggested = json_object_get(result->fields, "zoom");
    if (suggested && !pointer->zoom) {
        size_t lines = (size_t)frame_view_screen(bench).height;
        pointer->zoom = MIN((size_t)json_integer_value(suggested) * BALL_LINES / lines + 1,
                            bench->facts.table->rows > CROWD ? MOST_ZOOM : FIRST_ZOOM);
    }
}

const char *pointer_word(Workbench *bench, size_t axis)
{
    const Pointer *pointer = &bench->pointer;
    Strings levels = pointer->levels[axis];
    if (!levels.count)
        return arena_format(&bench->scratch, "%.15g", pointer->cursor[axis] + 0.0);
    const char *level = levels.items[MIN((size_t)pointer->cursor[axis], levels.count - 1)];
    return strcmp(level, "?") == 0 ? level : session_quote(level, &bench->scratch);
}

static double column_of(const PlotArea *area, double x)
{
    return axis_range_place(&area->x, x) * area->columns;
}

static double row_of(const PlotArea *area, double y)
{
    return (1 - axis_range_place(&area->y, y)) * area->rows;
}

// The roundest number near the middle of a cell, so that commands stay short.
static double value_in_cell(const AxisRange *range, double cell, int cells, Strings levels)
{
    double value = axis_range_value(range, (fmin(cells - 1, fmax(0, floor(cell))) + 0.5) / cells);
    if (levels.count)
        return fmin((double)levels.count - 1, fmax(0, round(value)));
    double unit = pow(10, floor(log10(fabs(range->high / cells - range->low / cells) * 0.9)));
    return round(value / unit) * unit;
}

bool pointer_is_ready(const Workbench *bench)
{
    return bench->area.columns > 0 && !isnan(bench->pointer.cursor[0]);
}

// False if the mouse is not on the plot.
static bool go_to_mouse(Workbench *bench, Input input)
{
    const PlotArea *area = &bench->area;
    Pointer *pointer = &bench->pointer;
    int column = input.x - area->left, row = input.y - area->top;
    if (column < 0 || row < 0 || column >= area->columns || row >= area->rows)
        return false;
    pointer->cursor[0] = value_in_cell(&area->x, column, area->columns, pointer->levels[0]);
    pointer->cursor[1] =
        value_in_cell(&area->y, area->rows - 1 - row, area->rows, pointer->levels[1]);
    return true;
}

static void step(Workbench *bench, size_t axis, int cells)
{
    Pointer *pointer = &bench->pointer;
    const AxisRange *range = axis ? &bench->area.y : &bench->area.x;
    int count = axis ? bench->area.rows : bench->area.columns;
    Strings levels = pointer->levels[axis];
    double stride = levels.count ? copysign(count / (double)levels.count, cells) : cells;
    pointer->cursor[axis] = value_in_cell(
        range, axis_range_place(range, pointer->cursor[axis]) * count + stride, count, levels);
}

void pointer_move(Workbench *bench, Input input)
{
    if (!pointer_is_ready(bench))
        return;

    if (input.code == INPUT_LEFT || input.code == INPUT_RIGHT)
        step(bench, 0, (input.code == INPUT_LEFT ? -1 : 1) * (bench->area.columns > 100 ? 2 : 1));
    else if (input.code == INPUT_UP || input.code == INPUT_DOWN)
        step(bench, 1, input.code == INPUT_DOWN ? -1 : 1);
    else
        go_to_mouse(bench, input);
}

void pointer_zoom(Workbench *bench, Input input)
{
    size_t *zoom = &bench->pointer.zoom;
    *zoom = input.code == 'z' ? MIN(*zoom + 1 + *zoom / 4, MOST_ZOOM) : MAX(*zoom * 4 / 5, 1);
    bench->pointer.centre[0] = bench->pointer.centre[1] = NAN;
}

// A magnified plot is centred on its query. Here it stays put until the query nears its edge.
Plot pointer_frame(Workbench *bench, const Plot *plot)
{
    Plot framed = *plot;
    const Result *result = bench->answers[VIEW_NEIGHBORS].results[0];
    if (json_integer_value(json_object_get(result->fields, "zoom")) <= 1)
        return framed;
    for (size_t i = 0; i < MIN(bench->facts.features.count, 2); i++) {
        Axis *axis = i ? &framed.y : &framed.x;
        double query = axis->low / 2 + axis->high / 2, half = fabs(axis->high - query);
        double *centre = &bench->pointer.centre[i], slack = half * 0.6;
        *centre = isnan(*centre) ? query : fmin(query + slack, fmax(query - slack, *centre));
        axis->low = *centre - half;
        axis->high = *centre + half;
    }
    return framed;
}

void pointer_next_class(Workbench *bench, Input input)
{
    (void)input;
    bench->pointer.label = (bench->pointer.label + 1) % MAX(bench->facts.classes.count, 1);
}

void pointer_next_axis(Workbench *bench, Input input)
{
    Pointer *pointer = &bench->pointer;
    Strings features = bench->facts.features, choices = {0};
    if (!pointer->names[0] || features.count < 2)
        return;
    for (size_t i = 0; i < features.count; i++)
        strings_add(&choices, &bench->scratch, features.items[i]);
    if (features.count > 2) {
        strings_add(&choices, &bench->scratch, "pc1");
        strings_add(&choices, &bench->scratch, "pc2");
    }
    size_t axis = tolower(input.code) == 'y', at = 0;
    size_t stride = isupper(input.code) ? choices.count - 1 : 1;
    while (at + 1 < choices.count && strcmp(choices.items[at], pointer->names[axis]) != 0)
        at++;
    const char *other = pointer->names[!axis];
    if (choices.count == 2) // the only other way to show two features is to swap them
        other = pointer->names[axis];
    do
        at = (at + stride) % choices.count;
    while (strcmp(choices.items[at], other) == 0);

    Pointer next = {.cursor = {NAN, NAN}, .centre = {NAN, NAN}, .label = pointer->label};
    next.names[axis] = arena_format(&next.arena, "%s", choices.items[at]);
    next.names[!axis] = arena_format(&next.arena, "%s", other);
    pointer_reset(pointer);
    *pointer = next;
    answers_forget(bench, bench->view == VIEW_BOUNDARY ? VIEW_NEIGHBORS : VIEW_BOUNDARY);
}

static bool is_mouse(Input input)
{
    return input.code == INPUT_CLICK || input.code == INPUT_RIGHT_CLICK;
}

void pointer_add(Workbench *bench, Input input)
{
    const Facts *facts = &bench->facts;
    const Pointer *pointer = &bench->pointer;
    if (!pointer_is_ready(bench) || (is_mouse(input) && !go_to_mouse(bench, input)))
        return;
    Strings words = {0};
    size_t placed = 0;
    for (size_t i = 0; i < facts->features.count; i++) {
        size_t axis = 0;
        while (axis < 2 && strcmp(pointer->names[axis], facts->features.items[i]) != 0)
            axis++;
        placed += axis < 2;
        strings_add(&words, &bench->scratch, axis < 2 ? pointer_word(bench, axis) : "?");
    }
    if (placed < MIN(facts->features.count, 2))
        workbench_say(bench, TONE_BAD, "a new row needs features for axes: press x and y");
    else if (facts->features.count == 1) // y is the target then
        commands_issue(bench, "add %s %s", words.items[0], pointer_word(bench, 1));
    else if (!facts->classes.count)
        workbench_say(bench, TONE_BAD, "a new row needs a number for its target: use :add");
    else
        commands_issue(bench, "add %s %s", strings_join(words, " ", &bench->scratch),
                       session_quote(facts->classes.items[pointer->label % facts->classes.count],
                                     &bench->scratch));
}

// Where a value of the plot's table lies on its axis.
static double place_of(Value value, Strings levels)
{
    for (size_t i = 0; value.kind == VALUE_TEXT && i < levels.count; i++)
        if (strcmp(levels.items[i], value.text) == 0)
            return (double)i;
    return value.kind == VALUE_TEXT ? NAN : value.number;
}

void pointer_remove(Workbench *bench, Input input)
{
    if (!pointer_is_ready(bench) || (is_mouse(input) && !go_to_mouse(bench, input)) ||
        !answers_plot(bench, VIEW_BOUNDARY) || !answers_are_fresh(bench, VIEW_BOUNDARY))
        return;
    const Pointer *pointer = &bench->pointer;
    const PlotArea *area = &bench->area;
    const Listing *rows = bench->answers[VIEW_BOUNDARY].results[0]->data;
    double least = REACH, number = NAN;
    for (size_t i = 0; i < listing_rows(rows); i++) {
        double x = place_of(listing_value(rows, i, DATA_X), pointer->levels[0]);
        double y = place_of(listing_value(rows, i, DATA_Y), pointer->levels[1]);
        double distance = hypot(column_of(area, x) - column_of(area, pointer->cursor[0]),
                                2 * (row_of(area, y) - row_of(area, pointer->cursor[1])));
        if (distance <= least) { // of equals, the newest
            least = distance;
            number = listing_value(rows, i, DATA_ROW).number;
        }
    }
    if (isnan(number))
        workbench_say(bench, TONE_BAD, "there is no row near the cursor");
    else
        commands_issue(bench, "remove %.0f", number);
}

void pointer_draw(const Workbench *bench, const Canvas *screen)
{
    const PlotArea *area = &bench->area;
    if (!pointer_is_ready(bench))
        return;
    double column = column_of(area, bench->pointer.cursor[0]);
    double row = row_of(area, bench->pointer.cursor[1]);
    if (!(column >= 0 && column < area->columns && row >= 0 && row < area->rows))
        return;
    int x = area->left + (int)column, y = area->top + (int)row;
    const Cell *under = canvas_cell(screen, x, y);
    Attributes attributes = {
        .color = under->attributes.background ? XTERM_BLACK : 0, .bold = true, .reverse = true};
    canvas_put(screen, x - 1, y, '[', attributes);
    canvas_put(screen, x + 1, y, ']', attributes);
}
