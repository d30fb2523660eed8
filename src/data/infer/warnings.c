// Notes on a table that was read, but that may not be what its user thinks.
#include "data/table/label.h"
#include "data/table/value_counts.h"
#include "infer.h"
#include "knnlab/base/dictionary.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

static const char *quoted_name(Reader *reader, size_t column)
{
    return reader_quote(reader, reader->table->columns[column].name);
}

static void note_task(Reader *reader)
{
    const Table *table = reader->table;
    const Column *target = &table->columns[table->target];
    if (target->kind == COLUMN_TEXT || reader->options.has_task || !reader->format->split_row)
        return;
    if (target->declared_classes)
        return;
    ValueCounts counts = value_counts_cached(table, table->target);
    if (!counts.countable || (counts.distinct <= 2 && !target->declared_amount))
        return;
    bool classes = value_counts_suggest_classes(counts, target);
    bool repeats = counts.distinct <= 100 && 2 * counts.distinct <= counts.present;
    if (classes || repeats || counts.distinct <= FEW_VALUES)
        reader_note(reader, "%s holds %zu different whole numbers, taken as %s",
                    quoted_name(reader, table->target), counts.distinct,
                    classes ? "classes; `task regression` takes them as amounts"
                            : "amounts; `task classification` takes them as classes");
}

static void find_lookalikes(Reader *reader, size_t column, Strings *pairs)
{
    const Column *own = &reader->table->columns[column];
    Arena arena = {0};
    Dictionary seen = {0};
    Error ignored; // without memory, the note is left out
    for (size_t level = 0; level < MIN(own->level_count, MOST_COUNTED); level++) {
        DictionaryEntry *word =
            dictionary_add(&seen, 0, label_fold(own->levels[level], &arena), &ignored);
        if (word && word->value)
            strings_format(pairs, &reader->arena, "'%s' and '%s' in %s",
                           label_excerpt(span_of(own->levels[word->value - 1])).text,
                           label_excerpt(span_of(own->levels[level])).text,
                           quoted_name(reader, column));
        else if (word)
            word->value = (uint32_t)level + 1;
    }
    dictionary_free(&seen);
    arena_free(&arena);
}

// Amounts in several units: as categories, near values are as far apart as any.
static bool has_number_like_levels(const Column *column)
{
    size_t with_digits = 0, seen = MIN(column->level_count, 100);
    for (size_t i = 0; i < seen; i++)
        with_digits += is_digit(column->levels[i][strspn(column->levels[i], "$('<>~-")]);
    return seen > FEW_VALUES && 10 * with_digits >= 9 * seen;
}

static bool may_be_an_id(const Reader *reader, size_t column)
{
    const Table *table = reader->table;
    if (column != 0 || table->column_count == 2 || table->rows < FEW_VALUES)
        return false;
    ValueCounts counts = value_counts(table, column, MOST_COUNTED / 2);
    if (counts.present < 2 || counts.distinct < counts.present || counts.least < 0)
        return false;
    if (counts.greatest <= (double)table->rows)
        return true;
    return reader->columns[0].unnamed && counts.least >= 1000;
}

// In a larger table such a column is set aside, and needs no note.
static void note_copy(Reader *reader, size_t column)
{
    const Table *table = reader->table;
    if (table_copies_target(table, column, table->target) ||
        !table_repeats_column(table, column, table->target))
        return;
    reader_note(reader,
                "%s repeats the target and will flatter the score; leave it out with `ignore %s`",
                quoted_name(reader, column), quoted_name(reader, column));
}

void warnings_add(Reader *reader)
{
    const Table *table = reader->table;
    Strings pairs = {0}, mixed = {0};
    note_task(reader);
    for (size_t column = 0; column < table->column_count; column++) {
        const Column *own = &table->columns[column];
        const ReaderColumn *state = &reader->columns[column];
        if (!state->used || !progress_advance(reader->report->progress, 0))
            continue;
        if (column != table->target)
            note_copy(reader, column);
        find_lookalikes(reader, column, &pairs);
        if (state->mixed || (state->expected != EXPECT_TEXT && has_number_like_levels(own)))
            reader_list_column(reader, &mixed, column);
        if (column == table->target || table->is_series)
            continue;
        if (own->kind == COLUMN_NUMBER && may_be_an_id(reader, column))
            reader_note(reader, "%s is a feature but may be an id; `ignore %s` leaves it out",
                        quoted_name(reader, column), quoted_name(reader, column));
    }
    if (mixed.count)
        reader_note(reader,
                    "read as categories, since not every value is a number: %s; "
                    "`na WORD` makes a word missing, and `order` ranks categories",
                    reader_summary(reader, mixed));
    if (pairs.count)
        reader_note(reader, "labels that differ only in case or form are kept apart: %s",
                    reader_summary(reader, pairs));
}
