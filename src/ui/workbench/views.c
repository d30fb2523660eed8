// Draws the view that is chosen. Each returns its caption for the status line.
#include "state.h"

#include "knnlab/data/datasets.h"
#include "knnlab/data/table/generators.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { DATA_COLUMNS = 100 };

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

// Only the rows and columns in sight are made into a listing. The target is always the last.
static const char *draw_data(Workbench *bench, const Canvas *canvas)
{
    const Facts *facts = &bench->facts;
    const Table *table = facts->table;
    size_t columns[DATA_COLUMNS], count = 0, target = facts->target;
    bool used[DATA_COLUMNS];
    size_t most = MIN(DATA_COLUMNS, (size_t)canvas->width / 3); // a column takes at least 3 cells

    for (size_t i = bench->first_column; i + 1 < table->column_count && count + 1 < most; i++)
        columns[count++] = i + (i >= target);
    columns[count++] = target;

    Result *result = result_new("data");
    Listing *listing = result_listing(result, "row");
    listing->keep_last = 1;
    for (size_t i = 0; i < count; i++) {
        listing_heading(listing, table->columns[columns[i]].name);
        used[i] = columns[i] == target || is_feature(facts, table->columns[columns[i]].name);
    }
    size_t first = (size_t)sheet_settle_scroll(bench, table->rows, canvas->height - 1);
    size_t end = MIN(table->rows, first + (size_t)canvas->height - 1);
    for (size_t row = first; row < end; row++) {
        listing_add(listing, value_toned(NUMBER(table->row_numbers[row]), TONE_FAINT));
        for (size_t i = 0; i < count; i++)
            listing_add(listing, data_value(table, row, columns[i], used[i]));
    }
    sheet_draw(bench, result, canvas, 0);
    result_release(result);
    return arena_format(&bench->scratch, "rows %zu to %zu of %zu; %zu feature%s; the target is %s",
                        MIN(first + 1, end), end, table->rows, facts->features.count,
                        text_plural(facts->features.count), table->columns[target].name);
}

static const char *draw_log(Workbench *bench, const Canvas *canvas)
{
    Log *log = &bench->log;
    Screen screen = frame_view_screen(bench);
    bool resized = log->width != screen.width || log->height != screen.height;
    log->width = screen.width;
    log->height = screen.height;
    size_t lines = 0, before_fresh = 0;
    for (size_t i = 0; i < log->count; i++) {
        LogEntry *entry = &log->entries[i];
        if (resized || !entry->lines)
            entry->lines = sheet_lines(bench, entry->result, canvas);
        before_fresh = i + log->fresh == log->count ? lines + (i > 0) : before_fresh;
        lines += entry->lines;
    }
    // Long output is read from its start, but a question stands at its end.
    if (log->follow)
        bench->scroll[VIEW_LOG] = (long)(bench->asking ? lines : before_fresh);
    log->follow = false;

    long y = -sheet_settle_scroll(bench, lines, canvas->height);
    for (size_t i = 0; i < log->count && y < canvas->height; i++) {
        if (y + (long)log->entries[i].lines > 0)
            sheet_draw(bench, log->entries[i].result, canvas, y);
        y += (long)log->entries[i].lines;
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
    for (size_t i = 0; generator_at(i); i++) {
        strings_format(&list, arena, "generate %s", generator_at(i)->name);
        strings_add(&list, arena, generator_at(i)->description);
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
    Canvas canvas = sheet_title(whole, "Datasets");
    Strings list = list_datasets(&bench->scratch);
    int choice = (int)settle_choice(bench, list), first = MAX(0, choice + 1 - canvas.height);
    for (int i = first; i < (int)list.count / 2; i++) {
        const char **entry = list.items + 2 * (size_t)i;
        Canvas line = canvas_part(&canvas, 0, i - first, canvas.width, 1);
        Attributes attributes = {.reverse = i == choice};
        canvas_clear(&line, attributes);
        canvas_fit(&line, NAME_WIDTH, 0, line.width - NAME_WIDTH, ALIGN_LEFT, entry[1], attributes);
        attributes.bold = true;
        canvas_put(&line, 0, 0, i == choice ? '>' : ' ', attributes);
        canvas_text(&line, 2, 0, strchr(entry[0], ' ') + 1, attributes);
    }
    return "For a file of your own, go back and type :load FILE";
}

static const char *draw_help(Workbench *bench, const Canvas *canvas)
{
    Result *help = workbench_help();
    sheet_draw_scrolled(bench, help, canvas);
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
        return plots_draw_view(bench, canvas);
    }
}
