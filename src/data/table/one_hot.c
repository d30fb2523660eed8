#include "knnlab/data/table/one_hot.h"

#include "builder.h"
#include "knnlab/base/parse.h"

#include <assert.h>
#include <math.h>

// In fewer rows, columns of 0 and 1 may add up to 1 by chance.
enum { FEWEST_ROWS = 6, FEWEST_ROWS_OF_A_PAIR = 12 };

typedef enum { BIT_ZERO, BIT_ONE, BIT_MISSING, BIT_OTHER } Bit;

// pandas writes True and False.
static Bit bit_at(const Table *table, size_t row, size_t column)
{
    const Column *own = &table->columns[column];
    double cell = table_row(table, row)[column];
    if (isnan(cell))
        return BIT_MISSING;
    bool is_one = cell == 1, is_zero = cell == 0;
    if (own->level_count) {
        Span label = span_of(own->levels[(size_t)cell]);
        is_one = span_is(label, "true") || span_is(label, "1");
        is_zero = span_is(label, "false") || span_is(label, "0");
    }
    if (is_one)
        return BIT_ONE;
    return is_zero ? BIT_ZERO : BIT_OTHER;
}

// Finds the place in the block of the row's 1, which is NaN if the whole block is missing.
static bool read_row(const Table *table, size_t row, ColumnBlock block, double *place)
{
    size_t counts[BIT_OTHER + 1] = {0};
    *place = NAN;
    for (size_t column = block.first; column <= block.last; column++) {
        Bit bit = bit_at(table, row, column);
        counts[bit]++;
        if (bit == BIT_ONE)
            *place = (double)(column - block.first);
    }
    size_t width = block.last - block.first + 1;
    return counts[BIT_MISSING] == width || (counts[BIT_ONE] == 1 && counts[BIT_ZERO] == width - 1);
}

static bool check_rows(const Table *table, ColumnBlock block, Error *error)
{
    double place;
    for (size_t row = 0; row < table->rows + table->test_rows; row++) {
        if (read_row(table, row, block, &place))
            continue;
        error_set(error, "the columns %s to %s are not one-hot in row %u%s",
                  table->columns[block.first].name, table->columns[block.last].name,
                  table->row_numbers[row], row < table->rows ? "" : " of the test file");
        error_hint(error, "each row needs a 1 in one of them, and 0 in the others");
        return false;
    }
    return true;
}

// The block must reach as far back as any row's last 1.
ColumnBlock one_hot_ending_at(const Table *table, size_t last)
{
    ColumnBlock alone = {last, last}, block = alone;
    for (size_t row = 0; row < table->rows; row++) {
        size_t column = last;
        while (column > 0 && bit_at(table, row, column) == BIT_ZERO)
            column--;
        if (column == 0 || bit_at(table, row, column) == BIT_OTHER)
            return alone;
        if (column < block.first)
            block.first = column;
    }
    if (table->rows < (block.first + 1 == last ? FEWEST_ROWS_OF_A_PAIR : FEWEST_ROWS))
        return alone;
    Error unused;
    return check_rows(table, block, &unused) ? block : alone;
}

const char *one_hot_name(const Table *table, ColumnBlock block, Arena *arena)
{
    const char *first = table->columns[block.first].name;
    if (block.first == block.last)
        return first;
    return arena_format(arena, "%s..%s", first, table->columns[block.last].name);
}

static bool find_block(const Table *table, const char *word, ColumnBlock *block, Arena *arena,
                       Error *error)
{
    Columns columns;
    if (!table_find_columns(table, (Strings){&word, 1}, &columns, arena, error))
        return false;
    *block = (ColumnBlock){columns.items[0], columns.items[columns.count - 1]};
    if (block->last - block->first + 1 != columns.count)
        return FAIL(error, "the columns of a one-hot target must stand side by side");
    if (columns.count == 1)
        return true;
    size_t joined;
    if (!table_find_column(table, one_hot_name(table, *block, arena), &joined, error))
        return check_rows(table, *block, error);
    *block = (ColumnBlock){joined, joined};
    return true;
}

bool one_hot_find_target(const Table *table, const char *word, ColumnBlock *block, Error *error)
{
    Arena arena = {0};
    bool found = find_block(table, word, block, &arena, error);
    arena_free(&arena);
    return found;
}

static bool add_target_column(Table *table, ColumnBlock block, Error *error)
{
    Arena arena = {0};
    table->target = table->column_count - 1;
    Column *target = &table->columns[table->target];
    target->name = builder_store_text(table, span_of(one_hot_name(table, block, &arena)), error);
    target->kind = COLUMN_TEXT;
    arena_free(&arena);
    if (!target->name)
        return false;
    for (size_t column = block.first; column <= block.last; column++) {
        table->columns[column].exclusion = EXCLUSION_ONE_HOT;
        if (!builder_add_level(table, table->target, table->columns[column].name, error))
            return false;
    }
    for (size_t row = 0; row < table->rows + table->test_rows; row++) {
        double *cell = builder_cell(table, row, table->target);
        read_row(table, row, block, cell);
        target->has_missing |= isnan(*cell);
    }
    return true;
}

Table *one_hot_join(const Table *original, ColumnBlock block, Error *error)
{
    assert(block.first < block.last && block.last < original->column_count);
    if (!check_rows(original, block, error))
        return NULL;
    Table *table = builder_copy_wider(original, 1, error);
    return builder_finish(table, table && add_target_column(table, block, error));
}
