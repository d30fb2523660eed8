#include "state.h"

#include "keys.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { WIDE_PLOT = 100 }; // columns above which an arrow moves by two

void cursor_reset(Cursor *cursor)
{
    arena_free(&cursor->arena);
    *cursor = (Cursor){.place = {NAN, NAN}};
}

void cursor_adopt(Cursor *cursor, const Result *result)
{
    const Plot *plot = result_find_plot(result);
    for (size_t axis = 0; axis < 2; axis++) {
        PlaneAxisSummary shown = result->summary.axes[axis];
        assert(shown.name);
        if (!cursor->names[axis])
            cursor->names[axis] = arena_format(&cursor->arena, "%s", shown.name);
        if (isnan(cursor->place[axis]))
            cursor->place[axis] = shown.middle;
        Strings levels = axis ? plot->y.names : plot->x.names;
        if (cursor->levels[axis].count != levels.count)
            cursor->levels[axis] = strings_copy(levels, &cursor->arena);
    }
}

bool cursor_has_place(const Cursor *cursor)
{
    return !isnan(cursor->place[0]);
}

bool cursor_is_ready(const Workbench *bench)
{
    return bench->area.columns > 0 && cursor_has_place(&bench->cursor);
}

const char *cursor_axes_words(Workbench *bench, const char *prefix)
{
    const char *const *names = bench->cursor.names;
    Arena *arena = &bench->scratch;
    if (!names[0])
        return "";
    return arena_format(arena, "%s %s,%s", prefix, text_quote(names[0], true, arena),
                        text_quote(names[1], true, arena));
}

const char *cursor_word(Workbench *bench, size_t axis)
{
    const Cursor *cursor = &bench->cursor;
    Strings levels = cursor->levels[axis];
    if (!levels.count)
        return arena_format(&bench->scratch, "%.15g", cursor->place[axis] + 0.0);
    const char *level = levels.items[MIN((size_t)cursor->place[axis], levels.count - 1)];
    return strcmp(level, "?") == 0 ? level : session_quote(level, &bench->scratch);
}

const char *cursor_text(Workbench *bench)
{
    if (!cursor_has_place(&bench->cursor))
        return "?";
    return arena_format(&bench->scratch, "%s, %s", cursor_word(bench, 0), cursor_word(bench, 1));
}

static double column_of(const PlotArea *area, double x)
{
    return axis_range_place(&area->x, x) * area->columns;
}

static double row_of(const PlotArea *area, double y)
{
    return (1 - axis_range_place(&area->y, y)) * area->rows;
}

double cursor_distance(const Workbench *bench, double x, double y)
{
    const PlotArea *area = &bench->area;
    const double *place = bench->cursor.place;
    return hypot(column_of(area, x) - column_of(area, place[0]),
                 2 * (row_of(area, y) - row_of(area, place[1]))); // a cell is twice as high as wide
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

bool cursor_go_to_mouse(Workbench *bench, Input input)
{
    assert(cursor_is_ready(bench));
    const PlotArea *area = &bench->area;
    Cursor *cursor = &bench->cursor;
    int column = input.x - area->left, row = input.y - area->top;
    if (column < 0 || row < 0 || column >= area->columns || row >= area->rows)
        return false;
    cursor->place[0] = value_in_cell(&area->x, column, area->columns, cursor->levels[0]);
    cursor->place[1] = value_in_cell(&area->y, area->rows - 1 - row, area->rows, cursor->levels[1]);
    return true;
}

static void step(Workbench *bench, size_t axis, int cells)
{
    Cursor *cursor = &bench->cursor;
    const AxisRange *range = axis ? &bench->area.y : &bench->area.x;
    int count = axis ? bench->area.rows : bench->area.columns;
    Strings levels = cursor->levels[axis];
    double stride = levels.count ? copysign(count / (double)levels.count, cells) : cells;
    cursor->place[axis] = value_in_cell(
        range, axis_range_place(range, cursor->place[axis]) * count + stride, count, levels);
}

void cursor_move(Workbench *bench, Input input)
{
    if (!cursor_is_ready(bench))
        return;
    int across = bench->area.columns > WIDE_PLOT ? 2 : 1;
    if (input.code == INPUT_LEFT || input.code == INPUT_RIGHT)
        step(bench, 0, input.code == INPUT_LEFT ? -across : across);
    else if (input.code == INPUT_UP || input.code == INPUT_DOWN)
        step(bench, 1, input.code == INPUT_DOWN ? -1 : 1);
    else
        cursor_go_to_mouse(bench, input);
}

static Strings axis_choices(Strings features, Arena *arena)
{
    Strings choices = strings_copy(features, arena);
    if (features.count > 2) {
        strings_add(&choices, arena, "pc1");
        strings_add(&choices, arena, "pc2");
    }
    return choices;
}

static void set_axes(Workbench *bench, const char *x, const char *y)
{
    Cursor next = {.place = {NAN, NAN}};
    next.names[0] = arena_format(&next.arena, "%s", x);
    next.names[1] = arena_format(&next.arena, "%s", y);
    cursor_reset(&bench->cursor);
    bench->cursor = next;
    for (size_t i = 0; i < view_count(); i++) {
        Pane *pane = &bench->panes[i];
        if (!pane->view->shows_axes)
            continue;
        if (pane->view->change_axes)
            pane->view->change_axes(pane);
        if (pane != bench->shown)
            refresh_discard(bench, pane);
    }
}

static void next_axis(Workbench *bench, Input input)
{
    const char *names[2] = {bench->cursor.names[0], bench->cursor.names[1]};
    Strings choices = axis_choices(bench->snapshot.features, &bench->scratch);
    if (!names[0] || choices.count < 2)
        return;
    size_t axis = tolower(input.code) == 'y';
    if (choices.count == 2) // the only other way to show two features is to swap them
        names[!axis] = names[axis];
    do
        names[axis] = keys_next_choice(choices, names[axis], input);
    while (strcmp(names[0], names[1]) == 0);
    set_axes(bench, names[0], names[1]);
}

const Key key_next_axis = {
    .codes = {'x', 'y', 'X', 'Y'},
    .act = next_axis,
    .waits = WAITS_FOR_CURRENT_PLOT,
    .label = "x y",
    .help = "next feature on that axis; X Y go back",
    .hint = "xy axes",
};

void cursor_draw(const Workbench *bench, const Canvas *screen)
{
    const PlotArea *area = &bench->area;
    if (!cursor_is_ready(bench))
        return;
    double column = column_of(area, bench->cursor.place[0]);
    double row = row_of(area, bench->cursor.place[1]);
    if (!(column >= 0 && column < area->columns && row >= 0 && row < area->rows))
        return;
    int x = area->left + (int)column, y = area->top + (int)row;
    const Cell *under = canvas_cell(screen, x, y);
    Attributes attributes = {
        .color = under->attributes.background ? XTERM_BLACK : 0, .bold = true, .reverse = true};
    canvas_put(screen, x - 1, y, '[', attributes);
    canvas_put(screen, x + 1, y, ']', attributes);
}

const char *cursor_plot_title(Workbench *bench, const Plot *plot)
{
    size_t features = bench->snapshot.features.count;
    if (features <= 2)
        return plot->title;
    return arena_format(&bench->scratch, "%s; the score uses all %zu", plot->title, features);
}
