// Finds the columns of dates, turns them into days, and sets them aside.
#include "data/table/column_name.h"
#include "infer.h"
#include "knnlab/base/parallel.h"
#include "knnlab/data/table/date.h"

#include <math.h>
#include <sys/param.h>

enum { LEVELS_TRIED = 20, SHORTEST_DATE = 6, SURELY_DATES = 20, LEVELS_IN_A_JOB = 8192 };

// Of two that read a column equally well, the first is taken.
static const char *const formats[] = {
    DATE_ISO,   "%Y/%m/%d", "%Y.%m.%d",  "%Y年%m月%d日", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y",
    "%m-%d-%Y", "%d.%m.%Y", "%d/%m/%y",  "%m/%d/%y",     "%d-%m-%y", "%m-%d-%y", "%d-%b-%Y",
    "%d-%b-%y", "%d %b %Y", "%b %d, %Y", "%b %d %Y",     "%d%b%Y",   "%Y-%b-%d", "%a %b %d %Y",
    "%Y-%m",    "%Y/%m",    "%m/%Y",     "%b %Y",        "%b-%Y",    "%Y年%m月", "%a, %d %b %Y",
};

// A column's levels under one format.
typedef struct {
    const char *format;
    double *days; // NaN for a level that is no date
    size_t dates;
    size_t turns; // how often time changes its direction from one level to the next
} DateReading;

static bool may_fit(const Column *column, const char *format)
{
    size_t tried = MIN(column->level_count, LEVELS_TRIED), failed = 0;
    for (size_t i = 0; i < tried && 4 * failed <= tried; i++) {
        const char *text = column->levels[i * column->level_count / tried];
        double days;
        failed += strlen(text) < SHORTEST_DATE || !date_parse(text, format, &days);
    }
    return tried > 0 && 4 * failed <= tried;
}

typedef struct {
    const Column *column;
    const DateReading *reading;
    Progress *progress;
} LevelsToRead;

static void read_some_levels(void *context, size_t job, size_t worker)
{
    (void)worker;
    const LevelsToRead *work = context;
    if (!progress_advance(work->progress, 0))
        return;
    double *days = work->reading->days;
    size_t end = MIN((job + 1) * LEVELS_IN_A_JOB, work->column->level_count);
    for (size_t i = job * LEVELS_IN_A_JOB; i < end; i++)
        if (!date_parse(work->column->levels[i], work->reading->format, &days[i]))
            days[i] = NAN;
}

static bool read_levels(Reader *reader, const Column *column, DateReading *reading, Arena *arena)
{
    double *days = reading->days = ARENA_TRY(arena, double, column->level_count, reader->error);
    if (!days)
        return false;
    LevelsToRead work = {column, reading, reader->report->progress};
    parallel_for(howmany(column->level_count, LEVELS_IN_A_JOB), read_some_levels, &work);
    for (size_t i = 0; i < column->level_count; i++) {
        reading->dates += isnan(days[i]) ? 0 : 1;
        reading->turns += i >= 2 && (days[i] - days[i - 1]) * (days[i - 1] - days[i - 2]) < 0;
    }
    return reader_check_cancel(reader);
}

static void mark_as_dates(Reader *reader, size_t column, const char *format)
{
    Column *own = &reader->table->columns[column];
    own->kind = COLUMN_NUMBER;
    own->date_format = format;
    own->declared_amount = true;
    if (!own->exclusion)
        own->exclusion = EXCLUSION_DATE;
    builder_clear_levels(reader->table, column);
}

static void convert_levels(Reader *reader, size_t column, const DateReading *reading)
{
    Table *table = reader->table;
    Column *own = &table->columns[column];
    NonNumber *non_date = &reader->columns[column].non_date;
    for (size_t row = 0; row < table->rows; row++) {
        double *cell = builder_cell(table, row, column);
        if (isnan(*cell))
            continue;
        size_t level = (size_t)*cell;
        *cell = reading->days[level];
        if (isnan(*cell) && !non_date->word)
            *non_date = (NonNumber){.word = own->levels[level], .row = row};
    }
    if (non_date->word) {
        own->has_missing = true;
        reader_note(reader, "values of %s that are no dates, such as %s, are taken as missing",
                    reader_quote(reader, own->name), reader_quote(reader, non_date->word));
    }
    mark_as_dates(reader, column, reading->format);
}

// The first level that the two readings put on different days, or the count of levels.
static size_t first_disagreement(const Column *column, const DateReading *a, const DateReading *b)
{
    size_t level = 0;
    while (level < column->level_count && !islessgreater(a->days[level], b->days[level]))
        level++;
    return level;
}

static bool read_text_column(Reader *reader, size_t column, Arena *arena)
{
    const Column *own = &reader->table->columns[column];
    DateReading best = {0};
    size_t unclear = own->level_count;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        DateReading reading = {.format = formats[i]};
        if (!may_fit(own, reading.format))
            continue;
        if (!read_levels(reader, own, &reading, arena))
            return false;
        if (reading.dates > best.dates) {
            best = reading;
            unclear = own->level_count;
        } else if (best.days && reading.dates == best.dates && unclear == own->level_count) {
            unclear = first_disagreement(own, &best, &reading);
            best = reading.turns < best.turns ? reading : best;
        }
        if (i == 0 && best.dates == own->level_count)
            break; // every other format reads these too
    }
    if (!best.days || 4 * best.dates < 3 * own->level_count)
        return true;
    if (unclear < own->level_count)
        reader_note(reader,
                    "%s does not show whether the day or the month comes first, and %s is read as "
                    "%s; if that is wrong, write the year first in the file",
                    reader_quote(reader, own->name), own->levels[unclear],
                    date_text(best.days[unclear]).text);
    convert_levels(reader, column, &best);
    return true;
}

static bool digits_to_days(double number, double *days)
{
    if (number < 1e7 || number >= 1e8 || number != floor(number))
        return false;
    return date_parse(number_exact(number).text, DATE_DIGITS, days);
}

// Numbers such as 20200131. Without a name that says so, it takes many to rule out chance.
static void read_number_column(Reader *reader, size_t column, bool is_expected)
{
    Table *table = reader->table;
    size_t changes = 0;
    double previous = NAN, days;
    for (size_t row = 0; row < table->rows; row++) {
        double cell = *builder_cell(table, row, column);
        if (isnan(cell) || cell == previous)
            continue;
        if (!digits_to_days(cell, &days))
            return;
        previous = cell;
        changes++;
    }
    Span name = span_of(table->columns[column].name);
    if (changes < (is_expected || column_name_is_date(name) ? 1 : SURELY_DATES))
        return;
    if (!is_expected && column_name_is_id(name))
        return;
    for (size_t row = 0; row < table->rows; row++)
        if (digits_to_days(*builder_cell(table, row, column), &days))
            *builder_cell(table, row, column) = days;
    mark_as_dates(reader, column, DATE_DIGITS);
}

// A test or prediction file has dates where the training table has them, in the same format.
static bool read_like_training(Reader *reader, size_t column, Arena *arena)
{
    const Column *own = &reader->table->columns[column];
    size_t match = reader->columns[column].match;
    if (match == NO_COLUMN || !reader->training->columns[match].date_format)
        return true;
    if (own->kind == COLUMN_NUMBER) {
        read_number_column(reader, column, true);
        return true;
    }
    DateReading reading = {.format = reader->training->columns[match].date_format};
    if (!read_levels(reader, own, &reading, arena))
        return false;
    convert_levels(reader, column, &reading);
    return true;
}

static bool read_column(Reader *reader, size_t column, Arena *arena)
{
    const ReaderColumn *state = &reader->columns[column];
    if (state->has_plain_dates) {
        mark_as_dates(reader, column, DATE_ISO);
        return true;
    }
    if (reader->training)
        return read_like_training(reader, column, arena);
    if (reader->table->rows < 2 || (state->expected == EXPECT_TEXT && !state->free_text))
        return true;
    if (reader->table->columns[column].kind == COLUMN_TEXT)
        return read_text_column(reader, column, arena);
    read_number_column(reader, column, false);
    return true;
}

bool infer_dates(Reader *reader)
{
    for (size_t column = 0; column < reader->table->column_count; column++) {
        Arena arena = {0};
        bool ok = read_column(reader, column, &arena);
        arena_free(&arena);
        if (!ok || !reader_check_cancel(reader))
            return false;
    }
    return true;
}
