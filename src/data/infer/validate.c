// Refuses what would otherwise be misread in silence: words among numbers, and rows that are
// units, totals or a second header.
#include "data/table/label.h"
#include "infer.h"
#include "numeral.h"

#include <math.h>

// With fewer than FEWEST_AVERAGED rows, a row labelled "average" may equal the mean by chance.
enum { ROWS_AT_THE_END = 3, FEWEST_AVERAGED = 12 };

static bool refuse_row(Reader *reader, size_t row, const char *what, const char *cell)
{
    error_set(reader->error, "%s looks like %s, not like data: it has '%s'",
              reader_row_place(reader, row).text, what, label_excerpt(span_of(cell)).text);
    error_hint(reader->error, reader->format->has_sheets
                                  ? "delete that row"
                                  : "delete that line, or make it a comment with `# ` in front");
    return false;
}

static const NonNumber *first_word(const Reader *reader, size_t column)
{
    const ReaderColumn *state = &reader->columns[column];
    return state->non_date.word ? &state->non_date : &state->non_number;
}

// The cell's level, or the first word among numbers or dates; else NULL.
static const char *word_at(const Reader *reader, size_t row, size_t column)
{
    const Column *own = &reader->table->columns[column];
    const NonNumber *non_number = first_word(reader, column);
    double cell = table_row(reader->table, row)[column];
    if (own->kind == COLUMN_TEXT)
        return isnan(cell) ? NULL : own->levels[(size_t)cell];
    return non_number->row == row ? non_number->word : NULL;
}

static bool lacks_target(const Reader *reader, size_t row)
{
    size_t target = reader->table->target;
    return reader->columns[target].used && isnan(table_row(reader->table, row)[target]) &&
           !word_at(reader, row, target);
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
    if (nonzero < (labelled ? 2 : 3))
        return false;
    if (fabs(sum - cell) <= slack)
        return true;
    return labelled && present >= FEWEST_AVERAGED && fabs(sum / (double)present - cell) <= slack;
}

static bool check_totals(Reader *reader, size_t row)
{
    const Table *table = reader->table;
    const char *label = NULL;
    bool label_among_numbers = false;
    for (size_t column = 0; column < table->column_count && !label; column++) {
        const char *word = word_at(reader, row, column);
        if (word && is_total_word(word) && is_only_in(table, row, column)) {
            label = word;
            label_among_numbers = table->columns[column].kind == COLUMN_NUMBER;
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
    bool no_target = lacks_target(reader, row);
    bool is_total = sums >= 3 && 2 * sums > numbers;
    if (label)
        is_total |= sums > 0 || label_among_numbers || no_target;
    else if (sums == numbers)
        is_total |= sums >= (no_target ? 1 : 2);
    if (is_total)
        return refuse_row(reader, row, "a row of totals", label ? label : sum.text);
    return true;
}

static bool repeats_names(const Reader *reader, size_t row)
{
    for (size_t column = reader->table->column_count; column-- > 0;) {
        if (reader->columns[column].unnamed)
            continue;
        const char *word = word_at(reader, row, column);
        if (!word || strcmp(word, reader->table->columns[column].name) != 0)
            return false;
    }
    return true;
}

// Whether some cell of the column is its name. That spares most files a pass over their rows.
static bool may_repeat_name(const Reader *reader, size_t column)
{
    const Column *own = &reader->table->columns[column];
    if (reader->columns[column].unnamed)
        return true;
    for (size_t level = 0; level < own->level_count; level++)
        if (strcmp(own->levels[level], own->name) == 0)
            return true;
    return first_word(reader, column)->word != NULL;
}

// Files that were joined end to end have a header in the middle.
static bool check_repeated_header(Reader *reader)
{
    const Table *table = reader->table;
    if (!reader->layout.has_names || table->column_count < 2)
        return true;
    if (!may_repeat_name(reader, table->column_count - 1))
        return true;
    for (size_t row = 0; row < table->rows; row++)
        if (repeats_names(reader, row))
            return refuse_row(reader, row, "a second header",
                              table->columns[table->column_count - 1].name);
    return true;
}

static bool is_units_row(const Reader *reader, size_t row)
{
    size_t non_numbers = 0;
    for (size_t column = 0; column < reader->table->column_count; column++) {
        if (reader->table->columns[column].kind == COLUMN_TEXT)
            continue;
        if (!isnan(table_row(reader->table, row)[column]))
            return false;
        non_numbers += word_at(reader, row, column) != NULL;
    }
    return row == 0 && reader->layout.has_names && non_numbers + lacks_target(reader, row) > 1;
}

static bool refuse_non_number(Reader *reader, size_t column)
{
    Error *error = reader->error;
    NonNumber non_number = reader->columns[column].non_number;
    if (!non_number.ambiguous && is_units_row(reader, non_number.row))
        return refuse_row(reader, non_number.row, "units or a second header", non_number.word);
    const char *name = reader_quote(reader, reader->table->columns[column].name);
    const char *word = reader_quote(reader, non_number.word);
    Excerpt cell = label_excerpt(span_of(non_number.word));
    if (non_number.ambiguous) {
        error_set(error,
                  "'%s' may have a decimal mark or a thousands separator; say which mark "
                  "is decimal with `decimal comma` or `decimal point`",
                  cell.text);
    } else {
        error_set(error, "'%s' is not a%s number; correct it, or add `na %s` to read it as missing",
                  cell.text, numeral_is_infinite(span_of(non_number.word)) ? " finite" : "", word);
        if (non_number.row == 0 && !reader->layout.has_names)
            error_hint(error, "if that line holds the column names, add `header yes`");
        else if (!reader->training)
            error_hint(error,
                       "%zu cell%s of this column %s not a number; `categorical %s` reads it "
                       "as text, and `ignore %s` leaves it out",
                       non_number.cells, text_plural(non_number.cells),
                       non_number.cells == 1 ? "is" : "are", name, name);
    }
    error_prefix(error, "%s, column %s: ", reader_row_place(reader, non_number.row).text, name);
    return false;
}

static bool check_non_numbers(Reader *reader)
{
    size_t first = NO_COLUMN;
    Strings unused = {0};
    for (size_t column = 0; column < reader->table->column_count; column++) {
        const ReaderColumn *state = &reader->columns[column];
        if (!state->non_number.word)
            continue;
        if (!state->used)
            reader_list_column(reader, &unused, column);
        else if (first == NO_COLUMN ||
                 state->non_number.row < reader->columns[first].non_number.row)
            first = column;
    }
    if (unused.count)
        reader_note(reader, "words among the numbers of %s, not in use, are read as missing",
                    reader_summary(reader, unused));
    if (first != NO_COLUMN)
        return refuse_non_number(reader, first);
    return true;
}

// Totals are looked for in the first row and in the last few.
static bool check_all_totals(Reader *reader)
{
    size_t rows = reader->table->rows;
    if (rows > 1 && !check_totals(reader, 0))
        return false;
    for (size_t row = rows > ROWS_AT_THE_END ? rows - ROWS_AT_THE_END : 1; row < rows; row++)
        if (!check_totals(reader, row))
            return false;
    return true;
}

bool validate_rows(Reader *reader)
{
    // Only delimited text comes from spreadsheets, where people add such rows.
    if (reader->layout.separator) {
        if (!check_repeated_header(reader) || !check_all_totals(reader))
            return false;
    }
    return check_non_numbers(reader);
}
