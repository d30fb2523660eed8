// Text with one row per line and a separator between the fields.
#include "data/infer/sample.h"
#include "data/table/label.h"

#include <sys/param.h>

static const char *separator_name(char separator)
{
    return separator == ';' ? "semicolons" : separator == '\t' ? "tabs" : "spaces";
}

bool delimited_split(const Reading *reading, Span text, Field *fields, Error *error)
{
    const Layout *layout = &reading->layout;
    size_t width = reading->draft->column_count;
    Record record = record_read(text, layout->separator, fields, width);
    if (record.count == width ||
        (record.count > width && record.filled <= width && layout->spare_separators))
        return true;
    if (record.count < width && layout->short_rows) {
        for (size_t column = record.count; column < width; column++)
            fields[column] = (Field){span_of(""), UNQUOTED};
        return true;
    }
    error_set(error, "%zu field%s where the table has %zu: '%s'", record.count,
              text_plural(record.count), width, label_excerpt(record.text).text);
    if (layout->from_sheet)
        error_hint(error, "move or delete the cells that lie beside the table");
    else if (record.count < width)
        error_hint(error, "write ? for a missing value, or delete the line if it is not a row");
    else if (layout->separator == '\t')
        error_hint(error, "if tabs only line the columns up, add `sep space`");
    else
        error_hint(error, "put quotes around a value that holds the separator, name another with "
                          "`sep S`, or delete the line if it is not a row");
    return false;
}

// Excel reads, and some programs write, a first line such as "sep=;".
static char take_separator_line(Span *text)
{
    Span rest = *text, line = record_take_line(&rest);
    span_take(&line, "\"");
    if (!span_take(&line, "sep=") || !span_length(line) || (signed char)*line.start < 0 ||
        *line.start == '"')
        return 0;
    *text = rest;
    return *line.start;
}

// Empty fields that end every row are no column.
static size_t table_width(const Sample *sample, const Layout *layout)
{
    size_t width = 1;
    for (size_t i = 0; i < sample->count; i++) {
        const Record *record = &sample->rows[i].record;
        if (record->count == sample->usual || layout->short_rows)
            width = MAX(width, MIN(record->filled, record->count));
    }
    return width;
}

// Were the last field sometimes empty, a spare separator could be a value cut in two.
static bool last_field_is_always_there(const Sample *sample, size_t from, size_t width)
{
    for (size_t i = from; i < sample->count; i++)
        if (sample->rows[i].record.filled < width)
            return false;
    return true;
}

static void choose_decimal(Reading *reading, const Sample *sample)
{
    Layout *layout = &reading->layout;
    bool commas = sample->comma_numbers, points = sample->point_numbers;
    if (!commas && !points && !reading->options.decimal && !layout->decimal_is_sure &&
        sample->separator == ';' && sample->either.start)
        reading_note(reading,
                     "the point in '%s' is read as a decimal point; `decimal comma` makes it a "
                     "thousands separator",
                     label_excerpt(sample->either).text);
    if (!commas && !points && !reading->options.decimal)
        return; // a test file keeps the mark of its training file
    layout->decimal_is_sure = reading->options.decimal || commas != points;
    layout->decimal = '.';
    if (reading->options.decimal) {
        layout->decimal = reading->options.decimal;
    } else if (sample->comma_numbers > sample->point_numbers) {
        layout->decimal = ',';
        reading_note(reading, "numbers have a decimal comma; `decimal point` says otherwise");
    }
}

// R leaves out the name of the column that names the rows.
static bool begins_with_row_names(const Sample *sample, size_t from)
{
    for (size_t i = from; i < sample->count; i++) {
        const SampleRow *row = &sample->rows[i];
        // A few different whole numbers may as well be what an unquoted decimal comma cut off.
        Span text = row->fields[0].text;
        double number;
        if (row->fields[0].quoting == UNQUOTED &&
            number_scan(text.start, text.end, '.', &number) == text.end &&
            (span_has(text, '.') || (sample->count < 20 && number != (double)(i - from + 1))))
            return false;
        for (size_t other = from; other < i; other++)
            if (span_equal(row->fields[0].text, sample->rows[other].fields[0].text))
                return false;
    }
    return true;
}

static bool refuse_header(Reading *reading, const SampleRow *row, size_t width)
{
    error_set(reading->error, "the header has %zu names, but the rows have %zu fields",
              row->record.filled, width);
    error_hint(reading->error, "give each column one name, or delete that line if it is a title");
    return reading_blame(reading, row->record.text.start);
}

static bool name_columns(Reading *reading, const Sample *sample, Header header)
{
    size_t width = reading->draft->column_count, count = header.names->record.count;
    bool shifted = count < width && !reading->layout.short_rows;
    if (shifted && !begins_with_row_names(sample, header.first_row))
        return refuse_header(reading, header.names, width);
    Field *names = ARENA_TRY(&reading->arena, Field, width, reading->error);
    if (!names)
        return false;
    for (size_t column = 0; column < width; column++)
        names[column] = column >= shifted && column - shifted < count
                            ? header.names->fields[column - shifted]
                            : (Field){span_of(""), UNQUOTED};
    if (shifted)
        reading_note(reading,
                     "the header is one name short, so column 1 is taken to name the rows");
    if (header.doubtful)
        reading_note(reading, "%s is taken as the column names; `header no` makes it a row",
                     reading_place(reading, header.names->record.text.start).text);
    return reading_name_columns(reading, names);
}

// NumPy writes the names as a comment above the first row.
static bool name_from_comment(Reading *reading, Span comment)
{
    size_t width = reading->draft->column_count;
    char separator = reading->layout.separator;
    if (!comment.start || !span_take(&comment, "# ") || reading->options.header == HEADER_NO ||
        record_read(comment, separator, NULL, 0).filled != width) {
        if (reading->options.header == HEADER_GUESS && !reading->model)
            reading_note(reading,
                         "no header: the columns are c1 to c%zu; `header yes` reads the "
                         "first row as names",
                         width);
        return true;
    }
    Field *names = ARENA_TRY(&reading->arena, Field, width, reading->error);
    if (!names)
        return false;
    record_read(comment, separator, names, width);
    reading_note(reading, "the column names are from the comment on %s; `header no` ignores it",
                 reading_place(reading, comment.start).text);
    return reading_name_columns(reading, names);
}

static bool skip_titles(Reading *reading, const Sample *sample, Header header)
{
    size_t titles = header.first_row - (header.names != NULL);
    if (!titles)
        return true;
    const SampleRow *last = &sample->rows[titles - 1];
    size_t width = reading->draft->column_count;
    if (!header.names && reading->options.header == HEADER_GUESS && last->words > 1 &&
        2 * last->words > width && sample->separator != ' ')
        return refuse_header(reading, last, width);
    reading_note(reading, "skipped %zu line%s above the table, from '%s'", titles,
                 text_plural(titles), label_excerpt(sample->rows[0].record.text).text);
    return true;
}

// A header with more names than the rows have fields is refused, unless it is a title above
// another.
static const SampleRow *overlong_header(const Sample *sample, Header header, size_t width)
{
    if (header.names || header.first_row + 1 >= sample->count)
        return NULL;
    const SampleRow *row = &sample->rows[header.first_row];
    return row->record.filled > width && !row->numbers && row[1].numbers ? row : NULL;
}

bool delimited_lay_out(Reading *reading)
{
    Layout *layout = &reading->layout;
    Span text = reading->source.bytes;
    char separator = take_separator_line(&text);
    if (layout->separator)
        separator = layout->separator;
    else if (reading->options.separator)
        separator = reading->options.separator;
    Sample sample;
    if (!sample_take(reading, text, separator, &sample))
        return false;
    if (!separator && sample.separator != ',' && sample.usual > 1)
        reading_note(reading, "the fields are separated by %s; `sep S` names another separator",
                     sample.separator == '|' ? "|" : separator_name(sample.separator));
    layout->separator = sample.separator;
    layout->split = delimited_split;
    layout->comment = '#';
    choose_decimal(reading, &sample);

    size_t width = table_width(&sample, layout);
    if (!reading_begin_columns(reading, width))
        return false;
    Header header = header_find(reading, &sample, width);
    const SampleRow *overlong = overlong_header(&sample, header, width);
    if (overlong)
        return refuse_header(reading, overlong, width);
    layout->spare_separators =
        sample.usual > width || last_field_is_always_there(&sample, header.first_row, width);
    const SampleRow *top = header.names ? header.names : &sample.rows[header.first_row];
    layout->body = (Span){header.names ? top->record.text.end : top->record.text.start, text.end};
    return skip_titles(reading, &sample, header) &&
           (header.names ? name_columns(reading, &sample, header)
                         : name_from_comment(reading, top->comment));
}
