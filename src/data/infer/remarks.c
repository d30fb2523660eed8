// Notes on a table that was read, but that may not be what its user thinks.
#include "data/formats/reading.h"
#include "data/table/label.h"
#include "data/table/tally.h"
#include "data/table/words.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

static const char *name_of(Reading *reading, size_t column)
{
    return reading_quote(reading, reading->draft->columns[column].name);
}

static void remark_on_task(Reading *reading, Tally tally)
{
    const Table *table = reading->draft;
    const Column *target = &table->columns[table->target];
    if (target->kind == COLUMN_TEXT || reading->options.has_task || !reading->layout.split)
        return;
    if (!tally.countable || (tally.distinct <= 2 && !target->declared_amount))
        return;
    bool classes = tally_means_classes(tally, target);
    if (classes || tally.distinct <= FEW_VALUES ||
        (tally.distinct <= 100 && 2 * tally.distinct <= tally.present))
        reading_note(reading, "%s holds %zu different whole numbers, taken as %s",
                     name_of(reading, table->target), tally.distinct,
                     classes ? "classes; `task regression` takes them as amounts"
                             : "amounts; `task classification` takes them as classes");
}

static void find_lookalikes(Reading *reading, size_t column, Strings *pairs)
{
    const Column *own = &reading->draft->columns[column];
    Arena arena = {0};
    Words seen = {0};
    Error ignored; // a remark is not worth failing for
    for (size_t level = 0; level < MIN(own->level_count, MOST_TALLIED); level++) {
        Word *word = words_add(&seen, 0, label_fold(own->levels[level], &arena), &ignored);
        if (word && word->value)
            strings_format(pairs, &reading->arena, "'%s' and '%s' in %s",
                           label_excerpt(span_of(own->levels[word->value - 1])).text,
                           label_excerpt(span_of(own->levels[level])).text,
                           name_of(reading, column));
        else if (word)
            word->value = (uint32_t)level + 1;
    }
    words_free(&seen);
    arena_free(&arena);
}

// Whether each value of the column goes with one class, and each class with one value.
static bool renames_classes(const Table *table, size_t column, Tally classes)
{
    double seen[FEW_VALUES * 5][2];
    size_t count = 0, rows = 0;
    if (!classes.countable || classes.distinct > COUNT_OF(seen) || classes.distinct < 2)
        return false;
    for (size_t row = 0; row < table->rows; row++) {
        double value = table_row(table, row)[column], label = table_row(table, row)[table->target];
        if (isnan(value) || isnan(label))
            continue;
        size_t i = 0;
        while (i < count && seen[i][0] != value && seen[i][1] != label)
            i++;
        if (i == count) {
            seen[count][0] = value;
            seen[count++][1] = label;
        } else if (seen[i][0] != value || seen[i][1] != label) {
            return false;
        }
        rows++;
    }
    return count == classes.distinct && rows >= 3 * count;
}

// Whether the column is the target in other units.
static bool rescales_target(const Table *table, size_t column)
{
    double x0 = NAN, y0 = NAN, slope = NAN;
    size_t on_line = 0;
    for (size_t row = 0; row < table->rows; row++) {
        double x = table_row(table, row)[column], y = table_row(table, row)[table->target];
        if (isnan(x) || isnan(y))
            continue;
        if (isnan(x0)) {
            x0 = x;
            y0 = y;
        } else if (isnan(slope) && x != x0) {
            slope = (y - y0) / (x - x0);
        } else if (!(fabs(y - y0 - (x == x0 ? 0 : slope * (x - x0))) <= 1e-9 * fabs(y - y0))) {
            return false;
        } else {
            on_line += x != x0;
        }
    }
    return on_line >= 4 && slope != 0;
}

// Dates, or amounts in several units: as categories, near values are as far apart as any.
static bool hides_amounts(const Column *column)
{
    size_t with_digits = 0, seen = MIN(column->level_count, 100);
    for (size_t i = 0; i < seen; i++)
        with_digits += is_digit(column->levels[i][strspn(column->levels[i], "$('<>~-")]);
    return seen > FEW_VALUES && 10 * with_digits >= 9 * seen;
}

static bool may_be_an_id(const Reading *reading, size_t column)
{
    const Table *table = reading->draft;
    if (column != 0 || table->column_count == 2 || table->rows < FEW_VALUES ||
        !aside_all_differ(table, column))
        return false;
    Tally tally = tally_column(table, column, MOST_TALLIED / 2);
    return tally.distinct == tally.present && tally.least >= 0 &&
           (tally.greatest <= (double)table->rows ||
            (reading->columns[0].unnamed && tally.least >= 1000));
}

void remarks_add(Reading *reading)
{
    const Table *table = reading->draft;
    Strings pairs = {0}, copies = {0}, mixed = {0};
    Tally classes = tally_column(table, table->target, SIZE_MAX);
    bool amounts = !tally_means_classes(classes, &table->columns[table->target]);
    remark_on_task(reading, classes);
    for (size_t column = 0; column < table->column_count; column++) {
        const Column *own = &table->columns[column];
        const ColumnState *state = &reading->columns[column];
        if (!state->used || !progress_advance(reading->report->progress, 0))
            continue;
        find_lookalikes(reading, column, &pairs);
        if (state->mixed || (state->expected != EXPECT_TEXT && hides_amounts(own)))
            reading_list_column(reading, &mixed, column);
        if (column == table->target)
            continue;
        if (amounts ? own->kind == COLUMN_NUMBER && rescales_target(table, column)
                    : renames_classes(table, column, classes))
            reading_list_column(reading, &copies, column);
        if (own->kind == COLUMN_NUMBER && may_be_an_id(reading, column))
            reading_note(reading, "%s is a feature but may be an id; `ignore %s` leaves it out",
                         name_of(reading, column), name_of(reading, column));
    }
    if (mixed.count)
        reading_note(reading,
                     "read as categories, since not every value is a number: %s; "
                     "`na WORD` makes a word missing, and `order` ranks categories",
                     reading_summary(reading, mixed));
    if (pairs.count)
        reading_note(reading, "labels that differ only in case or form are kept apart: %s",
                     reading_summary(reading, pairs));
    if (copies.count)
        reading_note(reading,
                     "%s repeat%s the target and will flatter the score; leave %s out with "
                     "`ignore %s`",
                     reading_summary(reading, copies), copies.count == 1 ? "s" : "",
                     copies.count == 1 ? "it" : "them",
                     copies.count == 1 ? copies.items[0] : "COLS");
}
