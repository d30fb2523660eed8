// Builds a table. These functions may change a table only until it is shared; table_release frees
// it.
#ifndef KNNLAB_DATA_TABLE_BUILDER_H
#define KNNLAB_DATA_TABLE_BUILDER_H

#include "knnlab/base/span.h"
#include "knnlab/data/table/table.h"
#include "value_counts.h"

#include <pthread.h>

enum {
    MOST_ROWS = 50 * 1000 * 1000,
    MOST_COLUMNS = 100 * 1000,
    MOST_CELLS = 500 * 1000 * 1000,
};

// Results of table_targets and value_counts_cached, kept so that they are computed once; and
// memo.h's.
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    Targets targets;
    const Column *counted_column; // the last one that was counted, and its counts
    ValueCounts counts;
    Arena memo_arena;
    const struct Memo *memos;
} TableCache;

TableCache *table_cache(const Table *table);

// Texts packed end to end, since there may be millions. {0} is an empty one.
typedef struct {
    Arena arena;
    char *next;
    size_t left, piece_size;
} TextPool;

// A copy that lives as long as the pool's arena, or NULL.
char *text_pool_store(TextPool *pool, Span text, Error *error);

// False, with an error that states the limit, if no table may be this large.
bool builder_check_size(size_t rows, size_t columns, Error *error);
// No rows; number columns named c1, c2..., of which the last is the target.
Table *builder_new(const char *name, size_t column_count, Error *error);
// The original's columns and levels with no rows, and `extra` new columns after them.
Table *builder_copy_columns(const Table *original, size_t extra, Error *error);
Table *builder_copy(const Table *original, Error *error);
// The same with `extra` new columns after the others, whose cells the caller fills.
Table *builder_copy_wider(const Table *original, size_t extra, Error *error);
// Names the first `count` columns with the prefix and their number: x1, x2...
bool builder_number_columns(Table *table, size_t count, const char *prefix, Error *error);
// Room for this many rows, test rows included. New cells and row numbers are not set.
bool builder_reserve(Table *table, size_t rows, Error *error);
// Gives an empty table this many rows, numbered from 1, whose cells the caller fills.
bool builder_set_rows(Table *table, size_t rows, Error *error);
// A number that no row of this table or of those it was edited from has had.
uint32_t builder_new_row_number(Table *table);
// A copy that lives as long as the table, or NULL.
char *builder_store_text(Table *table, Span text, Error *error);
// The pool's texts now live as long as the table, and the pool is empty.
void builder_adopt_texts(Table *table, TextPool *pool);
// Appends a level that lives as long as the table. Fails on NULL, whose error is already set.
bool builder_add_level(Table *table, size_t column, const char *level, Error *error);
void builder_clear_levels(Table *table, size_t column);
// The table if all went well; otherwise it is released.
Table *builder_finish(Table *table, bool ok);

static inline double *builder_cell(Table *table, size_t row, size_t column)
{
    return &table->cells[row * table->column_count + column];
}

#endif
