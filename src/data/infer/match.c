// Finds which column of the training table each column of a test or prediction file is.
#include "match.h"

#include "data/table/label.h"
#include "knnlab/base/dictionary.h"

#include <assert.h>

typedef enum { NAME_EXACT, NAME_FOLDED } NameMatch;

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

static Span name_key(Reader *reader, const char *name, NameMatch how)
{
    return how == NAME_FOLDED ? label_fold(name, &reader->arena) : span_of(name);
}

// Matches the columns that have no match yet. `found` marks the training columns that have one.
static bool match_names(Reader *reader, NameMatch how, bool *found)
{
    const Table *training = reader->training;
    Dictionary names = {0};
    for (size_t column = training->column_count; column-- > 0;) { // so that the first one wins
        if (found[column])
            continue;
        Span key = name_key(reader, training->columns[column].name, how);
        DictionaryEntry *entry = dictionary_add(&names, 0, key, reader->error);
        if (!entry) {
            dictionary_free(&names);
            return false;
        }
        entry->value = (uint32_t)column;
    }
    for (size_t column = 0; column < reader->table->column_count; column++) {
        if (reader->columns[column].match != NO_COLUMN)
            continue;
        Span key = name_key(reader, reader->table->columns[column].name, how);
        const DictionaryEntry *entry = dictionary_find(&names, 0, key);
        if (entry && !found[entry->value]) {
            reader->columns[column].match = entry->value;
            found[entry->value] = true;
        }
    }
    dictionary_free(&names);
    return true;
}

static bool match_by_name(Reader *reader)
{
    const Table *training = reader->training;
    bool *found = ARENA_NEW(&reader->arena, bool, training->column_count);
    if (!match_names(reader, NAME_EXACT, found) || !match_names(reader, NAME_FOLDED, found))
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
    for (size_t column = 0; column < training->column_count; column++) {
        bool present = all_but_target ? column != training->target : reader->needed[column];
        if (all || present)
            reader->columns[next++].match = column;
    }
    if (has_own_names(training) || reader->layout.has_names)
        reader_note(reader, "its columns are matched by position, since %s has no header",
                    reader->layout.has_names ? "the data" : "it");
    return true;
}

bool match_columns(Reader *reader)
{
    assert(reader->training && reader->needed);
    const Table *training = reader->training;
    size_t width = reader->table->column_count;
    for (size_t column = 0; column < width; column++)
        reader->columns[column].match = NO_COLUMN;
    // The file's names cannot match those of a training table that had no header.
    bool by_name = reader->layout.has_names && (has_own_names(training) || names_a_column(reader));
    bool matched = by_name ? match_by_name(reader) : match_by_position(reader);
    if (!matched)
        return false;
    for (size_t column = 0; column < width; column++) {
        ReaderColumn *state = &reader->columns[column];
        const Column *other = state->match == NO_COLUMN ? NULL : &training->columns[state->match];
        state->used = other && reader->needed[state->match];
        state->expected = other && !other->level_count ? EXPECT_NUMBERS : EXPECT_TEXT;
        bool holds_numbers =
            !reader->format->split_row && !reader->table->columns[column].level_count;
        if (holds_numbers && state->used && state->expected == EXPECT_TEXT)
            return FAIL(reader->error, "it holds numbers, but %s is text", other->name);
        if (other && state->match == training->target)
            reader->table->target = column;
    }
    return true;
}
