#include "commands/common/values.h"
#include "knnlab/base/statistics.h"
#include "summary.h"

#include <sys/param.h>

enum { SCREEN_COLUMNS = 40, NAMED_LEVELS = 4 };

// A row at a time, because that is how the table lies in memory.
static Moments *find_moments(Call *call)
{
    const Table *table = call->table;
    Moments *all = ARENA_NEW(call->arena, Moments, table->column_count);
    progress_plan(call->host->progress, "summarizing", table->rows);
    for (size_t row = 0; row < table->rows && progress_advance(call->host->progress, 1); row++) {
        for (size_t column = 0; column < table->column_count; column++)
            moments_add(&all[column], table_row(table, row)[column]);
    }
    return progress_check(call->host->progress, call->error) ? all : NULL;
}

static Grid *open_grid(Result *result, const char *headings)
{
    result_blank(result);
    Grid *grid = result_grid(result, headings);
    grid->screen_rows = SCREEN_COLUMNS;
    return grid;
}

static void describe_numbers(Grid *grid, json_t *object, Moments moments)
{
    static const char *const names[] = {"min", "mean", "max", "deviation"};
    double values[] = {moments.least, moments_mean(&moments), moments.greatest,
                       moments_population_deviation(&moments)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        field_number(object, names[i], moments.count ? values[i] : NAN);
        grid_add(grid, NUMBER(moments.count ? values[i] : NAN));
    }
}

static bool info(Call *call)
{
    const Table *table = call->table;
    const Moments *moments = find_moments(call);
    if (!moments || !summary_show(call, table, &call->settings))
        return false;
    Result *result = call->result;
    json_t *columns = field_array(result->fields, "columns");
    Grid *numbers = NULL, *texts = NULL;
    for (size_t c = 0; c < table->column_count; c++) {
        const Column *column = &table->columns[c];
        bool is_number = column->kind == COLUMN_NUMBER;
        if (is_number && !numbers)
            numbers = open_grid(result, "numbers|missing|min|mean|max|deviation");
        if (!is_number && !texts)
            texts = open_grid(result, "categories|missing|kinds|such as");
        Grid *grid = is_number ? numbers : texts;
        json_t *object = field_item(columns);
        field_text(object, "name", column->name);
        field_text(object, "type", is_number ? "number" : "category");
        field_count(object, "missing", table->rows - moments[c].count);
        grid_add(grid, TEXT(column->name));
        grid_add(grid, NUMBER(table->rows - moments[c].count));
        if (is_number) {
            describe_numbers(grid, object, moments[c]);
            continue;
        }
        Strings levels = {column->levels, MIN(column->level_count, NAMED_LEVELS)};
        field_count(object, "categories", column->level_count);
        grid_add(grid, NUMBER(column->level_count));
        grid_add(grid, TEXT(strings_join(levels, ", ", call->arena)));
    }
    study_data_from(result, columns);
    return true;
}

const Command command_info = {
    .name = "info",
    .arguments = "",
    .summary = "summarize the data and each column",
    .details = "The deviation is the population's.",
    .example = "info",
    .pairs = PAIRS_APPLY,
    .run = info,
};
