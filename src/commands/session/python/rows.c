// The CSV file beside the script: the features, the target, and then the split.
#include "knnlab/report/formats.h"
#include "translation.h"

#include <string.h>

static const char *unused_name(const Table *table, const char *name, Arena *arena)
{
    for (size_t column = 0; column < table->column_count; column++)
        if (strcmp(table->columns[column].name, name) == 0)
            return unused_name(table, arena_format(arena, "%s_", name), arena);
    return name;
}

static bool new_column(const Table *table, const char *name, SplitColumn *column, Arena *arena,
                       Error *error)
{
    column->name = unused_name(table, name, arena);
    column->values = ARENA_TRY(arena, uint32_t, table->rows + table->test_rows, error);
    return column->values != NULL;
}

static void mark(Rows rows, uint32_t value, uint32_t *values)
{
    for (size_t i = 0; i < rows.count; i++)
        values[rows.items[i]] = value;
}

static void fill_column(const Split *split, bool has_folds, uint32_t *values)
{
    if (!has_folds) {
        mark(split->pool, SIDE_TRAIN, values);
        mark(split->tested, SIDE_TEST, values);
        return;
    }
    for (size_t fold = 0; fold < split->folds; fold++)
        mark(split_tested(split, fold), (uint32_t)fold + 1, values);
    for (size_t i = 0; split->kind == SPLIT_LOO && i < split->tested.count; i++)
        values[split->tested.items[i]] =
            (uint32_t)split_group_of(split, split->tested.items[i]) + 1;
}

static bool add_column(Translation *translation, const Split *split, size_t repeats, Arena *arena,
                       Error *error)
{
    const char *name = translation->has_folds ? "fold" : "split";
    if (repeats > 1)
        name = arena_format(arena, "%s%zu", name, translation->column_count + 1);
    SplitColumn column;
    if (!new_column(translation->problem->table, name, &column, arena, error))
        return false;
    fill_column(split, translation->has_folds, column.values);
    ARENA_PUSH(arena, translation->columns, translation->column_count, column);
    return true;
}

static bool add_first_folds(Translation *translation, Arena *arena, Error *error)
{
    const Split *split = &translation->split;
    SplitColumn *column = &translation->first_folds;
    if (!new_column(translation->problem->table, "trains_from_fold", column, arena, error))
        return false;
    mark(split->tested, (uint32_t)split->folds + 1, column->values); // the last never trains
    for (size_t place = 0; place < split->pool.count; place++)
        column->values[split->pool.items[place]] = split->first_folds[place] + 1;
    return true;
}

bool python_split(Translation *translation, const SplitPlan *plan, Arena *arena, Error *error)
{
    const Table *table = translation->problem->table;
    size_t count = table->rows + table->test_rows, repeats = split_repeats(plan);
    uint32_t *used = ARENA_TRY(arena, uint32_t, count, error);
    if (!used)
        return false;
    translation->has_folds = plan->kind == SPLIT_CV || plan->kind == SPLIT_LOO;
    for (size_t repeat = 0; repeat < repeats; repeat++) {
        Split split;
        if (!split_draw(&split, translation->problem, plan, repeat, arena, error))
            return false;
        if (repeat == 0)
            translation->split = split;
        mark(split.pool, true, used);
        mark(split.tested, true, used);
        if (plan->kind != SPLIT_TRAIN && !add_column(translation, &split, repeats, arena, error))
            return false;
    }
    // The marks become the list of marked rows, in place.
    translation->rows = (Rows){used, 0};
    for (size_t row = 0; row < count; row++)
        if (used[row])
            used[translation->rows.count++] = (uint32_t)row;
    return !translation->split.first_folds || add_first_folds(translation, arena, error);
}

static Value feature_value(const Table *table, size_t row, size_t column)
{
    double cell = table_row(table, row)[column];
    if (table->columns[column].kind == COLUMN_NUMBER)
        return NUMBER(cell);
    return TEXT(isnan(cell) ? "?" : table->columns[column].levels[(size_t)cell]);
}

static Value row_value(const void *source, size_t place, size_t column)
{
    static const char *const sides[] = {"unused", [SIDE_TRAIN] = "train", [SIDE_TEST] = "test"};
    const Translation *translation = source;
    const Problem *problem = translation->problem;
    size_t row = translation->rows.items[place];
    if (column < problem->features.count)
        return feature_value(problem->table, row, problem->features.items[column]);
    if (column == problem->features.count && problem->task == TASK_REGRESSION)
        return NUMBER(problem->truth[row]);
    if (column == problem->features.count)
        return TEXT(problem->labels.items[(size_t)problem->truth[row]]);
    size_t repeat = column - problem->features.count - 1;
    if (repeat == translation->column_count)
        return NUMBER(translation->first_folds.values[row]);
    uint32_t value = translation->columns[repeat].values[row];
    return translation->has_folds ? NUMBER(value) : TEXT(sides[value]);
}

bool python_write_rows(Call *call, const OutputFile *file, FILE *stream)
{
    const Translation *translation = file->context;
    const Problem *problem = translation->problem;
    Arena *arena = call->arena;
    Listing listing = {.headings = column_names(problem->table, problem->features, arena),
                       .compute = row_value,
                       .source = translation,
                       .computed_rows = translation->rows.count};
    strings_add(&listing.headings, arena, problem->table->columns[problem->target].name);
    for (size_t i = 0; i < translation->column_count; i++)
        strings_add(&listing.headings, arena, translation->columns[i].name);
    if (translation->first_folds.name)
        strings_add(&listing.headings, arena, translation->first_folds.name);
    csv_write_listing(&listing, stream, call->host->progress);
    return true;
}
