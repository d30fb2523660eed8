// LIBSVM: each line is a label, then index:value pairs for the features that are not 0.
#include "data/infer/numeral.h"
#include "data/reader/reader.h"
#include "data/table/label.h"

#include <sys/param.h>

// The next word before any comment, or an empty one.
static Span take_word(Span *line)
{
    *line = span_trim(*line);
    Span word = {line->start, line->start};
    while (word.end < line->end && !is_blank(*word.end) && *word.end != '#')
        word.end++;
    line->start = word.end;
    return word;
}

// Skips the query ids of ranking data.
static Span take_pair(Span *line)
{
    Span word = take_word(line);
    return span_begins(word, "qid:") ? take_word(line) : word;
}

static bool cut_pair(Span pair, size_t *index, Span *value)
{
    const char *at = pair.start;
    for (*index = 0; at < pair.end && is_digit(*at); at++)
        *index = MIN(*index * 10 + (size_t)(*at - '0'), MOST_COLUMNS + 1);
    if (at == pair.start || pair.end - at < 2 || *at != ':')
        return false;
    *value = (Span){at + 1, pair.end};
    return true;
}

static bool is_number(Span text)
{
    double number;
    return number_scan(text.start, text.end, '.', &number) == text.end;
}

// An infinity is refused later, with its place.
static bool is_value(Span text)
{
    return is_number(text) || label_is_missing(text) || numeral_is_infinite(text);
}

// The first line with more than a label must be nothing but such pairs.
static bool libsvm_recognise(Span text, const LoadOptions *options)
{
    if (options->separator)
        return false;
    text.end = text.start + MIN(span_length(text), LONGEST_LINE);
    while (span_length(text)) {
        Span line = record_take_line(&text), label = take_word(&line), pair, value;
        size_t index, pairs = 0;
        if (!span_length(label))
            continue;
        for (; span_length(pair = take_pair(&line)); pairs++)
            if (!cut_pair(pair, &index, &value) || !is_value(value))
                return false;
        if (!pairs && is_number(label))
            continue;
        // Delimited text with a time in it, such as "1,2024/01/05 10:30", looks much the same.
        if (span_has(label, ';') || span_has(label, '/'))
            return false;
        return span_has(label, ',') ? pairs > 1 : pairs > 0;
    }
    return false;
}

static bool split_row(const Reader *reader, Span text, TextField *fields, Error *error)
{
    size_t features = reader->table->column_count - 1, next = 0;
    Span line = record_take_line(&text), label = take_word(&line), value;
    if (span_has(label, ':') || span_has(label, ','))
        return FAIL(error, "a row must begin with one label, not '%s'", label_excerpt(label).text);
    fields[features] = (TextField){label, UNQUOTED};
    for (size_t column = 0; column < features; column++)
        fields[column] = reader->columns[column].zero;
    for (Span pair; span_length(pair = take_pair(&line));) {
        size_t index;
        if (!cut_pair(pair, &index, &value))
            return FAIL(error, "'%s' is not a pair such as 3:0.5", label_excerpt(pair).text);
        if (index < next)
            return FAIL(error, "the indices must rise, but '%s' comes after index %zu",
                        label_excerpt(pair).text, next - 1);
        if (index - reader->layout.first_index >= features)
            return FAIL(error, "the file changed while it was being read");
        next = index + 1;
        fields[index - reader->layout.first_index].text = value;
    }
    return true;
}

static bool find_index_range(Reader *reader, size_t *lowest, size_t *highest)
{
    for (Span text = reader->input.bytes; span_length(text) && *highest <= MOST_COLUMNS;) {
        Span line = record_take_line(&text), pair, value;
        take_word(&line);
        for (size_t index;
             span_length(pair = take_pair(&line)) && cut_pair(pair, &index, &value);) {
            *lowest = MIN(*lowest, index);
            *highest = MAX(*highest, index);
        }
        if (!reader_check_cancel(reader))
            return false;
    }
    return true;
}

// A test file gets all the training features, which count from 0 if the first is c0.
static bool follow_training(Reader *reader, size_t *lowest, size_t *highest)
{
    const Table *training = reader->training;
    size_t first = strcmp(training->columns[0].name, "c0") == 0 ? 0 : 1;
    size_t last = training->column_count - 2 + first;
    if (*lowest != first && *highest + first == last + *lowest) {
        error_set(reader->error,
                  "its indices run from %zu to %zu, but those of the data from %zu to %zu", *lowest,
                  *highest, first, last);
        error_hint(reader->error, "write both files with the same first index, 0 or 1");
        return false;
    }
    if (*lowest < first || *highest > last)
        reader_note(reader,
                    "index %zu and any others outside %zu to %zu are left out, since no training "
                    "row has them",
                    *highest > last ? *highest : *lowest, first, last);
    *lowest = MIN(*lowest, first);
    *highest = MAX(*highest, last);
    return true;
}

static bool libsvm_read(Reader *reader)
{
    size_t lowest = 1, highest = 0;
    if (!find_index_range(reader, &lowest, &highest))
        return false;
    if (reader->training && !follow_training(reader, &lowest, &highest))
        return false;
    size_t features = highest + 1 - lowest;
    if (!reader_begin_columns(reader, features + 1))
        return false;
    // Each feature is called after its index.
    Column *columns = reader->table->columns;
    for (size_t column = features; column-- > 0;) {
        reader->columns[column].expected = EXPECT_NUMBERS;
        reader->columns[column].unnamed = false;
        if (lowest == 0)
            columns[column].name = column ? columns[column - 1].name : "c0";
    }
    columns[features].name = "label";
    reader->layout = (RowLayout){.body = reader->input.bytes,
                                 .decimal = '.',
                                 .decimal_is_sure = true,
                                 .has_names = true,
                                 .declares_target = true,
                                 .first_index = lowest};
    return true;
}

const FileFormat format_libsvm = {
    .name = "LIBSVM",
    .recognise = libsvm_recognise,
    .read = libsvm_read,
    .split_row = split_row,
    .comment = '#',
};
