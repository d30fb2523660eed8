// A test or prediction file is put into the columns, kinds and codes of the model: the table that
// it will be compared with.
#include "data/table/label.h"
#include "data/table/words.h"
#include "reading.h"

#include <math.h>

enum { MOST_CODES = 10000 };
enum { AS_WRITTEN, LOOSELY }; // the groups of a dictionary

// c1, c2...
static bool is_numbered(const char *name)
{
    return *name == 'c' && is_digit(name[1]);
}

static bool has_own_names(const Table *model)
{
    for (size_t column = 0; column < model->column_count; column++)
        if (!is_numbered(model->columns[column].name))
            return true;
    return false;
}

static bool names_a_column(const Reading *reading)
{
    for (size_t column = 0; column < reading->draft->column_count; column++)
        if (!reading->columns[column].unnamed && is_numbered(reading->draft->columns[column].name))
            return true;
    return false;
}

static bool match_names_as(Reading *reading, size_t way, bool *found)
{
    const Table *model = reading->model;
    Words names = {0};
    bool ok = true;
    for (size_t column = model->column_count; ok && column-- > 0;) {
        const char *name = model->columns[column].name;
        if (found[column])
            continue;
        Span key = way == LOOSELY ? label_fold(name, &reading->arena) : span_of(name);
        Word *word = words_add(&names, way, key, reading->error);
        if ((ok = word))
            word->value = (uint32_t)column;
    }
    for (size_t column = 0; ok && column < reading->draft->column_count; column++) {
        const char *name = reading->draft->columns[column].name;
        if (reading->columns[column].match != NO_COLUMN)
            continue;
        const Word *word = words_find(
            &names, way, way == LOOSELY ? label_fold(name, &reading->arena) : span_of(name));
        if (word && !found[word->value]) {
            reading->columns[column].match = word->value;
            found[word->value] = true;
        }
    }
    words_free(&names);
    return ok;
}

static bool match_by_name(Reading *reading)
{
    const Table *model = reading->model;
    bool *found = ARENA_NEW(&reading->arena, bool, model->column_count);
    if (!match_names_as(reading, AS_WRITTEN, found) || !match_names_as(reading, LOOSELY, found))
        return false;
    Strings absent = {0}, spare = {0};
    for (size_t column = 0; column < model->column_count; column++)
        if (reading->needed[column] && !found[column])
            strings_add(&absent, &reading->arena,
                        reading_quote(reading, model->columns[column].name));
    for (size_t column = 0; column < reading->draft->column_count; column++)
        if (reading->columns[column].match == NO_COLUMN)
            reading_list_column(reading, &spare, column);
    if (!absent.count)
        return true;
    error_set(reading->error, "it lacks the column%s %s", text_plural(absent.count),
              reading_summary(reading, absent));
    if (absent.count == 1 && reading->needed[model->target] && !found[model->target])
        error_hint(reading->error, "rows without a target cannot be scored; load the training file "
                                   "alone and use `predict from FILE`");
    else if (spare.count)
        error_hint(reading->error, "columns are matched by name, and these match none: %s",
                   reading_summary(reading, spare));
    return false;
}

// The file has all the columns, all but the target, or just the needed ones.
static bool match_by_position(Reading *reading)
{
    const Table *model = reading->model;
    size_t width = reading->draft->column_count, needed = 0, next = 0;
    for (size_t column = 0; column < model->column_count; column++)
        needed += reading->needed[column];
    bool all = width == model->column_count;
    bool all_but_target = width + 1 == model->column_count && !reading->needed[model->target];
    if (!all && !all_but_target && width != needed) {
        error_set(reading->error,
                  "its rows have %zu field%s, but the data has %zu columns, of "
                  "which %zu are needed",
                  width, text_plural(width), model->column_count, needed);
        error_hint(reading->error, "with a header line, columns are matched by name");
        return false;
    }
    for (size_t column = 0; column < model->column_count; column++)
        if (all || (all_but_target ? column != model->target : reading->needed[column]))
            reading->columns[next++].match = column;
    if (has_own_names(model) || reading->layout.has_names)
        reading_note(reading, "its columns are matched by position, since %s has no header",
                     reading->layout.has_names ? "the data" : "it");
    return true;
}

bool match_columns(Reading *reading)
{
    const Table *model = reading->model;
    size_t width = reading->draft->column_count;
    for (size_t column = 0; column < width; column++)
        reading->columns[column].match = NO_COLUMN;
    // Names of the file's own match nothing in a model that had no header.
    bool by_name = reading->layout.has_names && (has_own_names(model) || names_a_column(reading));
    if (!(by_name ? match_by_name(reading) : match_by_position(reading)))
        return false;
    for (size_t column = 0; column < width; column++) {
        ColumnState *state = &reading->columns[column];
        const Column *other = state->match == NO_COLUMN ? NULL : &model->columns[state->match];
        state->used = other && reading->needed[state->match];
        state->expected = other && !other->level_count ? EXPECT_NUMBERS : EXPECT_TEXT;
        if (!reading->layout.split && state->used && state->expected == EXPECT_TEXT)
            return FAIL(reading->error, "it holds numbers, but %s is text", other->name);
        if (other && state->match == model->target)
            reading->draft->target = column;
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

static bool index_levels(Reading *reading, const Column *column, Words *levels, Arena *arena)
{
    for (size_t level = column->level_count; level-- > 0;) {
        NumberText text;
        Span key = number_key(level < MOST_CODES ? column->levels[level] : "", &text);
        for (size_t way = AS_WRITTEN; way <= (span_length(key) ? LOOSELY : AS_WRITTEN); way++) {
            const char *spelling = way == LOOSELY ? arena_copy(arena, key.start, span_length(key))
                                                  : column->levels[level];
            Word *word = words_add(levels, way, span_of(spelling), reading->error);
            if (!word)
                return false;
            word->value = (uint32_t)level;
        }
    }
    return reading_goes_on(reading);
}

typedef struct {
    Strings unseen;
    bool dropped_stop;
} Findings;

// The rows of some UCI test files end in a full stop that their training files lack.
static const Word *find_level(const Words *known, Span text, bool *dropped_stop)
{
    NumberText number;
    const Word *word = words_find(known, AS_WRITTEN, text);
    word = word ? word : words_find(known, LOOSELY, number_key(text.start, &number));
    if (word || !span_length(text) || text.end[-1] != '.')
        return word;
    word = words_find(known, AS_WRITTEN, (Span){text.start, text.end - 1});
    *dropped_stop |= word != NULL;
    return word;
}

// Gives each level of the file's column its code in `into`, where a new one is added.
static bool translate_levels(Reading *reading, size_t column, Table *into, double *codes,
                             Findings *findings)
{
    const ColumnState *state = &reading->columns[column];
    const Column *from = &reading->draft->columns[column];
    Column *to = &into->columns[state->match];
    Arena arena = {0};
    Words known = {0};
    bool ok = index_levels(reading, to, &known, &arena);
    for (size_t level = 0; ok && level < from->level_count; level++) {
        Span text = span_of(from->levels[level]);
        const Word *word = find_level(&known, text, &findings->dropped_stop);
        if (word) {
            codes[level] = word->value;
        } else if (to->kind == COLUMN_NUMBER) {
            codes[level] = NAN;
            ok = !state->used || FAIL(reading->error, "'%s' is not in the order given to %s",
                                      label_excerpt(text).text, to->name);
        } else {
            codes[level] = (double)to->level_count;
            ok = draft_add_level(into, state->match, draft_keep(into, text, reading->error),
                                 reading->error);
            if (state->used && findings->unseen.count < MOST_CODES)
                strings_format(&findings->unseen, &reading->arena, "'%s' in %s",
                               label_excerpt(text).text, reading_quote(reading, to->name));
        }
    }
    words_free(&known);
    arena_free(&arena);
    return ok;
}

// Columns that only the file has go after the model's, if `into` has room for them.
static bool place_own_columns(Reading *reading, Table *into)
{
    size_t next = reading->model->column_count;
    for (size_t column = 0; column < reading->draft->column_count; column++) {
        if (reading->columns[column].match != NO_COLUMN || next == into->column_count)
            continue;
        const Column *own = &reading->draft->columns[column];
        into->columns[next] = (Column){.name = draft_keep(into, span_of(own->name), reading->error),
                                       .kind = own->kind};
        if (!into->columns[next].name)
            return false;
        reading->columns[column].match = next++;
    }
    return true;
}

static bool copy_rows(Reading *reading, Table *into, size_t first, double *const *codes)
{
    const Table *from = reading->draft;
    for (size_t row = 0; row < from->rows; row++) {
        double *cells = draft_cell(into, first + row, 0);
        for (size_t column = 0; column < into->column_count; column++)
            cells[column] = NAN;
        for (size_t column = 0; column < from->column_count; column++) {
            double cell = table_row(from, row)[column];
            if (reading->columns[column].match != NO_COLUMN && !isnan(cell))
                cells[reading->columns[column].match] =
                    codes[column] ? codes[column][(size_t)cell] : cell;
        }
        for (size_t column = 0; column < into->column_count; column++)
            if (isnan(cells[column]))
                into->columns[column].has_missing = true;
        into->row_numbers[first + row] = from->row_numbers[row];
        if (!reading_goes_on(reading))
            return false;
    }
    return true;
}

bool match_append(Reading *reading, Table *into, bool as_test_rows)
{
    const Table *from = reading->draft;
    double **codes = ARENA_NEW(&reading->arena, double *, from->column_count);
    Findings findings = {0};
    if (!place_own_columns(reading, into))
        return false;
    for (size_t column = 0; column < from->column_count; column++) {
        size_t levels = from->columns[column].level_count;
        if (!levels || reading->columns[column].match == NO_COLUMN)
            continue;
        codes[column] = ARENA_TRY(&reading->arena, double, levels, reading->error);
        if (!codes[column] || !translate_levels(reading, column, into, codes[column], &findings))
            return false;
    }
    if (findings.dropped_stop)
        reading_note(reading, "labels are matched without their final full stop");
    if (findings.unseen.count)
        reading_note(reading, "values that no training row has: %s",
                     reading_summary(reading, findings.unseen));
    size_t first = into->rows;
    if (!draft_reserve(into, first + from->rows, reading->error))
        return false;
    *(as_test_rows ? &into->test_rows : &into->rows) = from->rows;
    return copy_rows(reading, into, first, codes);
}
