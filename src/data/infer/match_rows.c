// Copies the rows of a test or prediction file, with the training table's code for each level.
#include "data/table/label.h"
#include "data/table/levels.h"
#include "knnlab/base/dictionary.h"
#include "match.h"

#include <assert.h>
#include <math.h>

enum { MOST_CODES = 10000 };
enum { AS_WRITTEN, AS_NUMBER, AS_FOLDED }; // the groups of the dictionary of levels

typedef struct {
    Strings unseen;
    bool dropped_stop, respelled;
} MatchNotes;

// One spelling for each number, or "" for a word: pandas writes 1 as 1.0 in a column with gaps.
static Span number_key(const char *level, NumberText *text)
{
    double number;
    *text = number_parse(level, &number) ? number_exact(number) : (NumberText){{0}};
    return span_of(text->text);
}

static bool index_level(Reader *reader, Dictionary *levels, size_t group, Span key, size_t level)
{
    DictionaryEntry *entry = dictionary_add(levels, group, key, reader->error);
    if (!entry)
        return false;
    entry->value = (uint32_t)level;
    return true;
}

// Goes backwards, so that of two levels that are the same number the first one wins.
static bool index_levels(Reader *reader, const Column *column, Dictionary *levels, Arena *arena)
{
    bool ignores_case = levels_ignore_case(column);
    for (size_t level = column->level_count; level-- > 0;) {
        if (ignores_case && !index_level(reader, levels, AS_FOLDED,
                                         label_fold(column->levels[level], arena), level))
            return false;
        if (!index_level(reader, levels, AS_WRITTEN, span_of(column->levels[level]), level))
            return false;
        NumberText text;
        if (level >= MOST_CODES || !span_length(number_key(column->levels[level], &text)))
            continue;
        Span key = span_of(arena_copy(arena, text.text, strlen(text.text)));
        if (!index_level(reader, levels, AS_NUMBER, key, level))
            return false;
    }
    return reader_check_cancel(reader);
}

// The rows of some UCI test files end in a full stop that their training files lack.
static const DictionaryEntry *find_level(const Dictionary *known, Span text, bool *dropped_stop)
{
    NumberText number;
    const DictionaryEntry *word = dictionary_find(known, AS_WRITTEN, text);
    if (!word)
        word = dictionary_find(known, AS_NUMBER, number_key(text.start, &number));
    if (word || !span_length(text) || text.end[-1] != '.')
        return word;
    word = dictionary_find(known, AS_WRITTEN, (Span){text.start, text.end - 1});
    *dropped_stop |= word != NULL;
    return word;
}

// Gives each level of the file's column its code in `into`, where a new one is added.
static bool assign_codes(Reader *reader, size_t column, Dictionary *known, Table *into,
                         double *codes, MatchNotes *notes)
{
    const ReaderColumn *state = &reader->columns[column];
    const Column *from = &reader->table->columns[column], *to = &into->columns[state->match];
    bool ignores_case = levels_ignore_case(to);
    for (size_t level = 0; level < from->level_count; level++) {
        Span text = span_of(from->levels[level]);
        const DictionaryEntry *entry = find_level(known, text, &notes->dropped_stop);
        Span key = !entry && ignores_case ? label_fold(text.start, &reader->arena) : text;
        if (!entry) {
            entry = dictionary_find(known, AS_FOLDED, key);
            notes->respelled |= entry != NULL;
        }
        if (entry) {
            codes[level] = entry->value;
            continue;
        }
        if (to->kind == COLUMN_NUMBER) { // an ordered column takes no new levels
            if (state->used)
                return FAIL(reader->error, "'%s' is not in the order given to %s",
                            label_excerpt(text).text, to->name);
            codes[level] = NAN;
            continue;
        }
        codes[level] = (double)to->level_count;
        if (ignores_case && !index_level(reader, known, AS_FOLDED, key, to->level_count))
            return false;
        const char *stored = builder_store_text(into, text, reader->error);
        if (!builder_add_level(into, state->match, stored, reader->error))
            return false;
        if (state->used && notes->unseen.count < MOST_CODES)
            strings_format(&notes->unseen, &reader->arena, "'%s' in %s", label_excerpt(text).text,
                           reader_quote(reader, to->name));
    }
    return true;
}

static bool translate_levels(Reader *reader, size_t column, Table *into, double *codes,
                             MatchNotes *notes)
{
    const Column *to = &into->columns[reader->columns[column].match];
    Arena arena = {0};
    Dictionary known = {0};
    bool ok = index_levels(reader, to, &known, &arena) &&
              assign_codes(reader, column, &known, into, codes, notes);
    dictionary_free(&known);
    arena_free(&arena);
    return ok;
}

// Columns that only the file has go after the training table's, if `into` has room for them.
static bool place_own_columns(Reader *reader, Table *into)
{
    size_t next = reader->training->column_count;
    for (size_t column = 0; column < reader->table->column_count; column++) {
        if (reader->columns[column].match != NO_COLUMN || next == into->column_count)
            continue;
        const Column *own = &reader->table->columns[column];
        into->columns[next] = (Column){
            .name = builder_store_text(into, span_of(own->name), reader->error), .kind = own->kind};
        if (!into->columns[next].name)
            return false;
        reader->columns[column].match = next++;
    }
    return true;
}

static bool copy_rows(Reader *reader, Table *into, size_t first, double *const *codes)
{
    const Table *from = reader->table;
    for (size_t row = 0; row < from->rows; row++) {
        double *cells = builder_cell(into, first + row, 0);
        for (size_t column = 0; column < into->column_count; column++)
            cells[column] = NAN;
        for (size_t column = 0; column < from->column_count; column++) {
            double cell = table_row(from, row)[column];
            if (reader->columns[column].match != NO_COLUMN && !isnan(cell))
                cells[reader->columns[column].match] =
                    codes[column] ? codes[column][(size_t)cell] : cell;
        }
        for (size_t column = 0; column < into->column_count; column++)
            if (isnan(cells[column]))
                into->columns[column].has_missing = true;
        into->row_numbers[first + row] = from->row_numbers[row];
        if (!reader_check_cancel(reader))
            return false;
    }
    return true;
}

bool match_append(Reader *reader, Table *into, bool as_test_rows)
{
    assert(as_test_rows ? into->test_rows == 0 : into->rows == 0);
    const Table *from = reader->table;
    double **codes = ARENA_NEW(&reader->arena, double *, from->column_count);
    MatchNotes notes = {0};
    if (!place_own_columns(reader, into))
        return false;
    for (size_t column = 0; column < from->column_count; column++) {
        size_t levels = from->columns[column].level_count;
        if (!levels || reader->columns[column].match == NO_COLUMN)
            continue;
        codes[column] = ARENA_TRY(&reader->arena, double, levels, reader->error);
        if (!codes[column] || !translate_levels(reader, column, into, codes[column], &notes))
            return false;
    }
    if (notes.dropped_stop)
        reader_note(reader, "labels are matched without their final full stop");
    if (notes.respelled)
        reader_note(reader, "labels are matched in any letter case and width");
    if (notes.unseen.count)
        reader_note(reader, "values that no training row has: %s",
                    reader_summary(reader, notes.unseen));
    size_t first = into->rows;
    if (!builder_reserve(into, first + from->rows, reader->error))
        return false;
    if (as_test_rows)
        into->test_rows = from->rows;
    else
        into->rows = from->rows;
    return copy_rows(reader, into, first, codes);
}
