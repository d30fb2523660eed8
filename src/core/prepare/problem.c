#include "knnlab/core/prepare/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool problem_build(Problem *problem, Missing missing, Arena *arena, Error *error)
{
    const Table *table = problem->table;
    Targets targets;
    if (!table_targets(table, problem->target, problem->task, &targets, arena, error))
        return false;
    problem->truth = targets.truth;
    problem->labels = targets.labels;
    problem->rows = targets.rows;
    problem->file_rows = targets.file_rows;
    if (missing == MISSING_DROP) {
        if (!problem_keep_complete(problem, &problem->rows, arena, error))
            return false;
        if (!problem_keep_complete(problem, &problem->file_rows, arena, error))
            return false;
    }
    size_t labelled = targets.rows.count + targets.file_rows.count;
    problem->unlabelled = table->rows + table->test_rows - labelled;
    problem->incomplete = labelled - problem->rows.count - problem->file_rows.count;
    if (problem->labels.count == 2) {
        const size_t *sizes = problem_class_sizes(problem, problem->rows, arena);
        problem->rarer = sizes[0] < sizes[1] ? 0 : 1;
    }
    return true;
}

bool problem_keep_complete(const Problem *problem, Rows *rows, Arena *arena, Error *error)
{
    uint32_t *items = ARENA_TRY(arena, uint32_t, rows->count, error);
    if (!items)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const double *cells = table_row(problem->table, rows->items[i]);
        bool complete = true;
        for (size_t f = 0; f < problem->features.count && complete; f++)
            complete = !isnan(cells[problem->features.items[f]]);
        if (complete)
            items[count++] = rows->items[i];
    }
    *rows = (Rows){items, count};
    return true;
}

size_t *problem_count_labels(const Problem *problem, const double *truth, const uint32_t *places,
                             size_t count, Arena *arena)
{
    enum { LANES = 4 };
    // Rows take turns among copies of the counts, so that none waits for the one before.
    size_t classes = problem->labels.count, *sizes = ARENA_NEW(arena, size_t, LANES * classes);
    if (classes == 0)
        return sizes;
    for (size_t i = 0; i < count; i++)
        sizes[i % LANES * classes + (uint32_t)truth[places ? places[i] : i]]++;
    for (size_t i = classes; i < LANES * classes; i++)
        sizes[i % classes] += sizes[i];
    return sizes;
}

size_t *problem_class_sizes(const Problem *problem, Rows rows, Arena *arena)
{
    return problem_count_labels(problem, problem->truth, rows.items, rows.count, arena);
}

size_t problem_largest_class(const Problem *problem, const size_t *sizes, size_t absent)
{
    size_t largest = 0;
    for (size_t label = 1; label < problem->labels.count; label++)
        if (sizes[label] - (label == absent) > sizes[largest] - (largest == absent))
            largest = label;
    return largest;
}

size_t problem_positive(const Problem *problem, const char *label)
{
    if (!label)
        return problem->labels.count == 2 ? problem->rarer : NO_CLASS;
    for (size_t i = 0; i < problem->labels.count; i++)
        if (strcmp(problem->labels.items[i], label) == 0)
            return i;
    return NO_CLASS;
}

double problem_baseline_guess(const Problem *problem, Rows rows)
{
    if (problem->task == TASK_REGRESSION) {
        double mean = 0;
        for (size_t i = 0; i < rows.count; i++)
            mean += problem->truth[rows.items[i]] / (double)rows.count;
        return mean;
    }
    Arena arena = {0};
    size_t largest =
        problem_largest_class(problem, problem_class_sizes(problem, rows, &arena), SIZE_MAX);
    arena_free(&arena);
    return (double)largest;
}

bool columns_contain(Columns columns, size_t column)
{
    for (size_t i = 0; i < columns.count; i++)
        if (columns.items[i] == column)
            return true;
    return false;
}

static int by_row(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

size_t rows_find(Rows rows, size_t row)
{
    if (row < rows.count && rows.items[row] == row) // as when no row is left out
        return row;
    uint32_t key = (uint32_t)row;
    const uint32_t *found = bsearch(&key, rows.items, rows.count, sizeof key, by_row);
    return found ? (size_t)(found - rows.items) : NO_ROW;
}
