#include "builder.h"

#include "knnlab/base/buffer.h"
#include "knnlab/base/memory.h"

#include <assert.h>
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
    TextPool texts;
    Arena *adopted; // texts that were stored elsewhere first
    size_t adopted_count;
    uint32_t last_row_number;
    TableCache cache;
} TableStorage;

const Table *table_retain(const Table *table)
{
    ((TableStorage *)table)->references++;
    return table;
}

TableCache *table_cache(const Table *table)
{
    return &((TableStorage *)table)->cache;
}

void table_release(const Table *table)
{
    TableStorage *storage = (TableStorage *)table;
    if (!storage || --storage->references)
        return;
    for (size_t column = 0; column < table->column_count; column++)
        free((void *)table->columns[column].levels);
    free(table->cells);
    free(table->row_numbers);
    table_release(table->origin);
    arena_free(&storage->cache.memo_arena);
    arena_free(&storage->cache.arena);
    for (size_t i = 0; i < storage->adopted_count; i++)
        arena_free(&storage->adopted[i]);
    arena_free(&storage->texts.arena);
    arena_free(&storage->arena);
    free(storage);
}

Table *builder_finish(Table *table, bool ok)
{
    if (ok)
        return table;
    table_release(table);
    return NULL;
}

bool builder_check_size(size_t rows, size_t columns, Error *error)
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

char *text_pool_store(TextPool *pool, Span text, Error *error)
{
    size_t size = span_length(text) + 1;
    if (size > pool->left) {
        pool->piece_size = MAX(size, MIN(8 * pool->piece_size + 256, 4 << 20));
        pool->next = ARENA_TRY(&pool->arena, char, pool->piece_size, error);
        pool->left = pool->next ? pool->piece_size : 0;
    }
    if (!pool->next)
        return NULL;
    char *copy = memcpy(pool->next, text.start, size - 1);
    pool->next += size;
    pool->left -= size;
    return copy;
}

char *builder_store_text(Table *table, Span text, Error *error)
{
    return text_pool_store(&((TableStorage *)table)->texts, text, error);
}

void builder_adopt_texts(Table *table, TextPool *pool)
{
    TableStorage *storage = (TableStorage *)table;
    if (pool->arena.bytes)
        ARENA_PUSH(&storage->arena, storage->adopted, storage->adopted_count, pool->arena);
    *pool = (TextPool){0};
}

bool builder_number_columns(Table *table, size_t count, const char *prefix, Error *error)
{
    assert(count <= table->column_count);
    for (size_t column = 0; column < count; column++) {
        NumberText name;
        snprintf(name.text, sizeof name.text, "%s%zu", prefix, column + 1);
        table->columns[column].name = builder_store_text(table, span_of(name.text), error);
        if (!table->columns[column].name)
            return false;
    }
    return true;
}

Table *builder_new(const char *name, size_t column_count, Error *error)
{
    assert(column_count > 0);
    if (!builder_check_size(0, column_count, error))
        return NULL;
    TableStorage *storage = memory_resize(NULL, sizeof *storage, error);
    if (!storage)
        return NULL;
    *storage = (TableStorage){.references = 1};
    pthread_mutex_init(&storage->cache.lock, NULL);
    Table *table = &storage->table;
    *table = (Table){.name = arena_copy(&storage->arena, name, strlen(name)),
                     .columns = ARENA_TRY(&storage->arena, Column, column_count, error),
                     .target = column_count - 1,
                     .name_column = NO_COLUMN,
                     .bayes_error = NAN};
    if (!table->columns || !builder_reserve(table, 0, error))
        return builder_finish(table, false);
    table->column_count = column_count;
    return builder_finish(table, builder_number_columns(table, column_count, "c", error));
}

// The capacity is the count rounded up to a power of two, so it need not be stored.
bool builder_add_level(Table *table, size_t column, const char *level, Error *error)
{
    assert(column < table->column_count);
    Column *own = &table->columns[column];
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

void builder_clear_levels(Table *table, size_t column)
{
    Column *own = &table->columns[column];
    free((void *)own->levels);
    own->levels = NULL;
    own->level_count = 0;
}

static bool copy_column(Table *table, size_t column, const Column *original, Error *error)
{
    Column *copy = &table->columns[column];
    *copy = *original;
    copy->levels = NULL;
    copy->level_count = 0;
    copy->name = builder_store_text(table, span_of(original->name), error);
    if (!copy->name)
        return false;
    for (size_t level = 0; level < original->level_count; level++) {
        const char *text = builder_store_text(table, span_of(original->levels[level]), error);
        if (!builder_add_level(table, column, text, error))
            return false;
    }
    return true;
}

Table *builder_copy_columns(const Table *original, size_t extra, Error *error)
{
    Table *table = builder_new(original->name, original->column_count + extra, error);
    if (!table)
        return NULL;
    table->target = original->target;
    table->name_column = original->name_column;
    table->image_width = extra ? 0 : original->image_width;
    table->is_series = original->is_series && !extra;
    table->bayes_error = original->bayes_error;
    for (size_t column = 0; column < original->column_count; column++)
        if (!copy_column(table, column, &original->columns[column], error))
            return builder_finish(table, false);
    return table;
}

Table *builder_copy(const Table *original, Error *error)
{
    return builder_copy_wider(original, 0, error);
}

Table *builder_copy_wider(const Table *original, size_t extra, Error *error)
{
    size_t rows = original->rows + original->test_rows;
    Table *table = builder_copy_columns(original, extra, error);
    if (!table || !builder_reserve(table, rows, error))
        return builder_finish(table, false);
    table->rows = original->rows;
    table->test_rows = original->test_rows;
    table->is_typed = original->is_typed;
    table->is_generated = original->is_generated;
    if (original->origin && extra == 0)
        table->origin = table_retain(original->origin);
    for (size_t row = 0; row < rows; row++) {
        if (!memory_check_cancelled(error))
            return builder_finish(table, false);
        memcpy(builder_cell(table, row, 0), table_row(original, row),
               original->column_count * sizeof *table->cells);
    }
    memcpy(table->row_numbers, original->row_numbers, rows * sizeof *table->row_numbers);
    ((TableStorage *)table)->last_row_number = ((const TableStorage *)original)->last_row_number;
    return table;
}

bool builder_reserve(Table *table, size_t rows, Error *error)
{
    if (!builder_check_size(rows, table->column_count, error))
        return false;
    double *cells = memory_resize(table->cells, rows * table->column_count * sizeof *cells, error);
    if (!cells)
        return false;
    table->cells = cells;
    uint32_t *numbers = memory_resize(table->row_numbers, rows * sizeof *numbers, error);
    if (!numbers)
        return false;
    table->row_numbers = numbers;
    return true;
}

uint32_t builder_new_row_number(Table *table)
{
    return ++((TableStorage *)table)->last_row_number;
}

bool builder_set_rows(Table *table, size_t rows, Error *error)
{
    assert(table->rows == 0 && table->test_rows == 0);
    if (!builder_reserve(table, rows, error))
        return false;
    table->rows = rows;
    uint32_t *last = &((TableStorage *)table)->last_row_number, first = *last + 1;
    for (size_t row = 0; row < rows; row++)
        table->row_numbers[row] = first + (uint32_t)row;
    *last += (uint32_t)rows;
    return true;
}
