// A metric sees only prepared values. Once it has failed, the row that has them is looked up.
#include "row_names.h"

#include <string.h>

// The first of the rows whose prepared values these are, or NO_ROW.
static size_t find_among(const Model *model, Rows rows, const double *values)
{
    Arena arena = {0};
    Matrix matrix;
    size_t found = NO_ROW;
    if (!model_prepare(model, model->problem->table, rows, &matrix, &arena, &(Error){0}))
        matrix.rows = 0;
    for (size_t i = matrix.rows; i-- > 0;)
        if (memcmp((const void *)matrix_row(&matrix, i), (const void *)values,
                   matrix.columns * sizeof *values) == 0)
            found = rows.items[i];
    arena_free(&arena);
    return found;
}

static const char *name_row(const void *context, const double *values, Arena *arena)
{
    const Model *model = context;
    const Problem *problem = model->problem;
    size_t row = find_among(model, problem->rows, values);
    if (row != NO_ROW)
        return arena_format(arena, "row %zu", row + 1);
    row = find_among(model, problem->file_rows, values);
    if (row != NO_ROW)
        return arena_format(arena, "row %zu of the test file", row + 1 - problem->table->rows);
    return NULL;
}

void model_name_rows(Model *model, Arena *arena)
{
    Model *copy = ARENA_NEW(arena, Model, 1);
    Metric *metric = ARENA_NEW(arena, Metric, 1);
    *copy = *model;
    *metric = *model->metric;
    metric->name_row = name_row;
    metric->row_context = copy;
    model->metric = metric;
}
