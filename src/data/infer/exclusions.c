// Finds the columns that identify a row and do not describe it, such as ids and names.
#include "data/table/column_name.h"
#include "data/table/value_counts.h"
#include "infer.h"

#include <math.h>
#include <sys/param.h>

enum { FEWEST_COUNTED = 5, SURELY_COUNTED = 20, SENTENCE_BYTES = 40 };

static size_t count_present(const Table *table, size_t column, size_t enough)
{
    if (!table->columns[column].has_missing)
        return table->rows;
    size_t present = 0;
    for (size_t row = 0; row < table->rows && present < enough; row++)
        present += isnan(table_row(table, row)[column]) ? 0 : 1;
    return present;
}

// 1, 2, 3... In the first column of a longer table, a few rows may have been deleted since.
static bool counts_the_rows(const Table *table, size_t column)
{
    double first = table_row(table, 0)[column], previous = first;
    bool from_start = first == 0 || first == 1;
    bool leads = column == 0 && table->rows >= SURELY_COUNTED;
    if (table->rows < FEWEST_COUNTED || first != floor(first))
        return false;
    if (!from_start && !leads)
        return false;
    double gaps = from_start && leads ? (double)table->rows / 4 : 0;
    for (size_t row = 1; row < table->rows; row++) {
        double value = table_row(table, row)[column];
        gaps -= value - previous - 1;
        if (!(value > previous) || value != floor(value) || gaps < 0)
            return false;
        previous = value;
    }
    return true;
}

// A column of 0 and 1, such as has_id, is not an id.
static bool is_yes_or_no(const Table *table, size_t column)
{
    ValueCounts counts = value_counts(table, column, MOST_COUNTED / 2);
    if (!counts.countable || counts.distinct != 2 || counts.present <= 2)
        return false;
    return counts.least == 0 && counts.greatest == 1;
}

static bool has_id_name(const Table *table, size_t column)
{
    return column_name_is_id(span_of(table->columns[column].name)) && !is_yes_or_no(table, column);
}

static Exclusion number_exclusion(const Reader *reader, size_t column)
{
    const Table *table = reader->table;
    Span name = span_of(table->columns[column].name);
    bool index = column_name_is_index(name) ||
                 (column == 0 && reader->layout.has_names && reader->columns[0].unnamed);
    bool is_short_measure = table->rows < SURELY_COUNTED && column_name_means_measure(name);
    if (!is_short_measure && counts_the_rows(table, column))
        return EXCLUSION_ROW_NUMBERS;
    if (index && value_counts(table, column, FEW_VALUES).countable)
        return EXCLUSION_ROW_NUMBERS;
    if (has_id_name(table, column)) {
        if (span_is(name, "id") || value_counts(table, column, FEW_VALUES).countable)
            return EXCLUSION_ID;
    }
    if (infer_is_long_id(reader, column))
        return EXCLUSION_ID;
    return column_name_may_be_id(name) && values_nearly_unique(table, column) ? EXCLUSION_ID
                                                                              : EXCLUSION_NONE;
}

static bool holds_sentences(const Column *column)
{
    size_t sentences = 0, seen = MIN(column->level_count, 100);
    for (size_t i = 0; i < seen; i++)
        sentences += strlen(column->levels[i]) > SENTENCE_BYTES && strchr(column->levels[i], ' ');
    return 2 * sentences > seen;
}

static Exclusion text_exclusion(const Table *table, size_t column)
{
    const Column *own = &table->columns[column];
    size_t present = count_present(table, column, SIZE_MAX), distinct = own->level_count;
    bool all_differ = distinct == present && present > 2 && 2 * present > table->rows;
    bool most_differ = distinct > FEW_VALUES && 2 * distinct > present;
    if (has_id_name(table, column))
        return EXCLUSION_ID;
    if (column_name_is_row_name(span_of(own->name)) &&
        (2 * distinct > present + 2 || distinct == present))
        return EXCLUSION_NAMES;
    if (all_differ)
        return holds_sentences(own) ? EXCLUSION_FREE_TEXT : EXCLUSION_NAMES;
    return most_differ ? EXCLUSION_FREE_TEXT : EXCLUSION_NONE;
}

void infer_exclusions(Reader *reader)
{
    Table *table = reader->table;
    for (size_t column = 0; column < table->column_count; column++) {
        Column *own = &table->columns[column];
        if (own->exclusion || !progress_advance(reader->report->progress, 0))
            continue;
        if (!count_present(table, column, 1) && !reader->columns[column].non_number.word)
            own->exclusion = EXCLUSION_EMPTY;
        else if (own->kind == COLUMN_NUMBER)
            own->exclusion = number_exclusion(reader, column);
        else if (reader->columns[column].expected != EXPECT_TEXT ||
                 reader->columns[column].free_text)
            own->exclusion = text_exclusion(table, column);
    }
}
