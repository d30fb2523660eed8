// Tells titles, column names and data apart. Where some columns hold numbers, the data begins at
// the first row that has numbers there, and the names are the fullest row above it. Where all is
// text, the first row holds names if its words do not come again further down.
#include "data/table/words.h"
#include "heading.h"
#include "numeral.h"
#include "sample.h"

#include <math.h>
#include <sys/param.h>

typedef struct {
    const Sample *sample;
    const Table *model;
    size_t width;
    bool *numeric; // per column
    bool any_numeric;
} Evidence;

static void find_numeric_columns(Evidence *evidence)
{
    const Sample *sample = evidence->sample;
    for (size_t column = 0; column < evidence->width; column++) {
        size_t counts[CELL_WORD + 1] = {0};
        for (size_t i = sample->count; i-- > 0;) {
            if (i < sample->count / 2 && counts[CELL_NUMBER] + counts[CELL_WORD])
                break;
            counts[sample_type(&sample->rows[i], column)]++;
        }
        evidence->numeric[column] = counts[CELL_NUMBER] && counts[CELL_NUMBER] >= counts[CELL_WORD];
        evidence->any_numeric |= evidence->numeric[column];
    }
}

static size_t in_numeric_columns(const Evidence *evidence, const SampleRow *row, CellType type)
{
    size_t count = 0;
    for (size_t column = 0; column < MIN(evidence->width, row->record.count); column++)
        count += evidence->numeric[column] && row->types[column] == type;
    return count;
}

static bool is_sparse(const Evidence *evidence, const SampleRow *row)
{
    size_t filled = row->numbers + row->words;
    return filled <= 2 && 2 * filled <= evidence->width;
}

// Its length does not matter: a damaged first row must be refused, not skipped as a title.
static bool looks_like_data(const Evidence *evidence, const SampleRow *row)
{
    size_t numbers = in_numeric_columns(evidence, row, CELL_NUMBER);
    if (!row->words)
        return row->numbers > 0;
    bool whole = row->record.count >= evidence->width;
    return numbers > in_numeric_columns(evidence, row, CELL_WORD) &&
           !(is_sparse(evidence, row) && row->record.filled <= 2 && row->types[0] == CELL_WORD &&
             (!whole || evidence->width > 2));
}

static size_t times_below(const Evidence *evidence, const SampleRow *row, size_t column)
{
    const SampleRow *end = evidence->sample->rows + evidence->sample->count;
    size_t times = 0;
    for (const SampleRow *below = row + 1; below < end; below++)
        times += span_equal(sample_text(below, column), sample_text(row, column)) &&
                 !span_equal(below->record.text, row->record.text);
    return times;
}

// How many of the row's words are also values of their column.
static size_t recurring_words(const Evidence *evidence, const SampleRow *row)
{
    size_t count = 0;
    bool only_y = false;
    for (size_t column = 0; column < evidence->width; column++)
        if (sample_type(row, column) == CELL_WORD && times_below(evidence, row, column)) {
            count++;
            only_y = count == 1 && span_is(row->fields[column].text, "y");
        }
    return only_y ? 0 : count; // a target called y may well hold y and n
}

static bool has_fresh_words(const Evidence *evidence, const SampleRow *row)
{
    return 4 * recurring_words(evidence, row) < row->words;
}

static size_t distinct_cells(const SampleRow *row)
{
    Words words = {0};
    Error ignored; // too small a count only weakens the row's claim
    for (size_t column = 0; column < row->record.count; column++)
        if (span_length(row->fields[column].text))
            words_add(&words, 0, row->fields[column].text, &ignored);
    size_t count = words.count;
    words_free(&words);
    return count;
}

static bool names_the_model(const Evidence *evidence, const SampleRow *row)
{
    enum { ENOUGH = 16 };
    const Table *model = evidence->model;
    size_t known = 0, tried = MIN(row->record.filled, ENOUGH);
    for (size_t column = 0; model && column < tried; column++) {
        size_t other = 0;
        while (other < model->column_count &&
               !span_is(row->fields[column].text, model->columns[other].name))
            other++;
        known += other < model->column_count;
    }
    // Numbers could be data that happens to match, so then every name must be known.
    size_t unnamed = row->types[0] == CELL_MISSING;
    return known && (row->numbers ? known + unnamed >= tried : 2 * known >= tried);
}

// The step by which the row's numbers rise, or 0; `first` is the first of them.
static double even_step(const SampleRow *row, double *first)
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

static bool has_fractions(const SampleRow *row)
{
    for (size_t column = 0; column < row->record.count; column++)
        if (row->types[column] == CELL_NUMBER &&
            (span_has(row->fields[column].text, '.') || span_has(row->fields[column].text, ',')))
            return true;
    return false;
}

static double number_in(const SampleRow *row, size_t column)
{
    Numeral numeral;
    Span text = sample_text(row, column);
    bool read = sample_type(row, column) == CELL_NUMBER &&
                (numeral_read(text, '.', &numeral) || numeral_read(text, ',', &numeral));
    return read ? numeral.value : NAN;
}

// How many of the row's numbers lie outside the range of those below, widened by so many ranges.
static size_t outliers(const Evidence *evidence, const SampleRow *row, double ranges)
{
    const SampleRow *end = evidence->sample->rows + evidence->sample->count;
    size_t count = 0;
    for (size_t column = 0; column < evidence->width; column++) {
        double number = number_in(row, column), least = INFINITY, greatest = -INFINITY;
        for (const SampleRow *below = row + 1; below < end; below++) {
            least = fmin(least, number_in(below, column));
            greatest = fmax(greatest, number_in(below, column));
        }
        double margin = ranges * (greatest - least);
        count += number > greatest + margin || number < least - margin;
    }
    return count;
}

static bool rises(const SampleRow *row)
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
static bool is_numbered_header(const Evidence *evidence, const SampleRow *row)
{
    size_t below = evidence->sample->count - (size_t)(row - evidence->sample->rows) - 1;
    if (!below || recurring_words(evidence, row) || distinct_cells(row) < row->numbers + row->words)
        return false;
    for (size_t column = 0; column < evidence->width; column++) {
        if (sample_type(row, column) != CELL_WORD)
            continue;
        Span word = row->fields[column].text;
        bool over_numbers = evidence->numeric[column];
        TargetName name = heading_target(word);
        if (name >= TARGET_CLASS || span_is(word, "name") || span_is(word, "id") ||
            (over_numbers && (name != TARGET_NOT || heading_is_id(word))))
            return true;
    }
    if (below >= 5 && row->numbers >= (row->words ? 2 : 3) && rises(row) &&
        outliers(evidence, row, 1) == row->numbers)
        return true;
    double first = 0, step = even_step(row, &first), unused;
    if (step == 0 || even_step(row + 1, &unused) == step)
        return false;
    bool index_corner = !span_length(sample_text(row, 0));
    if (step == 1 && first == 0 && index_corner)
        return true;
    if (step == 1 && first == 0 && row->numbers >= 3 &&
        (has_fractions(row + 1) || (row->numbers >= 4 && below >= 5)))
        return true;
    return row->numbers >= 3 && below >= 5 &&
           (row->numbers >= 10 || 2 * outliers(evidence, row, 0) > row->numbers);
}

// Over numbers, a word is a name unless it is a slip such as 1.O or a value such as "more".
static size_t names_over_numbers(const Evidence *evidence, const SampleRow *row)
{
    size_t count = 0;
    for (size_t column = 0; column < evidence->width; column++)
        count += evidence->numeric[column] && sample_type(row, column) == CELL_WORD &&
                 !is_digit(*row->fields[column].text.start) && !times_below(evidence, row, column);
    return count;
}

static bool has_worded_names(const Evidence *evidence, const SampleRow *row)
{
    size_t words = in_numeric_columns(evidence, row, CELL_WORD);
    size_t numbers = in_numeric_columns(evidence, row, CELL_NUMBER);
    size_t names = names_over_numbers(evidence, row);
    // Over the index that R and pandas write there is no name, but there is over all else.
    bool index_only =
        !evidence->model && !span_length(sample_text(row, 0)) && row->words + 1 >= evidence->width;
    if (!names)
        return (words || index_only) && !numbers && has_fresh_words(evidence, row);
    return (names > 1 || !numbers) && words >= numbers &&
           distinct_cells(row) > 2 * recurring_words(evidence, row);
}

// "Results, 2020, final" has a number where the data has, but then names follow it.
static bool is_title_above_names(const Evidence *evidence, size_t index)
{
    const SampleRow *row = &evidence->sample->rows[index];
    return index + 2 < evidence->sample->count && row->numbers && row->words > row->numbers &&
           !row[1].numbers && in_numeric_columns(evidence, row, CELL_WORD) &&
           row[1].words >= row->words && has_worded_names(evidence, row + 1);
}

static bool has_header_length(const Evidence *evidence, const SampleRow *row)
{
    return row->record.count + 1 >= evidence->width && row->record.filled <= evidence->width &&
           (row->record.count > 1 || evidence->width == 1 || row->fields[0].quoting != UNQUOTED);
}

// Of rows as full as each other, the first is taken: a second is units, which the review refuses.
static const SampleRow *fullest_row(const Evidence *evidence, size_t end)
{
    const SampleRow *fullest = NULL;
    size_t most = 0;
    for (const SampleRow *row = evidence->sample->rows; row < evidence->sample->rows + end; row++) {
        if (!has_header_length(evidence, row) ||
            is_title_above_names(evidence, (size_t)(row - evidence->sample->rows)))
            continue;
        size_t distinct = distinct_cells(row) + !span_length(sample_text(row, 0));
        if (distinct > most || (distinct == most && row->after_gap)) {
            fullest = row;
            most = distinct;
        }
    }
    return fullest;
}

// Details such as "Source,me" may fill a narrow table's width but for one; a blank line ends them.
static size_t after_details(const Evidence *evidence)
{
    const Sample *sample = evidence->sample;
    size_t i = 0;
    while (i < sample->count && sample->rows[i].record.filled < evidence->width)
        i++;
    return i < sample->count && sample->rows[i].after_gap && !sample->rows[i].numbers ? i : 0;
}

static size_t first_full_row(const Evidence *evidence)
{
    for (size_t i = after_details(evidence); i < evidence->sample->count; i++) {
        const SampleRow *row = &evidence->sample->rows[i];
        bool titled = row->record.filled == 1 || (row->record.filled == 2 && evidence->width > 3);
        if (row->record.count + 1 >= evidence->width && (!titled || evidence->width == 1))
            return i;
    }
    return 0;
}

static Header with_names(const Evidence *evidence, const SampleRow *row, bool doubtful)
{
    return (Header){row, (size_t)(row - evidence->sample->rows) + 1, doubtful};
}

static Header find_in_text(const Evidence *evidence, HeaderChoice choice)
{
    size_t first = first_full_row(evidence);
    const SampleRow *row = &evidence->sample->rows[first];
    bool named = evidence->model ? names_the_model(evidence, row) : has_fresh_words(evidence, row);
    if (choice == HEADER_GUESS ? named : choice == HEADER_YES)
        return with_names(evidence, row, choice == HEADER_GUESS && !evidence->model);
    return (Header){.first_row = first};
}

static Header find_above_numbers(const Evidence *evidence, HeaderChoice choice)
{
    const Sample *sample = evidence->sample;
    size_t data = 0;
    while (data < sample->count && (!looks_like_data(evidence, &sample->rows[data]) ||
                                    is_title_above_names(evidence, data)))
        data++;
    if (data == sample->count)
        data = MIN(first_full_row(evidence) + 1, sample->count - 1);
    const SampleRow *first = &sample->rows[data], *above = fullest_row(evidence, data);
    if (choice != HEADER_NO) {
        bool worded = above && (choice == HEADER_YES || has_worded_names(evidence, above) ||
                                names_the_model(evidence, above));
        if (worded && above->record.filled > 1)
            return with_names(evidence, above,
                              choice == HEADER_GUESS && recurring_words(evidence, above));
        bool may_guess = !evidence->model || first->words;
        if (names_the_model(evidence, first) || (may_guess && is_numbered_header(evidence, first)))
            return with_names(evidence, first, !evidence->model && choice == HEADER_GUESS);
        if (worded && (evidence->width <= 2 || choice == HEADER_YES))
            return with_names(evidence, above, false);
        if (choice == HEADER_YES)
            return with_names(evidence, first, false);
    }
    size_t full = first_full_row(evidence);
    while (evidence->sample->separator == ' ' && full < data && !sample->rows[full].numbers &&
           sample->rows[full].record.count != evidence->width)
        full++; // a title's words are fields too
    return (Header){.first_row = MIN(data, full)};
}

Header header_find(Reading *reading, const Sample *sample, size_t width)
{
    Evidence evidence = {.sample = sample,
                         .model = reading->model,
                         .width = width,
                         .numeric = ARENA_NEW(&reading->arena, bool, width),
                         .any_numeric = false};
    find_numeric_columns(&evidence);
    HeaderChoice choice = reading->options.header;
    return evidence.any_numeric ? find_above_numbers(&evidence, choice)
                                : find_in_text(&evidence, choice);
}
