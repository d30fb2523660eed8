#include "draft.h"

#include "buffer.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

// What owns a table's memory. The table comes first, so that a pointer to one is one to the other.
typedef struct {
    Table table;
    atomic_size_t references;
    Arena arena;
    char *pool; // texts are packed, since there may be millions
    size_t pool_left, pool_size;
    uint32_t last_row_number;
    Memo memo;
} Owner;

const Table *table_retain(const Table *table)
{
    ((Owner *)table)->references++;
    return table;
}

Memo *table_memo(const Table *table)
{
    return &((Owner *)table)->memo;
}

void table_release(const Table *table)
{
    Owner *owner = (Owner *)table;
    if (!owner || --owner->references)
        return;
    for (size_t column = 0; column < table->column_count; column++)
        free((void *)table->columns[column].levels);
    free(table->cells);
    free(table->row_numbers);
    arena_free(&owner->memo.arena);
    arena_free(&owner->arena);
    free(owner);
}

Table *draft_finish(Table *draft, bool ok)
{
    if (ok)
        return draft;
    table_release(draft);
    return NULL;
}

bool draft_fits(size_t rows, size_t columns, Error *error)
{
    if (columns > MOST_COLUMNS)
        return FAIL(error, "more columns than the limit of %d", MOST_COLUMNS);
    if (rows > MOST_ROWS)
        return FAIL(error, "more rows than the limit of %d", MOST_ROWS);
    if ((uint64_t)rows * columns > MOST_CELLS)
        return FAIL(error, "%zu rows of %zu columns are more cells than the limit of %d", rows,
                    columns, MOST_CELLS);
    return true;
}

char *draft_keep(Table *draft, Span text, Error *error)
{
    Owner *owner = (Owner *)draft;
    size_t size = span_length(text) + 1;
    if (size > owner->pool_left) {
        owner->pool_size = MAX(size, MIN(2 * owner->pool_size + 256, 4 << 20));
        owner->pool = ARENA_TRY(&owner->arena, char, owner->pool_size, error);
        owner->pool_left = owner->pool ? owner->pool_size : 0;
    }
    if (!owner->pool)
        return NULL;
    char *copy = memcpy(owner->pool, text.start, size - 1);
    owner->pool += size;
    owner->pool_left -= size;
    return copy;
}

Table *draft_new(const char *name, size_t column_count, Error *error)
{
    Owner *owner =
        draft_fits(0, column_count, error) ? memory_resize(NULL, sizeof *owner, error) : NULL;
    if (!owner)
        return NULL;
    *owner = (Owner){.references = 1};
    pthread_mutex_init(&owner->memo.lock, NULL);
    Table *draft = &owner->table;
    *draft = (Table){.name = arena_copy(&owner->arena, name, strlen(name)),
                     .columns = ARENA_TRY(&owner->arena, Column, column_count, error),
                     .target = column_count - 1,
                     .name_column = NO_COLUMN,
                     .bayes_error = NAN};
    bool ok = draft->columns && draft_reserve(draft, 0, error);
    while (ok && draft->column_count < column_count) {
        NumberText number;
        snprintf(number.text, sizeof number.text, "c%zu", draft->column_count + 1);
        const char *kept = draft_keep(draft, span_of(number.text), error);
        draft->columns[draft->column_count++].name = kept;
        ok = kept;
    }
    return draft_finish(draft, ok);
}

// The capacity is the count rounded up to a power of two, so it need not be stored.
bool draft_add_level(Table *draft, size_t column, const char *level, Error *error)
{
    Column *own = &draft->columns[column];
    size_t count = own->level_count;
    if (!level)
        return false;
    if (!(count & (count - 1))) {
        void *larger = memory_resize((void *)own->levels, MAX(2 * count, 1) * sizeof level, error);
        if (!larger)
            return false;
        own->levels = larger;
    }
    own->levels[own->level_count++] = level;
    return true;
}

void draft_clear_levels(Table *draft, size_t column)
{
    Column *own = &draft->columns[column];
    free((void *)own->levels);
    own->levels = NULL;
    own->level_count = 0;
}

static bool copy_column(Table *draft, size_t column, const Column *model, Error *error)
{
    draft->columns[column] = (Column){.name = draft_keep(draft, span_of(model->name), error),
                                      .kind = model->kind,
                                      .has_missing = model->has_missing,
                                      .declared_amount = model->declared_amount,
                                      .exclusion = model->exclusion};
    bool ok = draft->columns[column].name;
    for (size_t level = 0; ok && level < model->level_count; level++)
        ok = draft_add_level(draft, column, draft_keep(draft, span_of(model->levels[level]), error),
                             error);
    return ok;
}

Table *draft_like(const Table *model, size_t extra, Error *error)
{
    Table *draft = draft_new(model->name, model->column_count + extra, error);
    if (!draft)
        return NULL;
    draft->target = model->target;
    draft->name_column = model->name_column;
    draft->image_width = extra ? 0 : model->image_width;
    draft->bayes_error = model->bayes_error;
    bool ok = true;
    for (size_t column = 0; ok && column < model->column_count; column++)
        ok = copy_column(draft, column, &model->columns[column], error);
    return draft_finish(draft, ok);
}

Table *draft_copy(const Table *table, Error *error)
{
    size_t rows = table->rows + table->test_rows;
    Table *draft = draft_like(table, 0, error);
    if (!draft || !draft_reserve(draft, rows, error))
        return draft_finish(draft, false);
    draft->rows = table->rows;
    draft->test_rows = table->test_rows;
    memcpy(draft->cells, table->cells, rows * table->column_count * sizeof *draft->cells);
    memcpy(draft->row_numbers, table->row_numbers, rows * sizeof *draft->row_numbers);
    ((Owner *)draft)->last_row_number = ((const Owner *)table)->last_row_number;
    return draft;
}

bool draft_reserve(Table *draft, size_t rows, Error *error)
{
    if (!draft_fits(rows, draft->column_count, error))
        return false;
    double *cells = memory_resize(draft->cells, rows * draft->column_count * sizeof *cells, error);
    if (!cells)
        return false;
    draft->cells = cells;
    uint32_t *numbers = memory_resize(draft->row_numbers, rows * sizeof *numbers, error);
    if (numbers)
        draft->row_numbers = numbers;
    return numbers;
}

uint32_t draft_new_row_number(Table *draft)
{
    return ++((Owner *)draft)->last_row_number;
}

bool draft_set_rows(Table *draft, size_t rows, Error *error)
{
    if (!draft_reserve(draft, rows, error))
        return false;
    draft->rows = rows;
    for (size_t row = 0; row < rows; row++)
        draft->row_numbers[row] = draft_new_row_number(draft);
    return true;
}
