// Lists of columns, and the words that name them.
#include "knnlab/base/parse.h"
#include "knnlab/data/table/table.h"

typedef struct {
    size_t first, last, step;
} ColumnRange;

static bool read_range(const Table *table, const char *word, ColumnRange *columns, Arena *arena,
                       Error *error)
{
    RangeText range = range_split(word, arena);
    if (!table_find_column(table, range.first, &columns->first, error))
        return false;
    // The colon may be part of the last column's name.
    if (range.step) {
        const char *name = arena_format(arena, "%s:%s", range.last, range.step);
        if (table_find_column(table, name, &columns->last, error))
            range = (RangeText){.last = name};
    }
    if (!table_find_column(table, range.last, &columns->last, error))
        return false;
    if (range.step && !parse_count("the step", range.step, 1, UINT32_MAX, &columns->step, error))
        return false;
    if (columns->first > columns->last)
        return FAIL(error, "the range of columns '%s' runs backwards", word);
    return true;
}

bool table_find_columns(const Table *table, Strings words, Columns *columns, Arena *arena,
                        Error *error)
{
    size_t *items = NULL, count = 0;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        ColumnRange range = {.step = 1};
        if (table_find_column(table, word, &range.first, error))
            range.last = range.first;
        else if (!text_is_range(word) || !read_range(table, word, &range, arena, error))
            return false;
        for (size_t column = range.first; column <= range.last; column += range.step)
            ARENA_PUSH(arena, items, count, column);
    }
    *columns = (Columns){items, count};
    return true;
}

bool table_mark_columns(const Table *table, Strings words, bool *marked, Error *error)
{
    Arena arena = {0};
    Columns columns = {0};
    bool found = table_find_columns(table, words, &columns, &arena, error);
    for (size_t i = 0; i < columns.count; i++)
        marked[columns.items[i]] = true;
    arena_free(&arena);
    return found;
}

Strings column_names(const Table *table, Columns columns, Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; i < columns.count; i++)
        strings_add(&names, arena, table->columns[columns.items[i]].name);
    return names;
}
