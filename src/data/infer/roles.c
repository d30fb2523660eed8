// Picks the target, the column that names the rows, and the columns that will be used.
#include "data/table/column_name.h"
#include "infer.h"
#include "target.h"

#include <assert.h>

enum { LONGEST_ROW_NAME = 40 };

// How well a column would name the rows. A later rank is better.
typedef enum { NAMES_NOT, NAMES_SHORT_TEXT, NAMES_UNIQUE_TEXT, NAMES_BY_COLUMN_NAME } RowNameRank;

// If every feature was excluded, a column of 1, 2, 3... or of different words is taken back.
static void keep_one_feature(Table *table)
{
    size_t spare = NO_COLUMN;
    for (size_t column = 0; column < table->column_count; column++) {
        const Column *own = &table->columns[column];
        if (column == table->target)
            continue;
        if (own->exclusion == EXCLUSION_NONE)
            return;
        bool usable = own->exclusion == EXCLUSION_ROW_NUMBERS || own->exclusion == EXCLUSION_NAMES;
        if (usable && !column_name_is_id(span_of(own->name)))
            spare = column;
    }
    if (spare != NO_COLUMN)
        table->columns[spare].exclusion = EXCLUSION_NONE;
}

static RowNameRank row_name_rank(const Table *table, const Column *column)
{
    if (column->kind != COLUMN_TEXT || !column->exclusion || 2 * column->level_count <= table->rows)
        return NAMES_NOT;
    if (column_name_is_row_name(span_of(column->name)))
        return NAMES_BY_COLUMN_NAME;
    if (column->exclusion != EXCLUSION_FREE_TEXT)
        return NAMES_UNIQUE_TEXT;
    return strlen(column->levels[0]) <= LONGEST_ROW_NAME ? NAMES_SHORT_TEXT : NAMES_NOT;
}

static void choose_name_column(Table *table)
{
    RowNameRank best = NAMES_NOT;
    for (size_t column = 0; column < table->column_count; column++) {
        RowNameRank rank = row_name_rank(table, &table->columns[column]);
        if (rank > best) {
            best = rank;
            table->name_column = column;
        }
    }
    for (size_t column = 0; column < table->column_count; column++)
        if (table->columns[column].exclusion == EXCLUSION_NAMES && column != table->name_column)
            table->columns[column].exclusion = EXCLUSION_FREE_TEXT;
}

static bool choose_target(Reader *reader, const bool *listed, const bool *ignored)
{
    Table *table = reader->table;
    if (reader->options.target)
        return table_find_column(table, reader->options.target, &table->target, reader->error);
    if (!reader->layout.declares_target)
        target_guess(reader, listed, ignored);
    return true;
}

bool infer_roles(Reader *reader)
{
    assert(reader->table->rows > 0 && reader->table->column_count >= 2);
    Table *table = reader->table;
    size_t width = table->column_count;
    bool *listed = ARENA_NEW(&reader->arena, bool, width);
    bool *ignored = ARENA_NEW(&reader->arena, bool, width);
    const LoadOptions *options = &reader->options;
    if (!table->image_width && !table->is_series)
        infer_exclusions(reader);
    if (!reader_check_cancel(reader))
        return false;
    if (!table_mark_columns(table, options->features, listed, reader->error))
        return false;
    if (!table_mark_columns(table, options->ignore, ignored, reader->error))
        return false;
    if (!choose_target(reader, listed, ignored))
        return false;
    if (table->columns[table->target].exclusion == EXCLUSION_EMPTY)
        return FAIL(reader->error, "the target, %s, has no values",
                    table->columns[table->target].name);
    table->columns[table->target].exclusion = EXCLUSION_NONE;
    keep_one_feature(table);
    choose_name_column(table);
    for (size_t column = 0; column < width; column++) {
        bool feature = options->features.count ? listed[column] : !table->columns[column].exclusion;
        reader->columns[column].used = column == table->target || (feature && !ignored[column]);
    }
    return reader_check_cancel(reader);
}
