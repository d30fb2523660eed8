// Draws the view that is chosen. Each returns its caption for the status line.
#include "workbench_state.h"

#include "knnlab/load.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { PANEL_GAP = 3, SIDE_BY_SIDE = 150, NEIGHBORS_BESIDE = 70, DATA_COLUMNS = 100 };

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

// The other blocks of an answer, with the tables last. They are borrowed: this is not a result to
// release.
static Result *rest_of(Workbench *bench, const Answer *answer, bool with_plot)
{
    Arena *arena = &bench->scratch;
    static const BlockKind ORDER[] = {BLOCK_PLOT, BLOCK_HEADING, BLOCK_TEXT, BLOCK_GRID};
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
    Screen screen = screen_of(bench, &panel);
    Result *rest = rest_of(bench, answer, false);
    rest->notes = (Strings){0};
    ARENA_PUSH(arena, rest->blocks, rest->block_count, (Block){BLOCK_TEXT, .text = ""});
    Grid neighbors = *answer->results[0]->data;
    neighbors.screen_rows =
        (size_t)MAX(1, panel.height - 2 - (int)render_lines(rest, &screen, NULL, NULL));
    ARENA_PUSH(arena, rest->blocks, rest->block_count, (Block){BLOCK_GRID, .grid = &neighbors});
    draw_document(bench, rest, &panel);
    size_t zoom = bench->pointer.zoom;
    return arena_format(
        arena, "query at %s%s",
        bench->facts.features.count > 1 || !pointer_is_ready(bench) ? pointer_place(bench)
                                                                    : pointer_word(bench, 0),
        zoom > 1 ? arena_format(arena, "; magnified %zu times, and Z zooms out", zoom) : "");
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
    if (bench->view == VIEW_BOUNDARY)
        return draw_boundary(bench, plot, &canvas);
    if (bench->view == VIEW_NEIGHBORS)
        return draw_neighbors(bench, plot, &canvas);
    bool beside = canvas.width >= SIDE_BY_SIDE;
    if (beside)
        canvas = draw_plot_beside(bench, plot, &canvas, canvas.width * 2 / 5);
    draw_document(bench, rest_of(bench, answer, !beside), &canvas);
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
