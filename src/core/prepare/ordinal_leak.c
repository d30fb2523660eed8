#include "knnlab/core/prepare/ordinal_leak.h"

#include "knnlab/base/statistics.h"

#include <math.h>

// A file counts as sorted if the target changes from row to row this much, or less, of what it
// would in a shuffled file. With very few rows that also happens by chance.
static const double sorted_ratio = 0.25;

enum { LEAST_ROWS = 10 };

static double target_at(const Problem *problem, size_t place)
{
    return problem->truth[problem->rows.items[place]];
}

static bool classes_are_sorted(const Problem *problem)
{
    double rows = (double)problem->rows.count, changes = 0, expected = 0;
    for (size_t i = 1; i < problem->rows.count; i++)
        changes += target_at(problem, i) != target_at(problem, i - 1);
    Arena arena = {0};
    const size_t *sizes = problem_class_sizes(problem, problem->rows, &arena);
    for (size_t label = 0; label < problem->labels.count; label++)
        expected += (double)sizes[label] * (rows - (double)sizes[label]) / rows;
    arena_free(&arena);
    return changes < sorted_ratio * expected;
}

// In a shuffled file, the steps between rows have twice the variance of the target.
static bool amounts_are_sorted(const Problem *problem)
{
    Moments targets = {0}, steps = {0};
    for (size_t i = 1; i < problem->rows.count; i++) {
        moments_add(&targets, target_at(problem, i));
        moments_add(&steps, target_at(problem, i) - target_at(problem, i - 1));
    }
    return moments_population_deviation(&steps) <
           sqrt(2 * sorted_ratio) * moments_population_deviation(&targets);
}

// Whether the column is numbered in order of appearance, and not all under the first target.
static bool numbers_follow_target(const Problem *problem, size_t column)
{
    double next = 0;
    bool follows = false;
    for (size_t row = 0; row < problem->table->rows; row++) {
        double code = table_row(problem->table, row)[column];
        if (code > next)
            return false; // the file declares an order of its own
        if (code != next)
            continue;
        next++;
        follows |= !isnan(problem->truth[row]) && problem->truth[row] != target_at(problem, 0);
    }
    return follows;
}

size_t ordinal_leak_column(const Problem *problem, const Method *method)
{
    if (method->encode != ENCODE_ORDINAL || problem->rows.count < LEAST_ROWS)
        return NO_COLUMN;
    bool is_sorted = problem->task == TASK_REGRESSION ? amounts_are_sorted(problem)
                                                      : classes_are_sorted(problem);
    for (size_t f = 0; f < problem->features.count && is_sorted; f++) {
        size_t column = problem->features.items[f];
        if (problem->table->columns[column].kind == COLUMN_TEXT &&
            numbers_follow_target(problem, column))
            return column;
    }
    return NO_COLUMN;
}
