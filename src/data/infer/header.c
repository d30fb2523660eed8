// Tells titles, column names and data apart. Where some columns hold numbers, the data begins at
// the first row that has numbers there, and the names are the fullest row above it. Where all is
// text, the first row holds names if its words do not come again further down.
#include "header.h"

#include "data/table/column_name.h"
#include "knnlab/base/dictionary.h"
#include "numeral.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

typedef struct {
    const Preview *preview;
    const Table *training;
    size_t width;
    bool *numeric; // per column
    bool any_numeric;
} HeaderSearch;

static void find_numeric_columns(HeaderSearch *search)
{
    const Preview *preview = search->preview;
    for (size_t column = 0; column < search->width; column++) {
        size_t counts[CELL_WORD + 1] = {0};
        for (size_t i = preview->count; i-- > 0;) {
            if (i < preview->count / 2 && counts[CELL_NUMBER] + counts[CELL_WORD])
                break;
            counts[preview_type(&preview->rows[i], column)]++;
        }
        search->numeric[column] = counts[CELL_NUMBER] && counts[CELL_NUMBER] >= counts[CELL_WORD];
        search->any_numeric |= search->numeric[column];
    }
}

static size_t in_numeric_columns(const HeaderSearch *search, const PreviewRow *row, CellType type)
{
    size_t count = 0;
    for (size_t column = 0; column < MIN(search->width, row->record.count); column++)
        count += search->numeric[column] && row->types[column] == type;
    return count;
}

// A word and at most one value, such as "Year,2020", above a wider table.
static bool is_caption(const HeaderSearch *search, const PreviewRow *row)
{
    if (row->types[0] != CELL_WORD || row->record.filled > 2)
        return false;
    if (2 * (row->numbers + row->words) > search->width)
        return false;
    return row->record.count < search->width || search->width > 2;
}

// Its length does not matter: a damaged first row must be refused, not skipped as a title.
static bool looks_like_data(const HeaderSearch *search, const PreviewRow *row)
{
    size_t numbers = in_numeric_columns(search, row, CELL_NUMBER);
    if (!row->words)
        return row->numbers > 0;
    if (numbers <= in_numeric_columns(search, row, CELL_WORD))
        return false;
    return !is_caption(search, row);
}

static size_t times_below(const HeaderSearch *search, const PreviewRow *row, size_t column)
{
    const PreviewRow *end = search->preview->rows + search->preview->count;
    size_t times = 0;
    for (const PreviewRow *below = row + 1; below < end; below++)
        times += span_equal(preview_text(below, column), preview_text(row, column)) &&
                 !span_equal(below->record.text, row->record.text);
    return times;
}

// How many of the row's words are also values of their column.
static size_t recurring_words(const HeaderSearch *search, const PreviewRow *row)
{
    size_t count = 0;
    bool only_y = false;
    for (size_t column = 0; column < search->width; column++)
        if (preview_type(row, column) == CELL_WORD && times_below(search, row, column)) {
            count++;
            only_y = count == 1 && span_is(row->fields[column].text, "y");
        }
    return only_y ? 0 : count; // a target called y may well hold y and n
}

static bool has_unique_words(const HeaderSearch *search, const PreviewRow *row)
{
    return 4 * recurring_words(search, row) < row->words;
}

static size_t distinct_cells(const PreviewRow *row)
{
    Dictionary words = {0};
    Error ignored; // without memory the count is too small, and the row less likely a header
    for (size_t column = 0; column < row->record.count; column++)
        if (span_length(row->fields[column].text))
            dictionary_add(&words, 0, row->fields[column].text, &ignored);
    size_t count = words.count;
    dictionary_free(&words);
    return count;
}

static bool has_training_names(const HeaderSearch *search, const PreviewRow *row)
{
    enum { ENOUGH = 16 };
    const Table *training = search->training;
    if (!training)
        return false;
    size_t known = 0, tried = MIN(row->record.filled, ENOUGH);
    for (size_t column = 0; column < tried; column++) {
        size_t other = 0;
        while (other < training->column_count &&
               !span_is(row->fields[column].text, training->columns[other].name))
            other++;
        known += other < training->column_count;
    }
    // Numbers could be data that happens to match, so then every name must be known.
    size_t unnamed = row->types[0] == CELL_MISSING;
    if (!known)
        return false;
    return row->numbers ? known + unnamed >= tried : 2 * known >= tried;
}

// The step by which the row's numbers rise, or 0; `first` is the first of them.
static double even_step(const PreviewRow *row, double *first)
{
    double step = 0;
    for (size_t column = 0, seen = 0; column < row->record.count; column++) {
        Numeral numeral;
        if (row->types[column] != CELL_NUMBER)
            continue;
        if (!numeral_read(row->fields[column].text, '.', &numeral) ||
            span_has(row->fields[column].text, '.'))
            return 0;
        if (seen == 0)
            *first = numeral.value;
        else if (seen == 1)
            step = numeral.value - *first;
        else if (numeral.value != *first + step * (double)seen)
            return 0;
        seen++;
    }
    return fmax(step, 0);
}

static bool has_fractions(const PreviewRow *row)
{
    for (size_t column = 0; column < row->record.count; column++)
        if (row->types[column] == CELL_NUMBER &&
            (span_has(row->fields[column].text, '.') || span_has(row->fields[column].text, ',')))
            return true;
    return false;
}

static double number_in(const PreviewRow *row, size_t column)
{
    Numeral numeral;
    Span text = preview_text(row, column);
    bool read = preview_type(row, column) == CELL_NUMBER &&
                (numeral_read(text, '.', &numeral) || numeral_read(text, ',', &numeral));
    return read ? numeral.value : NAN;
}

// How many of the row's numbers lie outside the range of those below, widened by so many ranges.
static size_t outliers(const HeaderSearch *search, const PreviewRow *row, double ranges)
{
    const PreviewRow *end = search->preview->rows + search->preview->count;
    size_t count = 0;
    for (size_t column = 0; column < search->width; column++) {
        double number = number_in(row, column), least = INFINITY, greatest = -INFINITY;
        for (const PreviewRow *below = row + 1; below < end; below++) {
            least = fmin(least, number_in(below, column));
            greatest = fmax(greatest, number_in(below, column));
        }
        double margin = ranges * (greatest - least);
        count += number > greatest + margin || number < least - margin;
    }
    return count;
}

static bool rises(const PreviewRow *row)
{
    double previous = -INFINITY;
    for (size_t column = 0; column < row->record.count; column++) {
        if (number_in(row, column) <= previous)
            return false;
        previous = fmax(previous, number_in(row, column));
    }
    return true;
}

// A word such as "class" or "id" among the row's numbers.
static bool has_known_name(const HeaderSearch *search, const PreviewRow *row)
{
    for (size_t column = 0; column < search->width; column++) {
        if (preview_type(row, column) != CELL_WORD)
            continue;
        Span word = row->fields[column].text;
        TargetRank rank = column_name_target_rank(word);
        if (rank >= TARGET_CLASS || span_is(word, "name") || span_is(word, "id"))
            return true;
        if (search->numeric[column] && (rank != TARGET_NOT || column_name_is_id(word)))
            return true;
    }
    return false;
}

// The 0, 1, 2... that pandas writes, or other whole numbers in even steps, such as years.
static bool has_counting_names(const HeaderSearch *search, const PreviewRow *row, bool many_below)
{
    double first = 0, unused, step = even_step(row, &first);
    if (step == 0 || even_step(row + 1, &unused) == step)
        return false;
    bool from_zero = step == 1 && first == 0;
    if (from_zero && !span_length(preview_text(row, 0)))
        return true;
    if (row->numbers < 3)
        return false;
    if (from_zero && has_fractions(row + 1))
        return true;
    if (!many_below)
        return false;
    if (row->numbers >= (from_zero ? 4 : 10))
        return true;
    return 2 * outliers(search, row, 0) > row->numbers;
}

// Names may be numbers: years, wavelengths, or the 0, 1, 2 that pandas writes.
static bool is_numbered_header(const HeaderSearch *search, const PreviewRow *row)
{
    size_t below = search->preview->count - (size_t)(row - search->preview->rows) - 1;
    if (!below || recurring_words(search, row) || distinct_cells(row) < row->numbers + row->words)
        return false;
    if (has_known_name(search, row))
        return true;
    bool many_below = below >= 5;
    bool rising = row->numbers >= (row->words ? 2 : 3) && rises(row);
    if (many_below && rising && outliers(search, row, 1) == row->numbers)
        return true;
    return has_counting_names(search, row, many_below);
}

// Over numbers, a word is a name unless it is a typo such as 1.O or a value such as "more".
static size_t names_over_numbers(const HeaderSearch *search, const PreviewRow *row)
{
    size_t count = 0;
    for (size_t column = 0; column < search->width; column++)
        count += search->numeric[column] && preview_type(row, column) == CELL_WORD &&
                 !is_digit(*row->fields[column].text.start) && !times_below(search, row, column);
    return count;
}

static bool has_text_names(const HeaderSearch *search, const PreviewRow *row)
{
    size_t words = in_numeric_columns(search, row, CELL_WORD);
    size_t numbers = in_numeric_columns(search, row, CELL_NUMBER);
    size_t names = names_over_numbers(search, row);
    // R and pandas name every column but the first, which is their index.
    bool index_only =
        !search->training && !span_length(preview_text(row, 0)) && row->words + 1 >= search->width;
    if (!names)
        return (words || index_only) && !numbers && has_unique_words(search, row);
    if (words < numbers || (names == 1 && numbers))
        return false;
    return distinct_cells(row) > 2 * recurring_words(search, row);
}

// "Results, 2020, final" has a number where the data has, but then names follow it.
static bool is_title_above_names(const HeaderSearch *search, size_t index)
{
    const PreviewRow *row = &search->preview->rows[index];
    if (index + 2 >= search->preview->count)
        return false;
    if (!row->numbers || row->words <= row->numbers || !in_numeric_columns(search, row, CELL_WORD))
        return false;
    const PreviewRow *next = row + 1;
    return !next->numbers && next->words >= row->words && has_text_names(search, next);
}

static bool has_header_length(const HeaderSearch *search, const PreviewRow *row)
{
    if (row->record.count + 1 < search->width || row->record.filled > search->width)
        return false;
    return row->record.count > 1 || search->width == 1 || row->fields[0].quoting != UNQUOTED;
}

// On a tie the first row wins: a second one holds units, which validate_rows refuses.
static const PreviewRow *fullest_row(const HeaderSearch *search, size_t end)
{
    const PreviewRow *fullest = NULL;
    size_t most = 0;
    for (const PreviewRow *row = search->preview->rows; row < search->preview->rows + end; row++) {
        if (!has_header_length(search, row) ||
            is_title_above_names(search, (size_t)(row - search->preview->rows)))
            continue;
        size_t distinct = distinct_cells(row) + !span_length(preview_text(row, 0));
        if (distinct > most || (distinct == most && row->after_gap)) {
            fullest = row;
            most = distinct;
        }
    }
    return fullest;
}

// Skips short lines such as "Source,me" above the table, if a blank line follows them.
static size_t after_details(const HeaderSearch *search)
{
    const Preview *preview = search->preview;
    size_t i = 0;
    while (i < preview->count && preview->rows[i].record.filled < search->width)
        i++;
    return i < preview->count && preview->rows[i].after_gap && !preview->rows[i].numbers ? i : 0;
}

static size_t first_full_row(const HeaderSearch *search)
{
    for (size_t i = after_details(search); i < search->preview->count; i++) {
        const PreviewRow *row = &search->preview->rows[i];
        bool titled = row->record.filled == 1 || (row->record.filled == 2 && search->width > 3);
        if (row->record.count + 1 >= search->width && (!titled || search->width == 1))
            return i;
    }
    return 0;
}

static HeaderPlace with_names(const HeaderSearch *search, const PreviewRow *row, bool doubtful)
{
    return (HeaderPlace){row, (size_t)(row - search->preview->rows) + 1, doubtful};
}

static HeaderPlace find_in_text(const HeaderSearch *search, HeaderChoice choice)
{
    size_t first = first_full_row(search);
    const PreviewRow *row = &search->preview->rows[first];
    bool named = search->training ? has_training_names(search, row) : has_unique_words(search, row);
    if (choice == HEADER_YES || (choice == HEADER_GUESS && named))
        return with_names(search, row, choice == HEADER_GUESS && !search->training);
    return (HeaderPlace){.first_row = first};
}

static size_t first_data_row(const HeaderSearch *search)
{
    const Preview *preview = search->preview;
    for (size_t i = 0; i < preview->count; i++)
        if (looks_like_data(search, &preview->rows[i]) && !is_title_above_names(search, i))
            return i;
    return MIN(first_full_row(search) + 1, preview->count - 1);
}

static HeaderPlace without_names(const HeaderSearch *search, size_t data)
{
    const Preview *preview = search->preview;
    size_t full = first_full_row(search);
    if (preview->separator == ' ') { // the words of a title are fields too
        while (full < data && !preview->rows[full].numbers &&
               preview->rows[full].record.count != search->width)
            full++;
    }
    return (HeaderPlace){.first_row = MIN(data, full)};
}

static HeaderPlace find_above_numbers(const HeaderSearch *search, HeaderChoice choice)
{
    size_t data = first_data_row(search);
    if (choice == HEADER_NO)
        return without_names(search, data);
    bool guessing = choice == HEADER_GUESS;
    const PreviewRow *first = &search->preview->rows[data], *above = fullest_row(search, data);
    if (above && guessing && !has_text_names(search, above) && !has_training_names(search, above))
        above = NULL;
    if (above && above->record.filled > 1)
        return with_names(search, above, guessing && recurring_words(search, above));
    bool may_be_numbered = !search->training || first->words;
    if (has_training_names(search, first) || (may_be_numbered && is_numbered_header(search, first)))
        return with_names(search, first, guessing && !search->training);
    if (above && (search->width <= 2 || !guessing))
        return with_names(search, above, false);
    if (!guessing)
        return with_names(search, first, false);
    return without_names(search, data);
}

HeaderPlace header_find(Reader *reader, const Preview *preview, size_t width)
{
    assert(preview->count > 0 && width > 0);
    HeaderSearch search = {.preview = preview,
                           .training = reader->training,
                           .width = width,
                           .numeric = ARENA_NEW(&reader->arena, bool, width),
                           .any_numeric = false};
    find_numeric_columns(&search);
    HeaderChoice choice = reader->options.header;
    return search.any_numeric ? find_above_numbers(&search, choice) : find_in_text(&search, choice);
}
