// Typing in data and editing it. Files are never touched.
#include "commands/common/arguments.h"
#include "summary.h"

static bool new_table(Call *call)
{
    Strings names = arguments_values(call->arguments, call->argument_count, call->arena);
    if (names.count == 0)
        names = strings_split("x,y,class", ',', call->arena);
    if (!summary_adopt(call, table_new(names, call->error), false))
        return false;
    result_note(call->result, "now `add` rows: a value for each feature, then the %s",
                names.items[names.count - 1]);
    return true;
}

static bool add_row(Call *call)
{
    const Table *table = call->table;
    Strings values = arguments_values(call->arguments, call->argument_count, call->arena);
    Columns features = settings_features(&call->settings, table, call->arena);
    size_t target = settings_target(&call->settings, table);
    const char **cells = values.items;
    const char *advice = arguments_comma_advice(call);
    if (values.count == features.count + 1) {
        cells = ARENA_NEW(call->arena, const char *, table->column_count);
        for (size_t f = 0; f < features.count; f++)
            cells[features.items[f]] = values.items[f];
        cells[target] = values.items[features.count];
    } else if (values.count != table->column_count) {
        error_set(call->error, "add needs %zu values, not %zu", features.count + 1, values.count);
        error_hint(call->error, "give %s, and then %s",
                   strings_summary(column_names(table, features, call->arena), 8, call->arena),
                   table->columns[target].name);
        if (values.count > features.count && advice)
            error_hint(call->error, "%s", advice);
        return false;
    } else if (advice) {
        result_note(call->result, "%s", advice);
    }
    call_keep_table(call, table = table_add_row(table, cells, call->error));
    if (!table)
        return false;
    size_t number = table->row_numbers[table->rows - 1];
    result_text(call->result, TONE_PLAIN, "added row %zu", number);
    field_count(call->result->fields, "row", number);
    field_count(call->result->fields, "rows", table->rows);
    return true;
}

static bool remove_row(Call *call)
{
    size_t row;
    if (!arguments_row(call, call->arguments, false, &row))
        return false;
    call_keep_table(call, table_remove_row(call->table, row, call->error));
    if (!call->new_table)
        return false;
    size_t number = call->table->row_numbers[row];
    result_text(call->result, TONE_PLAIN, "removed row %zu", number);
    field_count(call->result->fields, "row", number);
    field_count(call->result->fields, "rows", call->new_table->rows);
    return true;
}

static bool order_column(Call *call)
{
    size_t column;
    if (!table_find_column(call->table, call->arguments->text, &column, call->error))
        return call_point_at(call, call->arguments);
    Strings levels = arguments_values(call->arguments + 1, call->argument_count - 1, call->arena);
    call_keep_table(call, table_order(call->table, column, levels, call->error));
    if (!call->new_table)
        return call_point_at(call, call->arguments + 1);
    Strings codes = {0};
    for (size_t i = 0; i < levels.count; i++)
        strings_format(&codes, call->arena, "%s = %zu", levels.items[i], i);
    const char *name = call->table->columns[column].name;
    result_text(call->result, TONE_PLAIN, "%s is now a number: %s", name,
                strings_join(codes, ", ", call->arena));
    field_text(call->result->fields, "column", name);
    field_strings(call->result->fields, "levels", levels);
    return true;
}

static void complete_order(const Call *call, Completions *completions)
{
    size_t column;
    if (call->argument_count == 0)
        complete_columns(call, completions);
    else if (table_find_column(call->table, call->arguments->text, &column, call->error))
        completions->words = (Strings){call->table->columns[column].levels,
                                       call->table->columns[column].level_count};
}

const Command command_new = {
    .name = "new",
    .arguments = "[COLUMN,COLUMN,...]",
    .summary = "start an empty table, to type in an exercise",
    .details = "The last column is the target; the default is x,y,class. The workbench then shows "
               "a blank canvas to click points into.",
    .example =
        "new u,v,colour; add 0 3 red; add 2 0 red; add 1 1 green\npredict 0 0 k 1 normalize none",
    .most = SIZE_MAX,
    .run = new_table,
};

const Command command_add = {
    .name = "add",
    .arguments = "VALUE... LABEL",
    .summary = "add a row",
    .details = "Give one value for each feature and then the target's, or one for every column; ? "
               "is a missing value. A loaded file is never changed.",
    .example = "add 5.0 3.4 1.5 0.2 virginica",
    .least = 1,
    .most = SIZE_MAX,
    .keep = KEEP_LINE,
    .run = add_row,
};

const Command command_remove = {
    .name = "remove",
    .arguments = "ROW",
    .summary = "remove a row",
    .details = "The other rows keep their numbers.",
    .example = "remove 107",
    .least = 1,
    .most = 1,
    .keep = KEEP_LINE,
    .run = remove_row,
};

const Command command_order = {
    .name = "order",
    .arguments = "COLUMN LEVEL,LEVEL,...",
    .summary = "turn ordered categories into numbers, from 0",
    .details = "List every category of the column, lowest first.",
    .example = "load penguins; order island Torgersen,Dream,Biscoe",
    .least = 2,
    .most = SIZE_MAX,
    .keep = KEEP_LINE,
    .run = order_column,
    .complete = complete_order,
};
