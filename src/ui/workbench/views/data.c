// The rows of the table. The target is always the last column.
#include "ui/workbench/draw.h"

#include <math.h>
#include <sys/param.h>

enum { DATA_COLUMNS = 100 };

typedef struct {
    size_t first_column; // the leftmost in sight, not counting the target
} DataState;

static void reset(Pane *pane)
{
    *(DataState *)pane->state = (DataState){0};
    pane->scroll = 0;
}

static Value data_value(const Table *table, size_t row, size_t column, bool used, NumberText *date)
{
    const Column *own = &table->columns[column];
    double cell = table_row(table, row)[column];
    Value value = (own->level_count || own->date_format) && !isnan(cell)
                      ? TEXT(table_text(table, row, column, date))
                      : NUMBER(cell);
    return value_toned(value, used ? TONE_PLAIN : TONE_FAINT);
}

// Only the rows and columns in sight are made into a listing.
static const char *draw(Workbench *bench, Pane *pane, const Canvas *canvas)
{
    const DataState *state = pane->state;
    const SessionSnapshot *snapshot = &bench->snapshot;
    const Table *table = snapshot->table;
    size_t columns[DATA_COLUMNS], count = 0, target = snapshot->target;
    bool used[DATA_COLUMNS];
    size_t most = MIN(DATA_COLUMNS, (size_t)canvas->width / 3); // a column takes at least 3 cells

    for (size_t i = state->first_column; i + 1 < table->column_count && count + 1 < most; i++)
        columns[count++] = i + (i >= target);
    columns[count++] = target;

    Result *result = result_new("data");
    Listing *listing = result_listing(result, "row");
    listing->keep_last = 1;
    for (size_t i = 0; i < count; i++) {
        listing_heading(listing, table->columns[columns[i]].name);
        used[i] = columns[i] == target ||
                  strings_contain(snapshot->features, table->columns[columns[i]].name);
    }
    size_t first = (size_t)draw_limit_scroll(bench, pane, table->rows, canvas->height - 1);
    size_t end = MIN(table->rows, first + (size_t)canvas->height - 1);
    for (size_t row = first; row < end; row++) {
        listing_add(listing, value_toned(NUMBER(table->row_numbers[row]), TONE_FAINT));
        for (size_t i = 0; i < count; i++)
            listing_add(listing, data_value(table, row, columns[i], used[i], &(NumberText){{0}}));
    }
    draw_result(bench, result, canvas, 0);
    result_release(result);
    return arena_format(&bench->scratch, "rows %zu to %zu of %zu; %zu feature%s; the target is %s",
                        MIN(first + 1, end), end, table->rows, snapshot->features.count,
                        text_plural(snapshot->features.count), table->columns[target].name);
}

static void scroll_columns(Workbench *bench, Input input)
{
    DataState *state = bench->shown->state;
    if (input.code == INPUT_LEFT && state->first_column > 0)
        state->first_column--;
    if (input.code == INPUT_RIGHT && state->first_column + 2 < bench->snapshot.table->column_count)
        state->first_column++;
}

static const Key key_columns = {.codes = {INPUT_LEFT, INPUT_RIGHT}, .act = scroll_columns};

const View view_data = {
    .name = "data",
    .key = '6',
    .draw = draw,
    .keys = {&key_scroll, &key_columns},
    .state_size = sizeof(DataState),
    .reset = reset,
};
