// The text files of the UCR archive: a class number, then a series, on each line. Its editions
// separate them with tabs, commas or blanks. Only the file's name tells it from any other table.
#include "series.h"

#include <math.h>
#include <sys/param.h>

enum { FEWEST_STEPS = 2 };

// NAME_TRAIN or NAME_TEST. The test file of a plain table is a plain table, whatever its name.
static bool ucr_recognise_name(const Reader *reader)
{
    static const char *const endings[] = {"", ".tsv", ".txt", ".gz", ".tsv.gz", ".txt.gz", NULL};
    const char *mark = strrchr(reader->name, '_');
    if (!mark || (reader->training && !reader->training->is_series))
        return false;
    const char *ending = mark + strcspn(mark, ".");
    Span part = {mark, ending};
    if (!span_equal(part, span_of("_TRAIN")) && !span_equal(part, span_of("_TEST")))
        return false;
    return span_among(span_of(ending), endings) > 0;
}

// False at the end of the line, which must have no padding. Between two commas a field is empty.
static bool take_field(Span *line, Span *field)
{
    if (!span_length(*line))
        return false;
    const char *at = line->start;
    while (at < line->end && !is_blank(*at) && *at != ',')
        at++;
    *field = (Span){line->start, at};
    while (at < line->end && *at == ' ')
        at++;
    at += at < line->end && (*at == ',' || *at == '\t');
    while (at < line->end && *at == ' ')
        at++;
    line->start = at;
    return true;
}

static Span first_row(Span text)
{
    text.end = text.start + MIN(span_length(text), LONGEST_LINE + 1);
    Span line = {text.start, text.start};
    while (span_length(text) && !span_length(line))
        line = span_trim(record_take_line(&text));
    return line;
}

// A whole number, then numbers. A user who names the target or a header means a plain table.
static bool ucr_recognise(Span text, const LoadOptions *options)
{
    if (options->target || options->header == HEADER_YES || options->decimal == ',')
        return false;
    Span line = first_row(text), field;
    size_t count = 0;
    for (; take_field(&line, &field); count++) {
        double number;
        if (count > 0 && span_is(field, "NaN"))
            continue;
        if (number_scan(field.start, field.end, '.', &number) != field.end)
            return false;
        if (count == 0 && number != floor(number))
            return false;
    }
    return count > FEWEST_STEPS;
}

// The archive pads its shorter series with NaN.
static bool split_row(const Reader *reader, Span text, TextField *fields, Error *error)
{
    size_t width = reader->table->column_count, count = 0, steps = 0;
    Span line = span_trim(record_take_line(&text));
    for (Span field; take_field(&line, &field); count++) {
        if (count < width)
            fields[count] = (TextField){field, UNQUOTED};
        if (!span_is(field, "NaN"))
            steps = count;
    }
    if (count != width)
        return series_refuse_length(count - 1, width - 1, error);
    if (steps == width - 1)
        return true;
    series_refuse_length(steps, width - 1, error);
    error_hint(error, "it is padded with NaN; resample the series to one length, or fill the gaps");
    return false;
}

static bool ucr_read(Reader *reader)
{
    Span line = first_row(reader->input.bytes), field;
    size_t count = 0;
    while (take_field(&line, &field))
        count++;
    if (!series_begin_columns(reader, count - 1, SERIES_LABEL_FIRST, reader->input.bytes))
        return false;
    reader->columns[0].expected = EXPECT_NUMBERS;
    reader->table->columns[0].declared_classes = true;
    if (!reader->training)
        reader_note(reader, "by its name, this is a file of the UCR archive, whose label comes "
                            "first; `target COLUMN` after `load` reads it as a plain table");
    return true;
}

const FileFormat format_ucr = {
    .name = "UCR",
    .recognise_name = ucr_recognise_name,
    .recognise = ucr_recognise,
    .read = ucr_read,
    .split_row = split_row,
    .comment = '#',
};
