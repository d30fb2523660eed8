// Finds the ids that only show once the target is known: a record number that rises through a
// sorted file, and the number of the person that several rows belong to.
#include "data/table/column_name.h"
#include "data/table/value_counts.h"
#include "infer.h"

#include <math.h>

enum { FEWEST_NAMED = 20, FEWEST_UNNAMED = 50, FEWEST_PEOPLE = 8, ROWS_FOR_A_RUN = 10 };

// Whole numbers that only rise, or only fall.
static bool counts_on(const Table *table, size_t column)
{
    bool rises = table_row(table, 1)[column] > table_row(table, 0)[column];
    for (size_t row = 1; row < table->rows; row++) {
        double value = table_row(table, row)[column];
        double step = value - table_row(table, row - 1)[column];
        if (value != floor(value) || !(rises ? step > 0 : step < 0))
            return false;
    }
    return true;
}

// Whether the rows of each class stand together, so that a place in the file tells the class.
static bool is_sorted_by_class(const Table *table)
{
    ValueCounts classes = value_counts(table, table->target, SIZE_MAX);
    size_t runs = 1;
    for (size_t row = 1; row < table->rows; row++)
        runs += table_row(table, row)[table->target] != table_row(table, row - 1)[table->target];
    return classes.distinct > 1 && runs <= 2 * classes.distinct &&
           runs * ROWS_FOR_A_RUN <= table->rows;
}

static bool is_record_number(const Table *table, size_t column)
{
    const Column *own = &table->columns[column];
    if (own->kind != COLUMN_NUMBER || !counts_on(table, column))
        return false;
    if (column_name_is_record(span_of(own->name)))
        return true;
    return table->rows >= FEWEST_UNNAMED && is_sorted_by_class(table);
}

// A text must hold a digit, as in S01, because a `subject` may also be history or biology.
static bool numbers_people(const Table *table, size_t column)
{
    const Column *own = &table->columns[column];
    if (!column_name_is_person(span_of(own->name)))
        return false;
    if (own->kind == COLUMN_TEXT)
        return own->level_count >= FEWEST_PEOPLE && strpbrk(own->levels[0], "0123456789");
    ValueCounts counts = value_counts(table, column, MOST_COUNTED / 2);
    return counts.countable && counts.distinct >= FEWEST_PEOPLE;
}

void infer_records(Reader *reader)
{
    Table *table = reader->table;
    size_t features = 0, date = NO_COLUMN;
    for (size_t column = 0; column < table->column_count; column++) {
        features += column != table->target && !table->columns[column].exclusion;
        if (table->columns[column].exclusion == EXCLUSION_DATE)
            date = column;
    }
    if (features == 0 && date != NO_COLUMN)
        table->columns[date].exclusion = EXCLUSION_NONE;
    if (table->rows < FEWEST_NAMED || table->image_width || table->is_series)
        return;
    for (size_t column = 0; column < table->column_count && features > 1; column++) {
        Column *own = &table->columns[column];
        if (column == table->target || own->exclusion)
            continue;
        if (is_record_number(table, column))
            own->exclusion = EXCLUSION_RECORD_NUMBER;
        else if (numbers_people(table, column))
            own->exclusion = EXCLUSION_ID;
        features -= own->exclusion != EXCLUSION_NONE;
    }
}
