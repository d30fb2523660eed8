// Looking things up in a table.
#include "knnlab/data/table/table.h"

#include "knnlab/data/table/date.h"
#include "label.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

const char *table_text(const Table *table, size_t row, size_t column, NumberText *buffer)
{
    assert(row < table->rows + table->test_rows && column < table->column_count);
    double cell = table_row(table, row)[column];
    if (isnan(cell))
        return "?";
    if (table->columns[column].level_count)
        return table->columns[column].levels[(size_t)cell];
    *buffer = table->columns[column].date_format ? date_text(cell) : number_exact(cell);
    return buffer->text;
}

// Unquoted wide letters reach here as ASCII.
static size_t column_in_any_width(const Table *table, const char *word)
{
    Arena arena = {0};
    Span key = label_fold(word, &arena);
    size_t column = 0;
    while (column < table->column_count &&
           !span_equal(label_fold(table->columns[column].name, &arena), key))
        column++;
    arena_free(&arena);
    return column < table->column_count ? column : NO_COLUMN;
}

static size_t column_called(const Table *table, const char *word)
{
    for (size_t column = 0; column < table->column_count; column++)
        if (strcmp(table->columns[column].name, word) == 0)
            return column;
    for (size_t column = 0; column < table->column_count; column++)
        if (text_same(table->columns[column].name, word))
            return column;
    if (word[strspn(word, "0123456789")])
        return column_in_any_width(table, word);
    size_t number = strtoul(word, NULL, 10);
    return number >= 1 && number <= table->column_count ? number - 1 : NO_COLUMN;
}

bool table_find_column(const Table *table, const char *word, size_t *column, Error *error)
{
    *column = column_called(table, word);
    if (*column != NO_COLUMN)
        return true;
    Arena arena = {0};
    Strings names = {0};
    for (size_t i = 0; i < table->column_count; i++)
        strings_add(&names, &arena, table->columns[i].name);
    const char *near = is_digit(*word) ? NULL : text_closest(word, names);
    if (near)
        error_set(error, "no column is called '%s'; did you mean '%s'?", word, near);
    else
        error_set(error, "no column is called '%s'", word);
    error_hint(error, "give a number from 1 to %zu, or a name: %s", names.count,
               strings_summary(names, 8, &arena));
    arena_free(&arena);
    return false;
}

// Row numbers only ever rise within each file.
size_t table_find_row(const Table *table, size_t number, bool in_test_file)
{
    size_t low = in_test_file ? table->rows : 0;
    size_t high = table->rows + (in_test_file ? table->test_rows : 0);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->row_numbers[middle] == number)
            return middle;
        if (table->row_numbers[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return NO_ROW;
}

const char *table_exclusion_reason(Exclusion exclusion)
{
    static const char *const reasons[] = {
        [EXCLUSION_NONE] = "",
        [EXCLUSION_ROW_NUMBERS] = "row numbers",
        [EXCLUSION_ID] = "an id",
        [EXCLUSION_EMPTY] = "empty",
        [EXCLUSION_NAMES] = "names the rows",
        [EXCLUSION_FREE_TEXT] = "free text",
        [EXCLUSION_DECLARED] = "set aside by the file",
        [EXCLUSION_DATE] = "dates",
        [EXCLUSION_RECORD_NUMBER] = "a record number",
        [EXCLUSION_ONE_HOT] = "one-hot",
    };
    return reasons[exclusion];
}
