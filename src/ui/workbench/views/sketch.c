#include "sketch.h"

#include <string.h>

// The cursor's, or else the first two features, or the only one and the target.
static bool find_axes(const Workbench *bench, size_t columns[2])
{
    const SessionSnapshot *snapshot = &bench->snapshot;
    columns[1] = snapshot->target;
    for (size_t axis = 0; axis < 2 && axis < snapshot->features.count; axis++) {
        const char *name = bench->cursor.names[axis];
        Error unused;
        if (!table_find_column(snapshot->table, name ? name : snapshot->features.items[axis],
                               &columns[axis], &unused))
            return false;
    }
    return snapshot->features.count > 0;
}

bool sketch_holds_rows(Workbench *bench)
{
    const Table *table = bench->snapshot.table;
    size_t columns[2];
    if (!table->is_typed || !find_axes(bench, columns))
        return false;
    for (size_t i = 0; i < 2 * table->rows; i++) {
        double cell = table_row(table, i / 2)[columns[i % 2]];
        if (table->columns[columns[i % 2]].level_count || cell < 0 || cell > SKETCH_SIZE)
            return false;
    }
    return true;
}

static Series class_series(Workbench *bench, const size_t columns[2], size_t label)
{
    const SessionSnapshot *snapshot = &bench->snapshot;
    const Table *table = snapshot->table;
    const char *name = snapshot->classes.count ? snapshot->classes.items[label] : NULL;
    double *x = ARENA_NEW(&bench->scratch, double, 2 * table->rows), *y = x + table->rows;
    size_t count = 0;
    for (size_t row = 0; row < table->rows; row++) {
        NumberText buffer;
        if (name && !text_same(table_text(table, row, snapshot->target, &buffer), name))
            continue;
        x[count] = table_row(table, row)[columns[0]];
        y[count++] = table_row(table, row)[columns[1]];
    }
    return (Series){.name = name, .style = label, .count = count, .x = x, .y = y};
}

static Listing *list_rows(const Table *table, const size_t columns[2], Arena *arena)
{
    Listing *listing = ARENA_NEW(arena, Listing, 1);
    *listing = (Listing){.arena = arena, .headings = strings_split("row,x,y", ',', arena)};
    for (size_t row = 0; row < table->rows; row++) {
        listing_add(listing, NUMBER(table->row_numbers[row]));
        listing_add(listing, NUMBER(table_row(table, row)[columns[0]]));
        listing_add(listing, NUMBER(table_row(table, row)[columns[1]]));
    }
    return listing;
}

const Result *sketch_result(Workbench *bench)
{
    const SessionSnapshot *snapshot = &bench->snapshot;
    const Table *table = snapshot->table;
    Arena *arena = &bench->scratch;
    size_t columns[2] = {0};
    find_axes(bench, columns);
    Result *result = ARENA_NEW(arena, Result, 1);
    Plot *plot = ARENA_NEW(arena, Plot, 1);
    plot->points_are_rows = true;
    for (size_t axis = 0; axis < 2; axis++) {
        const char *name = table->columns[columns[axis]].name;
        *(axis ? &plot->y : &plot->x) = (Axis){.label = name, .high = SKETCH_SIZE};
        result->summary.axes[axis] = (PlaneAxisSummary){name, SKETCH_SIZE / 2.0};
    }
    for (size_t label = 0; table->rows && (label == 0 || label < snapshot->classes.count); label++)
        ARENA_PUSH(arena, plot->series, plot->series_count, class_series(bench, columns, label));
    ARENA_PUSH(arena, result->blocks, result->block_count, (Block){BLOCK_PLOT, .plot = plot});
    result->data = list_rows(table, columns, arena);
    return result;
}

Strings sketch_classes(Workbench *bench)
{
    Strings choices = strings_split("A,B,C", ',', &bench->scratch), own = bench->snapshot.classes;
    for (size_t i = 0; i < own.count; i++)
        if (strlen(own.items[i]) != 1 || !strchr("ABC", own.items[i][0]))
            strings_add(&choices, &bench->scratch, own.items[i]);
    return choices;
}
