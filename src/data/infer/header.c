// Tells titles, column names and data apart. Where some columns hold numbers, the data begins at
// the first row that has numbers there, and the names are the fullest row above it. Where all is
// text, the first row holds names if its words do not come again further down.
#include "header.h"

#include "data/table/column_name.h"
#include "knnlab/base/dictionary.h"
#include "numeral.h"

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

static bool is_sparse(const HeaderSearch *search, const PreviewRow *row)
{
    size_t filled = row->numbers + row->words;
    return filled <= 2 && 2 * filled <= search->width;
}

// Its length does not matter: a damaged first row must be refused, not skipped as a title.
static bool looks_like_data(const HeaderSearch *search, const PreviewRow *row)
{
    size_t numbers = in_numeric_columns(search, row, CELL_NUMBER);
    if (!row->words)
        return row->numbers > 0;
    bool whole = row->record.count >= search->width;
    return numbers > in_numeric_columns(search, row, CELL_WORD) &&
           !(is_sparse(search, row) && row->record.filled <= 2 && row->types[0] == CELL_WORD &&
             (!whole || search->width > 2));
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
    Error ignored; // too small a count only weakens the row's claim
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
    size_t known = 0, tried = MIN(row->record.filled, ENOUGH);
    for (size_t column = 0; training && column < tried; column++) {
        size_t other = 0;
        while (other < training->column_count &&
               !span_is(row->fields[column].text, training->columns[other].name))
            other++;
        known += other < training->column_count;
    }
    // Numbers could be data that happens to match, so then every name must be known.
    size_t unnamed = row->types[0] == CELL_MISSING;
    return known && (row->numbers ? known + unnamed >= tried : 2 * known >= tried);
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

// Names may be numbers: years, wavelengths, or the 0, 1, 2 that pandas writes.
static bool is_numbered_header(const HeaderSearch *search, const PreviewRow *row)
{
    size_t below = search->preview->count - (size_t)(row - search->preview->rows) - 1;
    if (!below || recurring_words(search, row) || distinct_cells(row) < row->numbers + row->words)
        return false;
    for (size_t column = 0; column < search->width; column++) {
        if (preview_type(row, column) != CELL_WORD)
            continue;
        Span word = row->fields[column].text;
        bool over_numbers = search->numeric[column];
        TargetRank name = column_name_target_rank(word);
        if (name >= TARGET_CLASS || span_is(word, "name") || span_is(word, "id") ||
            (over_numbers && (name != TARGET_NOT || column_name_is_id(word))))
            return true;
    }
    if (below >= 5 && row->numbers >= (row->words ? 2 : 3) && rises(row) &&
        outliers(search, row, 1) == row->numbers)
        return true;
    double first = 0, step = even_step(row, &first), unused;
    if (step == 0 || even_step(row + 1, &unused) == step)
        return false;
    bool index_corner = !span_length(preview_text(row, 0));
    if (step == 1 && first == 0 && index_corner)
        return true;
    if (step == 1 && first == 0 && row->numbers >= 3 &&
        (has_fractions(row + 1) || (row->numbers >= 4 && below >= 5)))
        return true;
    return row->numbers >= 3 && below >= 5 &&
           (row->numbers >= 10 || 2 * outliers(search, row, 0) > row->numbers);
}

// Over numbers, a word is a name unless it is a slip such as 1.O or a value such as "more".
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
    // Over the index that R and pandas write there is no name, but there is over all else.
    bool index_only =
        !search->training && !span_length(preview_text(row, 0)) && row->words + 1 >= search->width;
    if (!names)
        return (words || index_only) && !numbers && has_unique_words(search, row);
    return (names > 1 || !numbers) && words >= numbers &&
           distinct_cells(row) > 2 * recurring_words(search, row);
}

// "Results, 2020, final" has a number where the data has, but then names follow it.
static bool is_title_above_names(const HeaderSearch *search, size_t index)
{
    const PreviewRow *row = &search->preview->rows[index];
    return index + 2 < search->preview->count && row->numbers && row->words > row->numbers &&
           !row[1].numbers && in_numeric_columns(search, row, CELL_WORD) &&
           row[1].words >= row->words && has_text_names(search, row + 1);
}

static bool has_header_length(const HeaderSearch *search, const PreviewRow *row)
{
    return row->record.count + 1 >= search->width && row->record.filled <= search->width &&
           (row->record.count > 1 || search->width == 1 || row->fields[0].quoting != UNQUOTED);
}

// Of rows as full as each other, the first is taken: a second is units, which the review refuses.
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

// Details such as "Source,me" may fill a narrow table's width but for one; a blank line ends them.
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
    if (choice == HEADER_GUESS ? named : choice == HEADER_YES)
        return with_names(search, row, choice == HEADER_GUESS && !search->training);
    return (HeaderPlace){.first_row = first};
}

static HeaderPlace find_above_numbers(const HeaderSearch *search, HeaderChoice choice)
{
    const Preview *preview = search->preview;
    size_t data = 0;
    while (data < preview->count &&
           (!looks_like_data(search, &preview->rows[data]) || is_title_above_names(search, data)))
        data++;
    if (data == preview->count)
        data = MIN(first_full_row(search) + 1, preview->count - 1);
    const PreviewRow *first = &preview->rows[data], *above = fullest_row(search, data);
    if (choice != HEADER_NO) {
        bool worded = above && (choice == HEADER_YES || has_text_names(search, above) ||
                                has_training_names(search, above));
        if (worded && above->record.filled > 1)
            return with_names(search, above,
                              choice == HEADER_GUESS && recurring_words(search, above));
        bool may_guess = !search->training || first->words;
        if (has_training_names(search, first) || (may_guess && is_numbered_header(search, first)))
            return with_names(search, first, !search->training && choice == HEADER_GUESS);
        if (worded && (search->width <= 2 || choice == HEADER_YES))
            return with_names(search, above, false);
        if (choice == HEADER_YES)
            return with_names(search, first, false);
    }
    size_t full = first_full_row(search);
    while (search->preview->separator == ' ' && full < data && !preview->rows[full].numbers &&
           preview->rows[full].record.count != search->width)
        full++; // a title's words are fields too
    return (HeaderPlace){.first_row = MIN(data, full)};
}

HeaderPlace header_find(Reader *reader, const Preview *preview, size_t width)
{
    HeaderSearch search = {.preview = preview,
                           .training = reader->training,
                           .width = width,
                           .numeric = ARENA_NEW(&reader->arena, bool, width),
                           .any_numeric = false};
    find_numeric_columns(&search);
    HeaderChoice choice = reader->options.header;
    return search.any_numeric ? find_above_numbers(&search, choice) : find_in_text(&search, choice);
}
