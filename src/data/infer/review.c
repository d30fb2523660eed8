// Refuses what would otherwise be misread in silence: words among numbers, and rows that are
// units, totals or a second header.
#include "data/formats/reading.h"
#include "data/table/label.h"
#include "numeral.h"

#include <math.h>

// Among fewer rows, one that is rated "average" may be just that by chance.
enum { ROWS_AT_THE_END = 3, FEWEST_AVERAGED = 12 };

static bool refuse_row(Reading *reading, size_t row, const char *what, const char *cell)
{
    error_set(reading->error, "%s looks like %s, not like data: it has '%s'",
              reading_row_place(reading, row).text, what, label_excerpt(span_of(cell)).text);
    error_hint(reading->error, reading->layout.from_sheet
                                   ? "delete that row"
                                   : "delete that line, or make it a comment with `# ` in front");
    return false;
}

// The word in the cell, be it a level or a stray; NULL for a number or a missing value.
static const char *word_at(const Reading *reading, size_t row, size_t column)
{
    const Column *own = &reading->draft->columns[column];
    const Stray *stray = &reading->columns[column].stray;
    double cell = table_row(reading->draft, row)[column];
    if (own->kind == COLUMN_TEXT)
        return isnan(cell) ? NULL : own->levels[(size_t)cell];
    return stray->row == row ? stray->word : NULL;
}

static bool lacks_target(const Reading *reading, size_t row)
{
    size_t target = reading->draft->target;
    return reading->columns[target].used && isnan(table_row(reading->draft, row)[target]) &&
           !word_at(reading, row, target);
}

static bool is_total_word(const char *word)
{
    static const char *const words[] = {"total",  "totals",  "grand total", "subtotal", "sum",
                                        "mean",   "average", "avg",         "all",      "overall",
                                        "gesamt", "summe",   "totale",      "totaal",   "Итого",
                                        "合计",   "总计",    "合計",        NULL};
    Span text = span_of(word);
    text.end -= span_length(text) && text.end[-1] == ':';
    return span_among(text, words) || span_begins(text, "total ");
}

static bool is_only_in(const Table *table, size_t row, size_t column)
{
    for (size_t other = 0; other < table->rows; other++)
        if (other != row && table_row(table, other)[column] == table_row(table, row)[column])
            return false;
    return true;
}

// Whether the cell is the sum (or, if `labelled` a total, the mean) of the rows above it. Without
// a label only sums of positive numbers are looked for, which most columns rule out at once.
static bool sums_up(const Table *table, size_t row, size_t column, bool labelled)
{
    double cell = table_row(table, row)[column], slack = fabs(cell) * (labelled ? 5e-3 : 1e-6);
    double sum = 0;
    size_t present = 0, nonzero = 0;
    for (size_t other = 0; other < (row ? row : table->rows); other++) {
        double value = table_row(table, other)[column];
        if (other == row || isnan(value))
            continue;
        sum += value;
        present++;
        nonzero += value != 0;
        if (!labelled && (value < 0 || cell <= 0 || sum > cell + slack))
            return false;
    }
    return nonzero >= (labelled ? 2 : 3) &&
           (fabs(sum - cell) <= slack || (labelled && present >= FEWEST_AVERAGED &&
                                          fabs(sum / (double)present - cell) <= slack));
}

static bool check_totals(Reading *reading, size_t row)
{
    const Table *table = reading->draft;
    const char *label = NULL;
    bool label_is_stray = false;
    for (size_t column = 0; column < table->column_count && !label; column++) {
        const char *word = word_at(reading, row, column);
        if (word && is_total_word(word) && is_only_in(table, row, column)) {
            label = word;
            label_is_stray = table->columns[column].kind == COLUMN_NUMBER;
        }
    }
    if (!label && row + 1 < table->rows)
        return true;
    size_t numbers = 0, sums = 0;
    NumberText sum = {{0}};
    for (size_t column = 0; column < table->column_count; column++) {
        if (table->columns[column].kind == COLUMN_TEXT || isnan(table_row(table, row)[column]))
            continue;
        numbers++;
        if (sums_up(table, row, column, label) && !sums++)
            sum = number_exact(table_row(table, row)[column]);
    }
    bool no_target = lacks_target(reading, row);
    bool is_total = label ? sums || label_is_stray || no_target
                          : sums == numbers && (sums >= 2 || (sums && no_target));
    is_total |= sums >= 3 && 2 * sums > numbers;
    return !is_total || refuse_row(reading, row, "a row of totals", label ? label : sum.text);
}

// Files joined end to end. With a number column, the name shows up as a stray instead.
static bool check_repeated_header(Reading *reading)
{
    const Table *table = reading->draft;
    if (!reading->layout.has_names || table->column_count < 2)
        return true;
    for (size_t row = 0; row < table->rows; row++) {
        size_t column = table->column_count;
        for (const char *word; column > 0; column--)
            if (!reading->columns[column - 1].unnamed &&
                (!(word = word_at(reading, row, column - 1)) ||
                 strcmp(word, table->columns[column - 1].name) != 0))
                break;
        if (column == 0)
            return refuse_row(reading, row, "a second header",
                              table->columns[table->column_count - 1].name);
    }
    return true;
}

static bool is_units_row(const Reading *reading, size_t row)
{
    size_t strays = 0;
    for (size_t column = 0; column < reading->draft->column_count; column++) {
        if (reading->draft->columns[column].kind == COLUMN_TEXT)
            continue;
        if (!isnan(table_row(reading->draft, row)[column]))
            return false;
        strays += word_at(reading, row, column) != NULL;
    }
    return row == 0 && reading->layout.has_names && strays + lacks_target(reading, row) > 1;
}

static bool refuse_stray(Reading *reading, size_t column)
{
    Error *error = reading->error;
    Stray stray = reading->columns[column].stray;
    if (!stray.ambiguous && is_units_row(reading, stray.row))
        return refuse_row(reading, stray.row, "units or a second header", stray.word);
    const char *name = reading_quote(reading, reading->draft->columns[column].name);
    const char *word = reading_quote(reading, stray.word);
    Excerpt cell = label_excerpt(span_of(stray.word));
    if (stray.ambiguous) {
        error_set(error,
                  "'%s' may have a decimal mark or a thousands separator; say which mark "
                  "is decimal with `decimal comma` or `decimal point`",
                  cell.text);
    } else {
        error_set(error, "'%s' is not a%s number; correct it, or add `na %s` to read it as missing",
                  cell.text, numeral_is_infinite(span_of(stray.word)) ? " finite" : "", word);
        if (stray.row == 0 && !reading->layout.has_names)
            error_hint(error, "if that line holds the column names, add `header yes`");
        else if (!reading->model)
            error_hint(error,
                       "%zu cell%s of this column %s not a number; `categorical %s` reads it "
                       "as text, and `ignore %s` leaves it out",
                       stray.cells, text_plural(stray.cells), stray.cells == 1 ? "is" : "are", name,
                       name);
    }
    error_prefix(error, "%s, column %s: ", reading_row_place(reading, stray.row).text, name);
    return false;
}

static bool check_strays(Reading *reading)
{
    size_t first = NO_COLUMN;
    Strings spared = {0};
    for (size_t column = 0; column < reading->draft->column_count; column++) {
        const ColumnState *state = &reading->columns[column];
        if (state->stray.word && !state->used)
            reading_list_column(reading, &spared, column);
        else if (state->stray.word &&
                 (first == NO_COLUMN || state->stray.row < reading->columns[first].stray.row))
            first = column;
    }
    if (spared.count)
        reading_note(reading, "words among the numbers of %s, not in use, are read as missing",
                     reading_summary(reading, spared));
    return first == NO_COLUMN || refuse_stray(reading, first);
}

bool review_table(Reading *reading)
{
    size_t rows = reading->draft->rows;
    if (reading->layout.separator) {
        if (!check_repeated_header(reading) || (rows > 1 && !check_totals(reading, 0)))
            return false;
        for (size_t row = rows > ROWS_AT_THE_END ? rows - ROWS_AT_THE_END : 1; row < rows; row++)
            if (!check_totals(reading, row))
                return false;
    }
    return check_strays(reading);
}
