// Tables typed in, and edits. Each works on a copy.
#include "data/infer/heading.h"
#include "draft.h"
#include "label.h"

#include <math.h>

// A typed word in the spelling that a file's would get, kept by the draft.
static const char *keep_typed(Table *draft, const char *word, Error *error)
{
    Buffer scratch = {0};
    Span text = span_of(word);
    const char *kept = label_tidy(&text, &scratch, error) ? draft_keep(draft, text, error) : NULL;
    buffer_free(&scratch);
    return kept;
}

static bool name_typed_column(Table *draft, size_t column, const char *word, Error *error)
{
    const char *name = keep_typed(draft, word, error);
    if (!name)
        return false;
    if (!*name)
        return FAIL(error, "column %zu has no name", column + 1);
    for (size_t earlier = 0; earlier < column; earlier++)
        if (text_same(draft->columns[earlier].name, name))
            return FAIL(error, "two columns are called '%s'", name);
    draft->columns[column].name = name;
    if (column == draft->target || draft->column_count == 2)
        return true;
    if (heading_is_id(span_of(name))) {
        draft->columns[column].exclusion = EXCLUSION_ID;
    } else if (draft->name_column == NO_COLUMN && heading_is_name(span_of(name))) {
        draft->columns[column].exclusion = EXCLUSION_NAMES;
        draft->name_column = column;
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
    Table *draft = draft_new("new", names.count, error);
    bool ok = draft;
    for (size_t column = 0; ok && column < names.count; column++)
        ok = name_typed_column(draft, column, names.items[column], error);
    return draft_finish(draft, ok);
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
    if (number_parse(word, cell) && *cell >= 0 && *cell < (double)levels.count &&
        *cell == floor(*cell))
        return true;
    Arena arena = {0};
    error_set(error, "'%s' is not in the order of %s: %s", word, column->name,
              strings_summary(levels, 8, &arena));
    arena_free(&arena);
    return false;
}

static bool has_values(const Table *table, size_t column)
{
    for (size_t row = 0; row < table->rows + table->test_rows; row++)
        if (!isnan(table_row(table, row)[column]))
            return true;
    return false;
}

// `source` is the table that the draft was made from.
static bool read_typed(Table *draft, const Table *source, size_t column, const char *word,
                       double *cell, Error *error)
{
    Column *own = &draft->columns[column];
    if (word && !(word = keep_typed(draft, word, error)))
        return false;
    size_t level = word ? find_level(own, word) : 0;
    if (!word || (level == own->level_count && label_is_missing(span_of(word)))) {
        own->has_missing = true;
        *cell = NAN;
        return true;
    }
    if (own->kind == COLUMN_NUMBER) {
        if (own->level_count)
            return read_ordered(own, word, cell, error);
        if (number_parse(word, cell))
            return true;
        if (has_values(source, column))
            return FAIL(error, "%s holds numbers, and '%s' is not one", own->name, word);
        own->kind = COLUMN_TEXT;
    }
    *cell = (double)level;
    return level < own->level_count || draft_add_level(draft, column, word, error);
}

// The row goes after the data and before the rows of a test file.
static Table *with_row(Table *draft, const Table *source, const char *const *words, Error *error)
{
    if (!draft || !draft_reserve(draft, draft->rows + draft->test_rows + 1, error))
        return draft_finish(draft, false);
    size_t row = draft->rows++, width = draft->column_count;
    double *cells = draft_cell(draft, row, 0);
    memmove(cells + width, cells, draft->test_rows * width * sizeof *cells);
    uint32_t *number = &draft->row_numbers[row];
    memmove(number + 1, number, draft->test_rows * sizeof *number);
    *number = draft_new_row_number(draft);

    bool ok = true;
    for (size_t column = 0; ok && column < width; column++)
        ok = read_typed(draft, source, column, words[column], &cells[column], error);
    return draft_finish(draft, ok);
}

const Table *table_add_row(const Table *table, const char *const *words, Error *error)
{
    return with_row(draft_copy(table, error), table, words, error);
}

const Table *table_query(const Table *model, const char *const *words, Error *error)
{
    return with_row(draft_like(model, 0, error), model, words, error);
}

const Table *table_remove_row(const Table *table, size_t row, Error *error)
{
    Table *draft = draft_copy(table, error);
    if (!draft)
        return NULL;
    --*(row < table->rows ? &draft->rows : &draft->test_rows);
    size_t rows = draft->rows + draft->test_rows, width = table->column_count;
    memcpy(draft_cell(draft, row, 0), table_row(table, row + 1),
           (rows - row) * width * sizeof *draft->cells);
    memcpy(&draft->row_numbers[row], &table->row_numbers[row + 1],
           (rows - row) * sizeof *draft->row_numbers);
    for (size_t column = 0; column < width; column++) {
        if (!isnan(table_row(table, row)[column]))
            continue;
        size_t other = 0;
        while (other < rows && !isnan(*draft_cell(draft, other, column)))
            other++;
        draft->columns[column].has_missing = other < rows;
    }
    return draft;
}

// The new levels, spelled as the data spells them.
static bool list_order(Table *draft, size_t column, const Column *old, Strings order, Error *error)
{
    Column *own = &draft->columns[column];
    draft_clear_levels(draft, column);
    for (size_t i = 0; i < order.count; i++) {
        size_t known = find_in_any_case((Strings){old->levels, old->level_count}, order.items[i]);
        const char *level = keep_typed(
            draft, known < old->level_count ? old->levels[known] : order.items[i], error);
        if (level && find_level(own, level) < own->level_count)
            return FAIL(error, "the order names '%s' twice", level);
        if (!draft_add_level(draft, column, level, error))
            return false;
    }
    return true;
}

static bool recode_in_order(Table *draft, size_t column, const Column *old, Error *error)
{
    Column *own = &draft->columns[column];
    for (size_t row = 0; row < draft->rows + draft->test_rows; row++) {
        double *cell = draft_cell(draft, row, column);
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

const Table *table_order(const Table *table, size_t column, Strings levels, Error *error)
{
    const Column *old = &table->columns[column];
    if (!old->level_count && has_values(table, column)) {
        error_set(error, "%s holds numbers, which have an order already", old->name);
        return NULL;
    }
    Table *draft = draft_copy(table, error);
    return draft_finish(draft, draft && list_order(draft, column, old, levels, error) &&
                                   recode_in_order(draft, column, old, error));
}
