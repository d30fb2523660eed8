// Finds ids by their values alone: long whole numbers that hardly ever repeat. Prices and
// populations can be that too, so they are told apart by their place, their name and their digits.
#include "data/table/column_name.h"
#include "infer.h"
#include "knnlab/base/sort.h"

#include <math.h>
#include <sys/param.h>

enum { SAMPLE = 500, FEWEST_ROWS = 8, MOST_DIGITS = 24 };
enum { DIGITS_IF_FIRST = 6, DIGITS_IF_INSIDE = 7, DIGITS_IF_LAST = 9 };

static size_t fewest_digits(const Table *table, size_t column)
{
    if (column == 0)
        return DIGITS_IF_FIRST;
    return column + 1 < table->column_count ? DIGITS_IF_INSIDE : DIGITS_IF_LAST;
}

// Values from all over the column, sorted; none unless all are whole and positive. It gives up
// early on short numbers, since a table may have thousands of such columns.
static size_t sample_whole_numbers(const Table *table, size_t column, double *values)
{
    size_t count = 0, short_ones = 0, most_short = MIN(table->rows, SAMPLE) / (column ? 20 : 5);
    double least_long = pow(10, (double)fewest_digits(table, column) - 1);
    for (size_t row = 0; row < table->rows; row += howmany(table->rows, SAMPLE)) {
        double value = table_row(table, row)[column];
        if (isnan(value))
            continue;
        short_ones += value < least_long;
        if (value < 1 || value != floor(value) || short_ones > most_short)
            return 0;
        values[count++] = value;
    }
    sort_numbers(values, count, NULL);
    return count;
}

// Such as 20240229.
static bool is_date(double value)
{
    if (value < 19000101 || value > 21001231)
        return false;
    long month = (long)value / 100 % 100, day = (long)value % 100;
    return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

bool infer_is_long_id(const Reader *reader, size_t column)
{
    const Table *table = reader->table;
    double values[SAMPLE];
    size_t count = table->column_count > 2 ? sample_whole_numbers(table, column, values) : 0;
    if (count < FEWEST_ROWS || column_name_means_amount(span_of(table->columns[column].name)))
        return false;
    size_t of_length[MOST_DIGITS + 1] = {0}, distinct = 0, rounded = 0, dates = 0;
    for (size_t i = 0; i < count; i++) {
        distinct += i == 0 || values[i] != values[i - 1];
        rounded += values[i] < 1e15 && fmod(values[i], 10) == 0;
        dates += is_date(values[i]);
        of_length[MIN((size_t)log10(values[i]) + 1, MOST_DIGITS)]++;
    }
    if (100 * distinct < 85 * count || 2 * rounded > count || dates == count)
        return false;
    size_t long_ones = 0, equally_long = 0;
    for (size_t digits = fewest_digits(table, column); digits <= MOST_DIGITS; digits++) {
        long_ones += of_length[digits];
        equally_long = MAX(equally_long, of_length[digits]);
    }
    if (column > 0)
        return 20 * equally_long >= 19 * count;
    return 5 * long_ones >= 4 * count &&
           (reader->columns[0].unnamed || 3 * equally_long > 2 * count);
}
