// Makes one label of Setosa, setosa and "setosa.", spelled as most rows spell it.
#include "data/table/label.h"
#include "data/table/levels.h"
#include "infer.h"
#include "knnlab/base/dictionary.h"

#include <math.h>

// Sets `into` to the first level that has the same key.
static bool find_first_spellings(Reader *reader, const Column *column, size_t *into, Arena *arena)
{
    Dictionary seen = {0};
    size_t level = 0;
    for (; level < column->level_count; level++) {
        DictionaryEntry *first =
            dictionary_add(&seen, 0, label_fold(column->levels[level], arena), reader->error);
        if (!first)
            break;
        if (!first->value)
            first->value = (uint32_t)level + 1;
        into[level] = first->value - 1;
    }
    dictionary_free(&seen);
    return level == column->level_count;
}

// A tie goes by the alphabet, so that the order of the rows makes no difference.
static void choose_commonest(const Table *table, size_t column, size_t *into, Arena *arena)
{
    const Column *own = &table->columns[column];
    size_t *rows = ARENA_NEW(arena, size_t, own->level_count);
    size_t *best = ARENA_NEW(arena, size_t, own->level_count);
    for (size_t row = 0; row < table->rows; row++)
        if (!isnan(table_row(table, row)[column]))
            rows[(size_t)table_row(table, row)[column]]++;
    for (size_t level = 0; level < own->level_count; level++) {
        size_t *rival = &best[into[level]];
        bool wins_tie =
            rows[level] == rows[*rival] && strcmp(own->levels[level], own->levels[*rival]) < 0;
        if (into[level] == level || rows[level] > rows[*rival] || wins_tie)
            *rival = level;
    }
    for (size_t level = 0; level < own->level_count; level++)
        into[level] = best[into[level]];
}

static bool merge_column(Reader *reader, size_t column, Strings *merged, Arena *arena)
{
    const Column *own = &reader->table->columns[column];
    size_t *into = ARENA_NEW(arena, size_t, own->level_count), level = 0;
    if (!find_first_spellings(reader, own, into, arena))
        return false;
    while (level < own->level_count && into[level] == level)
        level++;
    if (level == own->level_count)
        return true;
    choose_commonest(reader->table, column, into, arena);
    for (level = 0; level < own->level_count; level++)
        if (into[level] != level)
            strings_format(merged, &reader->arena, "'%s' as '%s' in %s",
                           label_excerpt(span_of(own->levels[level])).text,
                           label_excerpt(span_of(own->levels[into[level]])).text,
                           reader_quote(reader, own->name));
    levels_merge(reader->table, column, into);
    return true;
}

static bool has_declared_levels(const Reader *reader, size_t column)
{
    const ReaderColumn *state = &reader->columns[column];
    return state->declared_levels.start ||
           (reader->format->literal_labels && state->expected == EXPECT_TEXT);
}

bool infer_spellings(Reader *reader)
{
    Strings merged = {0};
    for (size_t column = 0; column < reader->table->column_count; column++) {
        Column *own = &reader->table->columns[column];
        own->keeps_case = reader->options.keeps_case || has_declared_levels(reader, column);
        if (own->level_count < 2 || !levels_ignore_case(own))
            continue;
        Arena scratch = {0};
        bool ok = merge_column(reader, column, &merged, &scratch);
        arena_free(&scratch);
        if (!ok || !reader_check_cancel(reader))
            return false;
    }
    if (merged.count)
        reader_note(reader, "read %s; `case keep` keeps such labels apart",
                    reader_summary(reader, merged));
    return true;
}
