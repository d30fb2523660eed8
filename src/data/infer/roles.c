// Picks the target, the column that names the rows, and the columns that will be used.
#include "data/table/column_name.h"
#include "infer.h"
#include "knnlab/base/parse.h"
#include "target.h"

#include <assert.h>

enum { LONGEST_ROW_NAME = 40 };

// How well a column would name the rows. A later rank is better.
typedef enum { NAMES_NOT, NAMES_SHORT_TEXT, NAMES_UNIQUE_TEXT, NAMES_BY_COLUMN_NAME } RowNameRank;

static bool is_text_to_read(const Table *table, const Column *column)
{
    return column_holds_sentences(column) && 2 * column->level_count > table->rows;
}

// Sentences that hardly repeat are no categories. True if the file has no other feature.
static bool set_aside_sentences(Reader *reader)
{
    Table *table = reader->table;
    size_t sentences = NO_COLUMN;
    for (size_t column = 0; column < table->column_count; column++) {
        const Column *own = &table->columns[column];
        const ReaderColumn *state = &reader->columns[column];
        if (column == table->target)
            continue;
        bool is_category = state->expected == EXPECT_TEXT && !state->free_text;
        if (!is_category && is_text_to_read(table, own))
            sentences = column;
        else if (!own->exclusion)
            return false;
    }
    if (sentences == NO_COLUMN)
        return false;
    for (size_t column = 0; column < table->column_count; column++)
        if (column != table->target && !table->columns[column].exclusion)
            table->columns[column].exclusion = EXCLUSION_FREE_TEXT;
    reader_note(reader, "%s holds sentences, and knnlab does not compare text",
                reader_quote(reader, table->columns[sentences].name));
    return true;
}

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

// Pixels and the steps of a series are never set aside.
static bool has_own_columns(const Table *table)
{
    return !table->image_width && !table->is_series;
}

// `write` stores a one-hot target both as its block and as the last column, called A..B.
static void set_aside_joined_block(Reader *reader)
{
    Table *table = reader->table;
    const Column *last = &table->columns[table->column_count - 1];
    if (last->kind != COLUMN_TEXT || !text_is_range(last->name))
        return;
    RangeText range = range_split(last->name, &reader->arena);
    ColumnBlock block;
    Error unused;
    if (!table_find_column(table, range.first, &block.first, &unused) ||
        !table_find_column(table, range.last, &block.last, &unused))
        return;
    if (strcmp(one_hot_name(table, block, &reader->arena), last->name) != 0)
        return;
    for (size_t column = block.first; column <= block.last; column++)
        table->columns[column].exclusion = EXCLUSION_ONE_HOT;
    table->target = table->column_count - 1;
    reader->layout.declares_target = true;
}

static bool find_target(Reader *reader, const bool *listed, const bool *ignored)
{
    Table *table = reader->table;
    set_aside_joined_block(reader);
    reader->target = (ColumnBlock){table->target, table->target};
    if (reader->options.target)
        return one_hot_find_target(table, reader->options.target, &reader->target, reader->error);
    if (reader->layout.declares_target)
        return true;
    return target_guess(reader, listed, ignored);
}

// Until a one-hot block is joined, its last column stands for it.
static bool choose_target(Reader *reader, const bool *listed, const bool *ignored)
{
    Table *table = reader->table;
    if (!find_target(reader, listed, ignored) || !reader_erase_feature_codes(reader))
        return false;
    if (reader->missing_code_count && has_own_columns(table))
        infer_exclusions(reader); // some columns may now be empty
    table->target = reader->target.last;
    for (size_t column = reader->target.first; column < reader->target.last; column++)
        table->columns[column].exclusion = EXCLUSION_ONE_HOT;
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
    if (has_own_columns(table))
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
    if (!set_aside_sentences(reader))
        keep_one_feature(table);
    infer_records(reader);
    choose_name_column(table);
    for (size_t column = 0; column < width; column++) {
        bool feature = options->features.count ? listed[column] : !table->columns[column].exclusion;
        reader->columns[column].used = column == table->target || (feature && !ignored[column]);
    }
    return reader_check_cancel(reader);
}
