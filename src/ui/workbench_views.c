// Draws the view that is chosen. Each returns its caption for the status line.
#include "workbench_state.h"

#include "knnlab/load.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { PANEL_GAP = 3, SIDE_BY_SIDE = 150, DATA_COLUMNS = 100 };

typedef struct {
    const Canvas *canvas;
    long y; // of the next line; negative above the canvas
} Scroll;

static void copy_line(void *context, const Canvas *line)
{
    Scroll *scroll = context;
    const Canvas *canvas = scroll->canvas;
    if (scroll->y >= 0 && scroll->y < canvas->height)
        memcpy(canvas_cell(canvas, 0, (int)scroll->y), line->cells,
               (size_t)MIN(line->width, canvas->width) * sizeof(Cell));
    scroll->y++;
}

static Screen screen_of(const Workbench *bench, const Canvas *canvas)
{
    Screen screen = frame_view_screen(bench);
    screen.width = canvas->width;
    return screen;
}

// Returns how many lines are above the canvas.
static long settle_scroll(Workbench *bench, size_t lines, int height)
{
    long *scroll = &bench->scroll[bench->view], last = MAX(0, (long)lines - height);
    *scroll = MIN(*scroll, last);
    bench->more_below = *scroll < last;
    return *scroll;
}

static void draw_document(Workbench *bench, const Result *result, const Canvas *canvas)
{
    Screen screen = screen_of(bench, canvas);
    size_t lines = render_lines(result, &screen, NULL, NULL);
    render_lines(result, &screen, copy_line,
                 &(Scroll){canvas, -settle_scroll(bench, lines, canvas->height)});
}

// Returns the rest of the canvas.
static Canvas draw_title(const Canvas *canvas, const char *title)
{
    canvas_fit(canvas, 0, 0, canvas->width, ALIGN_CENTER, title ? title : "",
               ink_of_tone(TONE_STRONG));
    return canvas_part(canvas, 0, 1, canvas->width, canvas->height);
}

static void draw_plot(Workbench *bench, const Plot *plot, const Canvas *canvas)
{
    bench->area = render_plot(plot, canvas);
    bench->area.top++; // under the title
}

// The header stands for a result's heading, and the title for a faint line above its plot.
static bool is_said_elsewhere(const Result *result, size_t index)
{
    const Block *block = &result->blocks[index];
    return index == 0 ? block->kind == BLOCK_HEADING
                      : index == 1 && block->kind == BLOCK_TEXT && block->tone == TONE_FAINT;
}

// The other blocks of an answer, with its plot first or not at all. They are borrowed: this is not
// a result to release.
static Result *rest_of(Workbench *bench, const Answer *answer, bool with_plot)
{
    Arena *arena = &bench->scratch;
    Result *rest = ARENA_NEW(arena, Result, 1);
    for (int plots = with_plot; plots >= 0; plots--) {
        for (size_t r = 0; r < answer->count; r++) {
            const Result *result = answer->results[r];
            for (size_t i = 0; i < result->block_count; i++) {
                Block block = result->blocks[i];
                if ((block.kind == BLOCK_PLOT) == plots && !is_said_elsewhere(result, i))
                    ARENA_PUSH(arena, rest->blocks, rest->block_count, block);
            }
        }
    }
    if (answer->count)
        rest->notes = answer->results[answer->count - 1]->notes;
    return rest;
}

static void draw_with_panel(Workbench *bench, const Plot *plot, const Canvas *canvas, int width)
{
    int left = canvas->width - width - PANEL_GAP;
    Canvas picture = canvas_part(canvas, 0, 0, left, canvas->height);
    Canvas panel = canvas_part(canvas, left + PANEL_GAP, 0, width, canvas->height);
    draw_plot(bench, plot, &picture);
    const Answer *answer = &bench->answers[bench->view];
    Result *rest = rest_of(bench, answer, false);
    Grid neighbors;
    if (bench->view == VIEW_NEIGHBORS) { // the arrows are taken, so it must fit without scrolling
        Screen screen = screen_of(bench, &panel);
        rest->notes = (Strings){0};
        Block blank = {BLOCK_TEXT, .text = ""}, table = {BLOCK_GRID, .grid = &neighbors};
        ARENA_PUSH(&bench->scratch, rest->blocks, rest->block_count, blank);
        neighbors = *answer->results[0]->data;
        neighbors.screen_rows =
            (size_t)MAX(1, panel.height - 2 - (int)render_lines(rest, &screen, NULL, NULL));
        ARENA_PUSH(&bench->scratch, rest->blocks, rest->block_count, table);
    }
    draw_document(bench, rest, &panel);
}

static const char *first_text(const Result *result)
{
    for (size_t i = 0; i < result->block_count; i++)
        if (result->blocks[i].kind == BLOCK_TEXT && !is_said_elsewhere(result, i))
            return result->blocks[i].text;
    return "";
}

static const char *cursor_caption(Workbench *bench)
{
    const Facts *facts = &bench->facts;
    if (isnan(bench->pointer.cursor[0]))
        return "";
    const char *place = arena_format(&bench->scratch, "cursor at %s, %s", pointer_word(bench, 0),
                                     pointer_word(bench, 1));
    if (!facts->classes.count || facts->features.count < 2)
        return place;
    return arena_format(&bench->scratch, "%s; a adds a row of class %s", place,
                        facts->classes.items[bench->pointer.label % facts->classes.count]);
}

static const char *draw_answer(Workbench *bench, const Canvas *whole)
{
    const Answer *answer = &bench->answers[bench->view];
    const Plot *plot = answers_plot(bench, bench->view);
    Canvas canvas = draw_title(whole, plot ? plot->title : NULL);
    if (!plot) {
        draw_document(bench, rest_of(bench, answer, false), &canvas);
        return "";
    }
    if (bench->view == VIEW_K) {
        Plot dressed = curve_dress(bench, plot);
        draw_plot(bench, &dressed, &canvas);
        return first_text(answer->results[0]);
    }
    if (bench->view == VIEW_BOUNDARY) {
        draw_plot(bench, plot, &canvas);
        return cursor_caption(bench);
    }
    if (bench->view == VIEW_NEIGHBORS && canvas.width < 70) {
        draw_plot(bench, plot, &canvas);
        return first_text(answer->results[0]);
    }
    if (bench->view == VIEW_NEIGHBORS)
        draw_with_panel(bench, plot, &canvas, MIN(canvas.width * 3 / 8, 40));
    else if (canvas.width >= SIDE_BY_SIDE)
        draw_with_panel(bench, plot, &canvas, canvas.width * 9 / 20);
    else
        draw_document(bench, rest_of(bench, answer, true), &canvas);
    return "";
}

static Value data_value(const Table *table, size_t row, size_t column, bool used)
{
    NumberText unused;
    double cell = table_row(table, row)[column];
    Value value = table->columns[column].level_count && !isnan(cell)
                      ? TEXT(table_text(table, row, column, &unused))
                      : NUMBER(cell);
    return value_toned(value, used ? TONE_PLAIN : TONE_FAINT);
}

static bool is_feature(const Facts *facts, const char *name)
{
    for (size_t i = 0; i < facts->features.count; i++)
        if (strcmp(facts->features.items[i], name) == 0)
            return true;
    return false;
}

// Only the rows and columns in sight are made into a grid. The target is always the last.
static const char *draw_data(Workbench *bench, const Canvas *canvas)
{
    const Facts *facts = &bench->facts;
    const Table *table = facts->table;
    size_t columns[DATA_COLUMNS], count = 0, target = 0;
    bool used[DATA_COLUMNS];
    while (target + 1 < table->column_count &&
           !text_same(table->columns[target].name, facts->target))
        target++;
    for (size_t i = bench->first_column; i + 1 < table->column_count && count + 1 < DATA_COLUMNS;
         i++)
        columns[count++] = i + (i >= target);
    columns[count++] = target;

    Result *result = result_new("data");
    Grid *grid = result_grid(result, "row");
    grid->keep_last = 1;
    for (size_t i = 0; i < count; i++) {
        grid_heading(grid, table->columns[columns[i]].name);
        used[i] = columns[i] == target || is_feature(facts, table->columns[columns[i]].name);
    }
    size_t first = (size_t)settle_scroll(bench, table->rows, canvas->height - 1);
    size_t end = MIN(table->rows, first + (size_t)canvas->height - 1);
    for (size_t row = first; row < end; row++) {
        grid_add(grid, value_toned(NUMBER(table->row_numbers[row]), TONE_FAINT));
        for (size_t i = 0; i < count; i++)
            grid_add(grid, data_value(table, row, columns[i], used[i]));
    }
    Screen screen = screen_of(bench, canvas);
    render_lines(result, &screen, copy_line, &(Scroll){canvas, 0});
    result_release(result);
    return arena_format(&bench->scratch, "rows %zu to %zu of %zu; %zu feature%s; the target is %s",
                        MIN(first + 1, end), end, table->rows, facts->features.count,
                        text_plural(facts->features.count), facts->target);
}

static const char *draw_log(Workbench *bench, const Canvas *canvas)
{
    Log *log = &bench->log;
    Screen screen = screen_of(bench, canvas);
    bool resized = log->width != screen.width || log->height != screen.height;
    log->width = screen.width;
    log->height = screen.height;
    size_t lines = 0, before_fresh = 0;
    for (size_t i = 0; i < log->count; i++) {
        LogEntry *entry = &log->entries[i];
        if (resized || !entry->lines)
            entry->lines = render_lines(entry->result, &screen, NULL, NULL);
        before_fresh = i + log->fresh == log->count ? lines + (i > 0) : before_fresh;
        lines += entry->lines;
    }
    // Long output is read from its start, but a question stands at its end.
    if (log->follow)
        bench->scroll[VIEW_LOG] = (long)(bench->asking ? lines : before_fresh);
    log->follow = false;

    Scroll scroll = {canvas, -settle_scroll(bench, lines, canvas->height)};
    for (size_t i = 0; i < log->count && scroll.y < canvas->height; i++) {
        if (scroll.y + (long)log->entries[i].lines <= 0)
            scroll.y += (long)log->entries[i].lines;
        else
            render_lines(log->entries[i].result, &screen, copy_line, &scroll);
    }
    return log->count ? ""
                      : "Nothing yet: each key that changes something leaves its command here.";
}

// The command and the description of each bundled dataset, then of each shape.
static Strings list_datasets(Arena *arena)
{
    Strings list = {0};
    for (size_t i = 0; dataset_at(i); i++) {
        strings_format(&list, arena, "load %s", dataset_at(i)->name);
        strings_add(&list, arena, dataset_at(i)->description);
    }
    for (size_t i = 0; shape_name(i); i++) {
        strings_format(&list, arena, "generate %s", shape_name(i));
        strings_add(&list, arena, shape_description(i));
    }
    return list;
}

static size_t settle_choice(Workbench *bench, Strings list)
{
    long *choice = &bench->scroll[VIEW_DATASETS];
    *choice = MIN(*choice, (long)list.count / 2 - 1);
    return (size_t)*choice;
}

const char *views_chosen_dataset(Workbench *bench)
{
    Strings list = list_datasets(&bench->scratch);
    return list.items[2 * settle_choice(bench, list)];
}

static const char *draw_datasets(Workbench *bench, const Canvas *whole)
{
    enum { NAME_WIDTH = 13 };
    Canvas canvas = draw_title(whole, "Datasets");
    Strings list = list_datasets(&bench->scratch);
    int choice = (int)settle_choice(bench, list), first = MAX(0, choice + 1 - canvas.height);
    for (int i = first; i < (int)list.count / 2; i++) {
        const char **entry = list.items + 2 * (size_t)i;
        Canvas line = canvas_part(&canvas, 0, i - first, canvas.width, 1);
        Ink ink = {.reverse = i == choice};
        canvas_clear(&line, ink);
        canvas_fit(&line, NAME_WIDTH, 0, line.width - NAME_WIDTH, ALIGN_LEFT, entry[1], ink);
        ink.bold = true;
        canvas_put(&line, 0, 0, i == choice ? '>' : ' ', ink);
        canvas_text(&line, 2, 0, strchr(entry[0], ' ') + 1, ink);
    }
    return "For a file of your own, go back and type :load FILE";
}

static const char *draw_help(Workbench *bench, const Canvas *canvas)
{
    Result *help = workbench_help();
    draw_document(bench, help, canvas);
    result_release(help);
    return "";
}

const char *views_draw(Workbench *bench, const Canvas *canvas)
{
    bench->area = (PlotArea){0};
    bench->more_below = false;
    switch (bench->view) {
    case VIEW_DATA:
        return draw_data(bench, canvas);
    case VIEW_LOG:
        return draw_log(bench, canvas);
    case VIEW_DATASETS:
        return draw_datasets(bench, canvas);
    case VIEW_HELP:
        return draw_help(bench, canvas);
    default:
        return draw_answer(bench, canvas);
    }
}
