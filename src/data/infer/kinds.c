// A column that is not all plain numbers arrives here as text. Its distinct values show whether it
// is numbers in another notation, numbers with a few stray words, or text indeed.
#include "data/formats/reading.h"
#include "numeral.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { FEW_CODES = 10, FEW_WORDS = 3, MANY_WORDS = 20 };

typedef struct {
    double value; // NaN for a word
    size_t rows;
} Level;

// How the column fares with one decimal mark.
typedef struct {
    char point;
    Span unit;
    size_t number_cells, word_cells;
    size_t numbers, words; // distinct ones
    size_t near_numbers;   // words such as inf, or 1,5 among 2.5
    size_t bins;           // words such as 3+ that occur again and again
    bool fractions, grouped, loose_unit;
} Census;

typedef struct {
    Strings grouped, other_point, with_unit;
} Findings;

static bool is_bin(Span word, size_t rows)
{
    return rows > 2 && span_length(word) > 1 &&
           ((is_digit(*word.start) && (word.end[-1] == '+' || span_has(word, '-'))) ||
            *word.start == '<' || *word.start == '>');
}

// The unit of the commonest value that has one, if most of the numbers have one.
static Span usual_unit(const Column *column, const Level *levels, char point)
{
    Span unit = span_of("");
    size_t most = 0, with = 0, without = 0;
    for (size_t i = 0; i < MIN(column->level_count, 1000); i++) {
        Numeral numeral;
        if (!numeral_read(span_of(column->levels[i]), point, &numeral) ||
            (numeral.value == 0 && !span_length(numeral.unit)))
            continue; // zero needs none
        *(span_length(numeral.unit) ? &with : &without) += levels[i].rows;
        if (span_length(numeral.unit) && levels[i].rows > most) {
            most = levels[i].rows;
            unit = numeral.unit;
        }
    }
    return with > without ? unit : span_of("");
}

static Census take_census(const Reading *reading, const Column *column, Level *levels, char point)
{
    Census census = {.point = point, .unit = usual_unit(column, levels, point)};
    for (size_t i = 0; i < column->level_count; i++) {
        if (i % 65536 == 65535 && !progress_advance(reading->report->progress, 0))
            break;
        Span text = span_of(column->levels[i]);
        Numeral numeral;
        if (numeral_read(text, point, &numeral) &&
            (span_equal(numeral.unit, census.unit) ||
             (numeral.value == 0 && !span_length(numeral.unit)))) {
            levels[i].value = numeral.value;
            census.numbers++;
            census.number_cells += levels[i].rows;
            census.fractions |= numeral.value != floor(numeral.value);
            census.grouped |= numeral.grouped;
            census.loose_unit |= numeral.loose_unit;
            continue;
        }
        levels[i].value = NAN;
        census.words++;
        census.word_cells += levels[i].rows;
        census.bins += is_bin(text, levels[i].rows);
        census.near_numbers += numeral_is_infinite(text) ||
                               (numeral_read(text, numeral_other_point(point), &numeral) &&
                                span_equal(numeral.unit, census.unit));
    }
    return census;
}

// Codes such as 2, 4 and "more" are categories. Amounts with a word among them are not.
static bool reads_as_numbers(Census census)
{
    bool amounts = census.fractions || census.numbers > FEW_CODES;
    if (!census.numbers || (census.loose_unit && !amounts))
        return false;
    if (census.near_numbers == census.words)
        return true;
    if (span_length(census.unit) && !amounts)
        return false;
    size_t cells = census.number_cells + census.word_cells;
    if (!amounts)
        return census.bins < census.words &&
               (5 * census.word_cells < cells ||
                (census.word_cells <= 2 && census.number_cells > census.word_cells));
    if (census.words <= FEW_WORDS)
        return census.numbers > census.words || census.number_cells >= census.word_cells;
    if (census.fractions)
        return 4 * census.number_cells >= cells;
    return census.words <= MANY_WORDS ? 2 * census.word_cells < cells
                                      : 10 * census.word_cells < cells;
}

// Most text gives itself away in its first values, and is spared the census.
static bool has_numerals(const Column *column)
{
    Numeral numeral;
    for (size_t i = 0; i < MIN(column->level_count, 1000); i++)
        if (numeral_read(span_of(column->levels[i]), '.', &numeral) ||
            numeral_read(span_of(column->levels[i]), ',', &numeral))
            return true;
    return false;
}

// 1,234 is a number with either mark. Between commas, the mark is a point unless shown otherwise.
static bool is_ambiguous(const Reading *reading, Census census, Census other)
{
    const Layout *layout = &reading->layout;
    return !layout->decimal_is_sure && census.number_cells == other.number_cells &&
           census.grouped != other.grouped &&
           (layout->separator != ',' || layout->from_sheet || layout->decimal == ',');
}

static void convert(Reading *reading, size_t column, const Level *levels, bool ambiguous)
{
    Table *draft = reading->draft;
    Column *own = &draft->columns[column];
    Stray *stray = &reading->columns[column].stray;
    for (size_t row = 0; row < draft->rows; row++) {
        double *cell = draft_cell(draft, row, column);
        if (isnan(*cell))
            continue;
        const char *text = own->levels[(size_t)*cell];
        *cell = ambiguous && strpbrk(text, ".,") ? NAN : levels[(size_t)*cell].value;
        if (isnan(*cell) && !stray->cells++)
            *stray = (Stray){text, row, 1, ambiguous};
    }
    own->has_missing |= stray->cells > 0;
    own->kind = COLUMN_NUMBER;
    draft_clear_levels(draft, column);
}

static void decide(Reading *reading, size_t column, Level *levels, Findings *findings)
{
    Table *draft = reading->draft;
    const Column *own = &draft->columns[column];
    for (size_t row = 0; row < draft->rows; row++)
        if (!isnan(*draft_cell(draft, row, column)))
            levels[(size_t)*draft_cell(draft, row, column)].rows++;

    char point = reading->layout.decimal;
    Census other = {0};
    if (!reading->options.decimal)
        other = take_census(reading, own, levels, numeral_other_point(point));
    Census census = take_census(reading, own, levels, point);
    bool ambiguous = is_ambiguous(reading, census, other);
    if (other.number_cells > census.number_cells)
        census = take_census(reading, own, levels, other.point);
    if (reading->columns[column].expected != EXPECT_NUMBERS && !reads_as_numbers(census)) {
        reading->columns[column].mixed = census.numbers && !span_length(census.unit);
        return;
    }
    if (census.grouped && !ambiguous)
        reading_list_column(reading, &findings->grouped, column);
    if (census.point != point && !reading->layout.from_sheet)
        reading_list_column(reading, &findings->other_point, column);
    if (span_length(census.unit))
        strings_format(&findings->with_unit, &reading->arena, "%.*s in %s",
                       (int)span_length(census.unit), census.unit.start,
                       reading_quote(reading, own->name));
    convert(reading, column, levels, ambiguous);
}

bool kinds_decide(Reading *reading)
{
    Findings findings = {0};
    Table *draft = reading->draft;
    for (size_t column = 0; column < draft->column_count && reading_goes_on(reading); column++) {
        const Column *own = &draft->columns[column];
        Expectation expected = reading->columns[column].expected;
        if (own->kind != COLUMN_TEXT || expected == EXPECT_TEXT ||
            (expected == EXPECT_ANYTHING && !has_numerals(own)))
            continue;
        Arena scratch = {0};
        Level *levels = ARENA_TRY(&scratch, Level, own->level_count, reading->error);
        if (!levels)
            return false;
        decide(reading, column, levels, &findings);
        arena_free(&scratch);
    }
    if (findings.grouped.count)
        reading_note(reading, "read thousands separators in %s; `decimal S` names the decimal mark",
                     reading_summary(reading, findings.grouped));
    if (findings.other_point.count)
        reading_note(reading, "the decimal mark is a %s in %s; `categorical COLS` keeps text",
                     reading->layout.decimal == '.' ? "comma" : "point",
                     reading_summary(reading, findings.other_point));
    if (findings.with_unit.count)
        reading_note(reading, "read numbers without their unit: %s; `categorical COLS` keeps text",
                     reading_summary(reading, findings.with_unit));
    return reading_goes_on(reading);
}
