// A column that is not all plain numbers arrives here as text. Its distinct values show whether it
// is numbers in another notation, numbers with a few words among them, or really text.
#include "infer.h"
#include "numeral.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { FEW_CODES = 10, FEW_WORDS = 3, MANY_WORDS = 20, LEVELS_TRIED = 1000 };

typedef struct {
    double value; // NaN for a word
    size_t rows;
    bool is_missing_code; // given with `na`, so it says nothing about the column
} LevelValue;

// What the column's values are when read with one decimal mark.
typedef struct {
    char point;
    Span unit;
    size_t number_cells, word_cells;
    size_t numbers, words; // distinct ones
    size_t near_numbers;   // words such as inf, or 1,5 among 2.5
    size_t bins;           // words such as 3+ that occur again and again
    size_t bracketed;      // numbers such as (625)
    bool fractions, grouped, loose_unit;
} NumberCounts;

typedef struct {
    Strings grouped, other_point, with_unit;
} KindNotes;

// A range such as 3+, 10-19 or <5, which occurs in several rows.
static bool is_bin(Span word, size_t rows)
{
    if (rows <= 2 || span_length(word) <= 1)
        return false;
    if (is_digit(*word.start))
        return word.end[-1] == '+' || span_has(word, '-');
    return *word.start == '<' || *word.start == '>';
}

// Zero is often written without its unit.
static bool is_plain_zero(Numeral numeral)
{
    return numeral.value == 0 && !span_length(numeral.unit);
}

// The unit of the commonest value that has one, if most of the numbers have one.
static Span usual_unit(const Column *column, const LevelValue *levels, char point)
{
    Span unit = span_of("");
    size_t most = 0, with = 0, without = 0;
    for (size_t i = 0; i < MIN(column->level_count, LEVELS_TRIED); i++) {
        Numeral numeral;
        if (levels[i].is_missing_code ||
            !numeral_read(span_of(column->levels[i]), point, &numeral) || is_plain_zero(numeral))
            continue;
        if (!span_length(numeral.unit)) {
            without += levels[i].rows;
            continue;
        }
        with += levels[i].rows;
        if (levels[i].rows > most) {
            most = levels[i].rows;
            unit = numeral.unit;
        }
    }
    return with > without ? unit : span_of("");
}

static NumberCounts count_numbers(const Reader *reader, const Column *column, LevelValue *levels,
                                  char point)
{
    NumberCounts counts = {.point = point, .unit = usual_unit(column, levels, point)};
    for (size_t i = 0; i < column->level_count; i++) {
        if (i % 65536 == 65535 && !progress_advance(reader->report->progress, 0))
            break;
        Span text = span_of(column->levels[i]);
        Numeral numeral;
        bool is_numeral = numeral_read(text, point, &numeral);
        if (levels[i].is_missing_code) {
            levels[i].value = is_numeral && !span_length(numeral.unit) ? numeral.value : NAN;
            continue;
        }
        if (is_numeral && (span_equal(numeral.unit, counts.unit) || is_plain_zero(numeral))) {
            levels[i].value = numeral.value;
            counts.numbers++;
            counts.number_cells += levels[i].rows;
            counts.fractions |= numeral.value != floor(numeral.value);
            counts.bracketed += numeral.bracketed;
            counts.grouped |= numeral.grouped;
            counts.loose_unit |= numeral.loose_unit;
            continue;
        }
        levels[i].value = NAN;
        counts.words++;
        counts.word_cells += levels[i].rows;
        counts.bins += is_bin(text, levels[i].rows);
        counts.near_numbers += numeral_is_infinite(text) ||
                               (numeral_read(text, numeral_other_point(point), &numeral) &&
                                span_equal(numeral.unit, counts.unit));
    }
    return counts;
}

// Codes such as 2, 4 and "more" are categories. Amounts with a word among them are not.
static bool reads_as_numbers(NumberCounts counts)
{
    bool amounts = counts.fractions || counts.numbers > FEW_CODES;
    if (!counts.numbers || (counts.loose_unit && !amounts))
        return false;
    if (counts.bracketed == counts.numbers && !amounts) // the choices (1), (2) and (3)
        return false;
    if (counts.near_numbers == counts.words)
        return true;
    if (span_length(counts.unit) && !amounts)
        return false;
    size_t cells = counts.number_cells + counts.word_cells;
    if (!amounts) {
        bool rare = 5 * counts.word_cells < cells;
        bool one_or_two = counts.word_cells <= 2 && counts.number_cells > counts.word_cells;
        return counts.bins < counts.words && (rare || one_or_two);
    }
    if (counts.words <= FEW_WORDS)
        return counts.numbers > counts.words || counts.number_cells >= counts.word_cells;
    if (counts.fractions)
        return 4 * counts.number_cells >= cells;
    return counts.words <= MANY_WORDS ? 2 * counts.word_cells < cells
                                      : 10 * counts.word_cells < cells;
}

// A quick test on the first values, so that most text columns need no full count.
static bool has_numerals(const Column *column)
{
    Numeral numeral;
    for (size_t i = 0; i < MIN(column->level_count, LEVELS_TRIED); i++)
        if (numeral_read(span_of(column->levels[i]), '.', &numeral) ||
            numeral_read(span_of(column->levels[i]), ',', &numeral))
            return true;
    return false;
}

// 1,234 is a number with either mark. Between commas, the mark is a point unless shown otherwise.
static bool is_ambiguous(const Reader *reader, NumberCounts counts, NumberCounts other)
{
    const RowLayout *layout = &reader->layout;
    if (layout->decimal_is_sure || counts.number_cells != other.number_cells)
        return false;
    if (counts.grouped == other.grouped)
        return false;
    return layout->separator != ',' || reader->format->has_sheets || layout->decimal == ',';
}

static void convert(Reader *reader, size_t column, const LevelValue *levels, bool ambiguous)
{
    Table *table = reader->table;
    Column *own = &table->columns[column];
    NonNumber *non_number = &reader->columns[column].non_number;
    for (size_t row = 0; row < table->rows; row++) {
        double *cell = builder_cell(table, row, column);
        if (isnan(*cell))
            continue;
        const char *text = own->levels[(size_t)*cell];
        LevelValue level = levels[(size_t)*cell];
        *cell = ambiguous && strpbrk(text, ".,") ? NAN : level.value;
        own->has_missing |= isnan(*cell);
        if (isnan(*cell) && !level.is_missing_code && !non_number->cells++)
            *non_number = (NonNumber){text, row, 1, ambiguous};
    }
    own->kind = COLUMN_NUMBER;
    builder_clear_levels(table, column);
}

static void decide(Reader *reader, size_t column, LevelValue *levels, KindNotes *notes)
{
    Table *table = reader->table;
    const Column *own = &table->columns[column];
    for (size_t row = 0; row < table->rows; row++)
        if (!isnan(*builder_cell(table, row, column)))
            levels[(size_t)*builder_cell(table, row, column)].rows++;
    for (size_t level = 0; level < own->level_count && reader->missing_code_count; level++)
        levels[level].is_missing_code =
            reader_is_missing_code(reader, column, span_of(own->levels[level]));

    char point = reader->layout.decimal;
    NumberCounts other = {0};
    if (!reader->options.decimal)
        other = count_numbers(reader, own, levels, numeral_other_point(point));
    NumberCounts counts = count_numbers(reader, own, levels, point);
    bool ambiguous = is_ambiguous(reader, counts, other);
    if (other.number_cells > counts.number_cells)
        counts = count_numbers(reader, own, levels, other.point);
    if (reader->columns[column].expected != EXPECT_NUMBERS && !reads_as_numbers(counts)) {
        reader->columns[column].mixed = counts.numbers && !span_length(counts.unit);
        return;
    }
    if (counts.grouped && !ambiguous)
        reader_list_column(reader, &notes->grouped, column);
    if (counts.point != point && !reader->format->has_sheets)
        reader_list_column(reader, &notes->other_point, column);
    if (span_length(counts.unit))
        strings_format(&notes->with_unit, &reader->arena, "%.*s in %s",
                       (int)span_length(counts.unit), counts.unit.start,
                       reader_quote(reader, own->name));
    convert(reader, column, levels, ambiguous);
}

bool infer_column_kinds(Reader *reader)
{
    KindNotes notes = {0};
    Table *table = reader->table;
    for (size_t column = 0; column < table->column_count; column++) {
        if (!reader_check_cancel(reader))
            return false;
        const Column *own = &table->columns[column];
        ExpectedKind expected = reader->columns[column].expected;
        if (own->kind != COLUMN_TEXT || expected == EXPECT_TEXT)
            continue;
        if (expected == EXPECT_ANYTHING && !has_numerals(own))
            continue;
        Arena scratch = {0};
        LevelValue *levels = ARENA_TRY(&scratch, LevelValue, own->level_count, reader->error);
        if (!levels)
            return false;
        decide(reader, column, levels, &notes);
        arena_free(&scratch);
    }
    if (notes.grouped.count)
        reader_note(reader, "read thousands separators in %s; `decimal S` names the decimal mark",
                    reader_summary(reader, notes.grouped));
    if (notes.other_point.count)
        reader_note(reader, "the decimal mark is a %s in %s; `categorical COLS` keeps text",
                    reader->layout.decimal == '.' ? "comma" : "point",
                    reader_summary(reader, notes.other_point));
    if (notes.with_unit.count)
        reader_note(reader, "read numbers without their unit: %s; `categorical COLS` keeps text",
                    reader_summary(reader, notes.with_unit));
    return reader_check_cancel(reader);
}
