// A test or prediction file is put into the columns, kinds and codes of the training table: the
// table that it will be compared with.
#include "match.h"

#include "data/table/label.h"
#include "knnlab/base/dictionary.h"

#include <math.h>

enum { MOST_CODES = 10000 };
enum { AS_WRITTEN, LOOSELY }; // the groups of a dictionary

// c1, c2...
static bool is_numbered(const char *name)
{
    return *name == 'c' && is_digit(name[1]);
}

static bool has_own_names(const Table *training)
{
    for (size_t column = 0; column < training->column_count; column++)
        if (!is_numbered(training->columns[column].name))
            return true;
    return false;
}

static bool names_a_column(const Reader *reader)
{
    for (size_t column = 0; column < reader->table->column_count; column++)
        if (!reader->columns[column].unnamed && is_numbered(reader->table->columns[column].name))
            return true;
    return false;
}

static bool match_names_as(Reader *reader, size_t way, bool *found)
{
    const Table *training = reader->training;
    Dictionary names = {0};
    bool ok = true;
    for (size_t column = training->column_count; ok && column-- > 0;) {
        const char *name = training->columns[column].name;
        if (found[column])
            continue;
        Span key = way == LOOSELY ? label_fold(name, &reader->arena) : span_of(name);
        DictionaryEntry *word = dictionary_add(&names, way, key, reader->error);
        if ((ok = word))
            word->value = (uint32_t)column;
    }
    for (size_t column = 0; ok && column < reader->table->column_count; column++) {
        const char *name = reader->table->columns[column].name;
        if (reader->columns[column].match != NO_COLUMN)
            continue;
        const DictionaryEntry *word = dictionary_find(
            &names, way, way == LOOSELY ? label_fold(name, &reader->arena) : span_of(name));
        if (word && !found[word->value]) {
            reader->columns[column].match = word->value;
            found[word->value] = true;
        }
    }
    dictionary_free(&names);
    return ok;
}

static bool match_by_name(Reader *reader)
{
    const Table *training = reader->training;
    bool *found = ARENA_NEW(&reader->arena, bool, training->column_count);
    if (!match_names_as(reader, AS_WRITTEN, found) || !match_names_as(reader, LOOSELY, found))
        return false;
    Strings absent = {0}, spare = {0};
    for (size_t column = 0; column < training->column_count; column++)
        if (reader->needed[column] && !found[column])
            strings_add(&absent, &reader->arena,
                        reader_quote(reader, training->columns[column].name));
    for (size_t column = 0; column < reader->table->column_count; column++)
        if (reader->columns[column].match == NO_COLUMN)
            reader_list_column(reader, &spare, column);
    if (!absent.count)
        return true;
    error_set(reader->error, "it lacks the column%s %s", text_plural(absent.count),
              reader_summary(reader, absent));
    if (absent.count == 1 && reader->needed[training->target] && !found[training->target])
        error_hint(reader->error, "rows without a target cannot be scored; load the training file "
                                  "alone and use `predict from FILE`");
    else if (spare.count)
        error_hint(reader->error, "columns are matched by name, and these match none: %s",
                   reader_summary(reader, spare));
    return false;
}

// The file has all the columns, all but the target, or just the needed ones.
static bool match_by_position(Reader *reader)
{
    const Table *training = reader->training;
    size_t width = reader->table->column_count, needed = 0, next = 0;
    for (size_t column = 0; column < training->column_count; column++)
        needed += reader->needed[column];
    bool all = width == training->column_count;
    bool all_but_target = width + 1 == training->column_count && !reader->needed[training->target];
    if (!all && !all_but_target && width != needed) {
        error_set(reader->error,
                  "its rows have %zu field%s, but the data has %zu columns, of "
                  "which %zu are needed",
                  width, text_plural(width), training->column_count, needed);
        error_hint(reader->error, "with a header line, columns are matched by name");
        return false;
    }
    for (size_t column = 0; column < training->column_count; column++)
        if (all || (all_but_target ? column != training->target : reader->needed[column]))
            reader->columns[next++].match = column;
    if (has_own_names(training) || reader->layout.has_names)
        reader_note(reader, "its columns are matched by position, since %s has no header",
                    reader->layout.has_names ? "the data" : "it");
    return true;
}

bool match_columns(Reader *reader)
{
    const Table *training = reader->training;
    size_t width = reader->table->column_count;
    for (size_t column = 0; column < width; column++)
        reader->columns[column].match = NO_COLUMN;
    // Names of the file's own match nothing in a training table that had no header.
    bool by_name = reader->layout.has_names && (has_own_names(training) || names_a_column(reader));
    if (!(by_name ? match_by_name(reader) : match_by_position(reader)))
        return false;
    for (size_t column = 0; column < width; column++) {
        ReaderColumn *state = &reader->columns[column];
        const Column *other = state->match == NO_COLUMN ? NULL : &training->columns[state->match];
        state->used = other && reader->needed[state->match];
        state->expected = other && !other->level_count ? EXPECT_NUMBERS : EXPECT_TEXT;
        if (!reader->format->split_row && state->used && state->expected == EXPECT_TEXT)
            return FAIL(reader->error, "it holds numbers, but %s is text", other->name);
        if (other && state->match == training->target)
            reader->table->target = column;
    }
    return true;
}

// Finds a level by its spelling, else as the same number: pandas writes 1 as 1.0 beside a gap.
static Span number_key(const char *level, NumberText *text)
{
    double number;
    *text = number_parse(level, &number) ? number_exact(number) : (NumberText){{0}};
    return span_of(text->text);
}

static bool index_levels(Reader *reader, const Column *column, Dictionary *levels, Arena *arena)
{
    for (size_t level = column->level_count; level-- > 0;) {
        NumberText text;
        Span key = number_key(level < MOST_CODES ? column->levels[level] : "", &text);
        for (size_t way = AS_WRITTEN; way <= (span_length(key) ? LOOSELY : AS_WRITTEN); way++) {
            const char *spelling = way == LOOSELY ? arena_copy(arena, key.start, span_length(key))
                                                  : column->levels[level];
            DictionaryEntry *word = dictionary_add(levels, way, span_of(spelling), reader->error);
            if (!word)
                return false;
            word->value = (uint32_t)level;
        }
    }
    return reader_check_cancel(reader);
}

typedef struct {
    Strings unseen;
    bool dropped_stop;
} MatchNotes;

// The rows of some UCI test files end in a full stop that their training files lack.
static const DictionaryEntry *find_level(const Dictionary *known, Span text, bool *dropped_stop)
{
    NumberText number;
    const DictionaryEntry *word = dictionary_find(known, AS_WRITTEN, text);
    word = word ? word : dictionary_find(known, LOOSELY, number_key(text.start, &number));
    if (word || !span_length(text) || text.end[-1] != '.')
        return word;
    word = dictionary_find(known, AS_WRITTEN, (Span){text.start, text.end - 1});
    *dropped_stop |= word != NULL;
    return word;
}

// Gives each level of the file's column its code in `into`, where a new one is added.
static bool translate_levels(Reader *reader, size_t column, Table *into, double *codes,
                             MatchNotes *notes)
{
    const ReaderColumn *state = &reader->columns[column];
    const Column *from = &reader->table->columns[column];
    Column *to = &into->columns[state->match];
    Arena arena = {0};
    Dictionary known = {0};
    bool ok = index_levels(reader, to, &known, &arena);
    for (size_t level = 0; ok && level < from->level_count; level++) {
        Span text = span_of(from->levels[level]);
        const DictionaryEntry *word = find_level(&known, text, &notes->dropped_stop);
        if (word) {
            codes[level] = word->value;
        } else if (to->kind == COLUMN_NUMBER) {
            codes[level] = NAN;
            ok = !state->used || FAIL(reader->error, "'%s' is not in the order given to %s",
                                      label_excerpt(text).text, to->name);
        } else {
            codes[level] = (double)to->level_count;
            ok = builder_add_level(into, state->match,
                                   builder_store_text(into, text, reader->error), reader->error);
            if (state->used && notes->unseen.count < MOST_CODES)
                strings_format(&notes->unseen, &reader->arena, "'%s' in %s",
                               label_excerpt(text).text, reader_quote(reader, to->name));
        }
    }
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
    if (notes.unseen.count)
        reader_note(reader, "values that no training row has: %s",
                    reader_summary(reader, notes.unseen));
    size_t first = into->rows;
    if (!builder_reserve(into, first + from->rows, reader->error))
        return false;
    *(as_test_rows ? &into->test_rows : &into->rows) = from->rows;
    return copy_rows(reader, into, first, codes);
}
