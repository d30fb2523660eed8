// Makes one label of Setosa, setosa and "setosa.", spelled as most rows spell it.
#include "data/table/label.h"
#include "data/table/levels.h"
#include "infer.h"
#include "knnlab/base/dictionary.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_CODE = 4, RARER_THAN_USUAL = 4 };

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

static const size_t *count_rows(const Table *table, size_t column, Arena *arena)
{
    size_t *rows = ARENA_NEW(arena, size_t, table->columns[column].level_count);
    for (size_t row = 0; row < table->rows; row++)
        if (!isnan(table_row(table, row)[column]))
            rows[(size_t)table_row(table, row)[column]]++;
    return rows;
}

// A tie goes by the alphabet, so that the order of the rows makes no difference.
static void choose_commonest(const Column *own, const size_t *rows, size_t *into, Arena *arena)
{
    size_t *best = ARENA_NEW(arena, size_t, own->level_count);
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

// Such as hId or mW. Longer ones, such as iPhone, are names that people type in any way.
static bool is_code_with_inner_capital(const char *label)
{
    return strlen(label) <= LONGEST_CODE && *label >= 'a' && *label <= 'z' &&
           strpbrk(label, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

// Whether such a code and another spelling of it are both common. A slip, such as yES, is rare.
static bool case_is_deliberate(const Column *own, const size_t *rows, const size_t *into)
{
    for (size_t level = 0; level < own->level_count; level++) {
        const char *label = own->levels[level], *usual = own->levels[into[level]];
        if (label == usual || RARER_THAN_USUAL * rows[level] < rows[into[level]])
            continue;
        bool same_letters = strcasecmp(label, usual) == 0;
        if (same_letters &&
            (is_code_with_inner_capital(label) || is_code_with_inner_capital(usual)))
            return true;
    }
    return false;
}

static bool merge_column(Reader *reader, size_t column, Strings *merged, Arena *arena)
{
    Column *own = &reader->table->columns[column];
    size_t *into = ARENA_NEW(arena, size_t, own->level_count), level = 0;
    if (!find_first_spellings(reader, own, into, arena))
        return false;
    while (level < own->level_count && into[level] == level)
        level++;
    if (level == own->level_count)
        return true;
    const size_t *rows = count_rows(reader->table, column, arena);
    choose_commonest(own, rows, into, arena);
    own->keeps_case = case_is_deliberate(own, rows, into);
    if (own->keeps_case)
        return true;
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
