// Tables typed in, and edits. Each works on a copy.
#include "builder.h"
#include "column_name.h"
#include "knnlab/data/table/date.h"
#include "label.h"
#include "levels.h"

#include <assert.h>
#include <math.h>

// Tidies a typed word as a word from a file would be, and stores it in the table.
static const char *store_typed(Table *table, const char *word, Error *error)
{
    Buffer scratch = {0};
    Span text = span_of(word);
    const char *kept =
        label_tidy(&text, &scratch, error) ? builder_store_text(table, text, error) : NULL;
    buffer_free(&scratch);
    return kept;
}

static bool name_typed_column(Table *table, size_t column, const char *word, Error *error)
{
    const char *name = store_typed(table, word, error);
    if (!name)
        return false;
    if (!*name)
        return FAIL(error, "column %zu has no name", column + 1);
    for (size_t earlier = 0; earlier < column; earlier++)
        if (text_same(table->columns[earlier].name, name))
            return FAIL(error, "two columns are called '%s'", name);
    table->columns[column].name = name;
    if (column == table->target || table->column_count == 2)
        return true;
    if (column_name_is_id(span_of(name))) {
        table->columns[column].exclusion = EXCLUSION_ID;
    } else if (table->name_column == NO_COLUMN && column_name_is_row_name(span_of(name))) {
        table->columns[column].exclusion = EXCLUSION_NAMES;
        table->name_column = column;
    }
    return true;
}

const Table *table_new(Strings names, Error *error)
{
    enum { MOST_TYPED = 1000 };
    if (names.count < 2 || names.count > MOST_TYPED) {
        error_set(error, "a new table needs from 2 to %d columns: the features, then the target",
                  MOST_TYPED);
        return NULL;
    }
    Table *table = builder_new("new", names.count, error);
    if (!table)
        return NULL;
    table->is_typed = true;
    for (size_t column = 0; column < names.count; column++)
        if (!name_typed_column(table, column, names.items[column], error))
            return builder_finish(table, false);
    return table;
}

// The level spelled so, else the one that is the same number; else the count of levels.
static size_t find_level(const Column *column, const char *word)
{
    size_t level = 0;
    while (level < column->level_count && strcmp(column->levels[level], word) != 0)
        level++;
    double number, other;
    if (level < column->level_count || !number_parse(word, &number))
        return level;
    for (level = 0; level < column->level_count; level++)
        if (number_parse(column->levels[level], &other) && other == number)
            break;
    return level;
}

static size_t find_in_any_case(Strings levels, const char *word)
{
    for (size_t i = 0; i < levels.count; i++)
        if (strcmp(levels.items[i], word) == 0)
            return i;
    size_t i = 0;
    while (i < levels.count && !text_same(levels.items[i], word))
        i++;
    return i;
}

static bool read_ordered(const Column *column, const char *word, double *cell, Error *error)
{
    Strings levels = {column->levels, column->level_count};
    size_t level = find_in_any_case(levels, word);
    if (level < levels.count) {
        *cell = (double)level;
        return true;
    }
    bool is_whole = number_parse(word, cell) && *cell == floor(*cell);
    if (is_whole && *cell >= 0 && *cell < (double)levels.count)
        return true;
    Arena arena = {0};
    error_set(error, "'%s' is not in the order of %s: %s", word, column->name,
              strings_summary(levels, 8, &arena));
    arena_free(&arena);
    return false;
}

static bool read_date(const Column *column, const char *word, double *cell, Error *error)
{
    if (date_parse(word, column->date_format, cell))
        return true;
    return FAIL(error, "%s holds dates such as 2020-01-31, and '%s' is not one", column->name,
                word);
}

static bool has_values(const Table *table, size_t column)
{
    for (size_t row = 0; row < table->rows + table->test_rows; row++)
        if (!isnan(table_row(table, row)[column]))
            return true;
    return false;
}

// Sets a cell of `table`, which was copied from `original`, from a typed word.
static bool read_typed(Table *table, const Table *original, size_t column, const char *word,
                       double *cell, Error *error)
{
    Column *own = &table->columns[column];
    word = store_typed(table, word ? word : "", error);
    if (!word)
        return false;
    size_t level = find_level(own, word);
    if (level == own->level_count && !label_is_missing(span_of(word)))
        level = levels_find_spelling(own, word);
    bool known = *word && level < own->level_count;
    if (!known && label_is_missing(span_of(word))) {
        own->has_missing = true;
        *cell = NAN;
        return true;
    }
    if (own->kind == COLUMN_NUMBER) {
        if (own->level_count)
            return read_ordered(own, word, cell, error);
        if (own->date_format)
            return read_date(own, word, cell, error);
        if (number_parse(word, cell))
            return true;
        if (has_values(original, column))
            return FAIL(error, "%s holds numbers, and '%s' is not one", own->name, word);
        own->kind = COLUMN_TEXT;
    }
    *cell = (double)level;
    if (known)
        return true;
    return builder_add_level(table, column, word, error);
}

// The row goes after the data and before the rows of a test file.
static Table *with_row(Table *table, const Table *original, const char *const *words, Error *error)
{
    if (!table || !builder_reserve(table, table->rows + table->test_rows + 1, error))
        return builder_finish(table, false);
    size_t row = table->rows++, width = table->column_count;
    double *cells = builder_cell(table, row, 0);
    memmove(cells + width, cells, table->test_rows * width * sizeof *cells);
    uint32_t *number = &table->row_numbers[row];
    memmove(number + 1, number, table->test_rows * sizeof *number);
    *number = builder_new_row_number(table);

    for (size_t column = 0; column < width; column++)
        if (!read_typed(table, original, column, words[column], &cells[column], error))
            return builder_finish(table, false);
    return table;
}

// A typed table has no origin: all its rows came by edits.
static Table *copy_to_edit_rows(const Table *original, Error *error)
{
    Table *table = builder_copy(original, error);
    if (table && !table->origin && !table->is_typed)
        table->origin = table_retain(original);
    return table;
}

const Table *table_add_row(const Table *table, const char *const *words, Error *error)
{
    return with_row(copy_to_edit_rows(table, error), table, words, error);
}

const Table *table_query(const Table *training, const char *const *words, Error *error)
{
    return with_row(builder_copy_columns(training, 0, error), training, words, error);
}

const Table *table_remove_row(const Table *original, size_t row, Error *error)
{
    assert(row < original->rows + original->test_rows);
    Table *table = copy_to_edit_rows(original, error);
    if (!table)
        return NULL;
    if (row < original->rows)
        table->rows--;
    else
        table->test_rows--;
    size_t rows = table->rows + table->test_rows, width = original->column_count;
    memcpy(builder_cell(table, row, 0), table_row(original, row + 1),
           (rows - row) * width * sizeof *table->cells);
    memcpy(&table->row_numbers[row], &original->row_numbers[row + 1],
           (rows - row) * sizeof *table->row_numbers);
    for (size_t column = 0; column < width; column++) {
        if (!isnan(table_row(original, row)[column]))
            continue;
        size_t other = 0;
        while (other < rows && !isnan(*builder_cell(table, other, column)))
            other++;
        table->columns[column].has_missing = other < rows;
    }
    return table;
}

// The new levels, spelled as the data spells them.
static bool list_order(Table *table, size_t column, const Column *old, Strings order, Error *error)
{
    Column *own = &table->columns[column];
    builder_clear_levels(table, column);
    for (size_t i = 0; i < order.count; i++) {
        size_t known = find_in_any_case((Strings){old->levels, old->level_count}, order.items[i]);
        const char *level = store_typed(
            table, known < old->level_count ? old->levels[known] : order.items[i], error);
        if (level && find_level(own, level) < own->level_count)
            return FAIL(error, "the order names '%s' twice", level);
        if (!builder_add_level(table, column, level, error))
            return false;
    }
    return true;
}

static bool recode_in_order(Table *table, size_t column, const Column *old, Error *error)
{
    Column *own = &table->columns[column];
    for (size_t row = 0; row < table->rows + table->test_rows; row++) {
        double *cell = builder_cell(table, row, column);
        if (isnan(*cell))
            continue;
        const char *level = old->levels[(size_t)*cell];
        size_t place = find_in_any_case((Strings){own->levels, own->level_count}, level);
        if (place == own->level_count)
            return FAIL(error, "the order leaves out '%s', which is a value of %s", level,
                        own->name);
        *cell = (double)place;
    }
    own->kind = COLUMN_NUMBER;
    if (own->exclusion == EXCLUSION_NAMES || own->exclusion == EXCLUSION_FREE_TEXT)
        own->exclusion = EXCLUSION_NONE;
    return true;
}

const Table *table_order(const Table *original, size_t column, Strings levels, Error *error)
{
    assert(column < original->column_count);
    const Column *old = &original->columns[column];
    if (!old->level_count && has_values(original, column)) {
        error_set(error, "%s holds numbers, which have an order already", old->name);
        return NULL;
    }
    Table *table = builder_copy(original, error);
    if (!table || !list_order(table, column, old, levels, error))
        return builder_finish(table, false);
    return builder_finish(table, recode_in_order(table, column, old, error));
}
