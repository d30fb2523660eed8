// A table while it is being made, before anyone else has seen it. table_release disposes of one.
#ifndef KNNLAB_DATA_TABLE_DRAFT_H
#define KNNLAB_DATA_TABLE_DRAFT_H

#include "knnlab/data/table/table.h"
#include "span.h"

#include <pthread.h>

enum {
    MOST_ROWS = 50 * 1000 * 1000,
    MOST_COLUMNS = 100 * 1000,
    MOST_CELLS = 500 * 1000 * 1000,
};

// What a finished table remembers of the questions that it was asked.
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    Targets targets;
    const Column *judged; // the last column that table_task was asked about, and its answer
    Task task;
} Memo;

Memo *table_memo(const Table *table);

// False, with an error that states the limit, if no table may be this large.
bool draft_fits(size_t rows, size_t columns, Error *error);
// No rows; number columns named c1, c2..., of which the last is the target.
Table *draft_new(const char *name, size_t column_count, Error *error);
// The model's columns and levels with no rows, and `extra` new columns after them.
Table *draft_like(const Table *model, size_t extra, Error *error);
Table *draft_copy(const Table *table, Error *error);
// Room for this many rows, test rows included. New cells and row numbers are not set.
bool draft_reserve(Table *draft, size_t rows, Error *error);
// Gives an empty draft this many rows, numbered from 1, whose cells the caller fills.
bool draft_set_rows(Table *draft, size_t rows, Error *error);
// A number that no row of this table or of those it was edited from has had.
uint32_t draft_new_row_number(Table *draft);
// A copy that lives as long as the table, or NULL.
char *draft_keep(Table *draft, Span text, Error *error);
// Appends a level, which must already be kept by the draft or be a literal.
bool draft_add_level(Table *draft, size_t column, const char *level, Error *error);
void draft_clear_levels(Table *draft, size_t column);
// The draft if all went well; otherwise it is released.
Table *draft_finish(Table *draft, bool ok);

static inline double *draft_cell(Table *draft, size_t row, size_t column)
{
    return &draft->cells[row * draft->column_count + column];
}

#endif
