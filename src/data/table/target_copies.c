// Columns that are the target under another name: its codes, or its amounts in other units.
#include "knnlab/data/table/memo.h"

#include <math.h>

enum { FEWEST_ROWS = 20, MOST_CLASSES = 200, ROWS_FOR_A_CLASS = 3, FEWEST_ON_LINE = 4 };

// Visits every row once, far from the one before, so that a sorted file shows a mismatch early.
static const double *scattered_row(const Table *table, size_t step)
{
    const uint64_t prime = 2654435761U; // above the limit on rows
    return table_row(table, step * prime % table->rows);
}

// Whether each value of the column goes with one class, and each class with one value.
static bool renames_classes(const Table *table, size_t column, size_t target)
{
    double values[MOST_CLASSES], labels[MOST_CLASSES];
    size_t count = 0, rows = 0;
    for (size_t step = 0; step < table->rows; step++) {
        const double *row = scattered_row(table, step);
        if (isnan(row[column]) || isnan(row[target]))
            continue;
        size_t i = 0;
        while (i < count && values[i] != row[column] && labels[i] != row[target])
            i++;
        if (i == MOST_CLASSES)
            return false;
        if (i == count) {
            values[count] = row[column];
            labels[count++] = row[target];
        }
        if (values[i] != row[column] || labels[i] != row[target])
            return false;
        rows++;
    }
    return count >= 2 && rows >= ROWS_FOR_A_CLASS * count && 2 * rows >= table->rows;
}

// Whether the two lie on one sloping line, but for a rounding of a thousandth of their range.
static bool rescales(const Table *table, size_t column, size_t target)
{
    enum { ROWS_FOR_THE_ENDS = 64 };
    const double *low = NULL, *high = NULL;
    for (size_t step = 0; step < table->rows && step < ROWS_FOR_THE_ENDS; step++) {
        const double *row = scattered_row(table, step);
        if (isnan(row[column]) || isnan(row[target]))
            continue;
        low = !low || row[target] < low[target] ? row : low;
        high = !high || row[target] > high[target] ? row : high;
    }
    if (!low || low[column] == high[column])
        return false;
    size_t between = 0;
    for (size_t step = 0; step < table->rows; step++) {
        const double *row = scattered_row(table, step);
        double x = (row[column] - low[column]) / (high[column] - low[column]);
        double y = (row[target] - low[target]) / (high[target] - low[target]);
        if (fabs(x - y) > 1e-3 * fmax(1, fabs(y)))
            return false;
        between += x > 0 && y < 1;
    }
    return between >= FEWEST_ON_LINE;
}

bool table_repeats_column(const Table *table, size_t column, size_t other)
{
    if (renames_classes(table, column, other))
        return true;
    return table->columns[column].kind == COLUMN_NUMBER &&
           table->columns[other].kind == COLUMN_NUMBER && rescales(table, column, other);
}

bool table_copies_target(const Table *table, size_t column, size_t target)
{
    if (table->origin) // so that one edited row does not change the features
        table = table->origin;
    if (column == target || table->rows < FEWEST_ROWS || table->is_typed || table->is_generated)
        return false;
    MemoKey key = {.question = "copies the target", .numbers = {column, target}};
    if (memo_find(table, &key))
        return true;
    bool copies = table_repeats_column(table, column, target);
    Error ignored; // without memory, it is worked out again
    if (copies)    // only this answer takes a pass over all rows
        memo_store(table, &key, &copies, sizeof copies, &ignored);
    return copies;
}
