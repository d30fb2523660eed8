// Each separator is tried on the first records. The right one gives rows of equal length, whose
// fields are numbers, or words with no other separator inside.
#include "dialect.h"

#include "data/table/label.h"

#include <sys/param.h>

// How many rows have the usual count of fields.
static size_t usual_rows(const Preview *preview)
{
    size_t rows = 0;
    for (size_t i = 0; i < preview->count; i++) {
        const TextRecord *record = &preview->rows[i].record;
        rows += record->count == preview->usual && !record->unclosed;
    }
    return rows;
}

// Another separator inside a word counts against this one. A comma counts less: sentences have
// them.
static double separator_penalty(TextField field, char separator)
{
    Span text = field.text;
    if (field.quoting != UNQUOTED)
        return 0;
    if (span_has(text, ';') || span_has(text, '\t') || span_has(text, '|') || span_has(text, '"'))
        return 1;
    if (!span_has(text, ','))
        return 0;
    return separator == ' ' ? 1 : 0.25;
}

// Higher is better; 0 if the separator is not possible.
static double separator_score(const Preview *preview)
{
    size_t half = preview->count / 2, fields = 0, numbers = 0, single = 0;
    double unclean = 0;
    for (size_t i = half; i < preview->count; i++)
        single += preview->rows[i].record.count == 1;
    if (preview->usual == 1 || 2 * single > preview->count - half + (preview->separator != ' '))
        return 0;
    for (size_t i = 0; i < preview->count; i++) {
        const PreviewRow *row = &preview->rows[i];
        fields += row->numbers + row->words;
        numbers += row->numbers;
        for (size_t column = 0; column < row->record.count; column++)
            if (row->types[column] == CELL_WORD)
                unclean += separator_penalty(row->fields[column], preview->separator);
    }
    double even = (double)usual_rows(preview) / (double)preview->count;
    double tidy = (0.5 * (double)numbers - unclean) / (double)MAX(fields, 1);
    // Blanks occur inside fields all the time, so they must do clearly better.
    return 2 + even + tidy - (preview->separator == ' ' ? 0.12 : 0);
}

// Tabs doubled here and there to line the columns up.
static bool tabs_are_padding(const Preview *tabs, const Preview *blanks)
{
    if (tabs->separator != '\t' || blanks->separator != ' ' || blanks->usual != tabs->usual)
        return false;
    return usual_rows(blanks) == blanks->count && usual_rows(tabs) < tabs->count;
}

static bool occurs_in(const Preview *preview, char separator)
{
    for (size_t i = 0; i < preview->count; i++) {
        Span line = preview->rows[i].record.text;
        if (span_has(line, separator) || (separator == ' ' && span_has(line, '\t')))
            return true;
    }
    return false;
}

// A file of queries may have a single column, whose name may hold blanks or commas.
static bool names_one_column(const Table *training, const Preview *preview)
{
    if (!training || !preview->count)
        return false;
    Span first_line = span_trim(preview->rows[0].record.text);
    for (size_t column = 0; column < training->column_count; column++)
        if (span_is(first_line, training->columns[column].name))
            return true;
    return false;
}

static bool guess_separator(Reader *reader, Span text, Preview *best)
{
    Preview commas;
    if (!preview_read(reader, text, ',', &commas))
        return false;
    if (names_one_column(reader->training, &commas))
        return preview_read(reader, text, '\t', best);
    *best = commas;
    double best_score = 0;
    for (const char *separator = "\t;|, "; *separator; separator++) {
        if (!occurs_in(&commas, *separator))
            continue;
        Preview other = commas;
        if (*separator != ',' && !preview_read(reader, text, *separator, &other))
            return false;
        double score = separator_score(&other);
        if (score > best_score || tabs_are_padding(best, &other)) {
            *best = other;
            best_score = score;
        }
    }
    return true;
}

// Excel reads, and some programs write, a first line such as "sep=;".
static char take_separator_line(Span *text)
{
    Span rest = *text, line = record_take_line(&rest);
    span_take(&line, "\"");
    if (!span_take(&line, "sep=") || !span_length(line))
        return 0;
    if ((signed char)*line.start < 0 || *line.start == '"') // not ASCII, or the closing quote
        return 0;
    *text = rest;
    return *line.start;
}

static const char *separator_name(char separator)
{
    switch (separator) {
    case ';':
        return "semicolons";
    case '\t':
        return "tabs";
    case '|':
        return "|";
    default:
        return "spaces";
    }
}

static void choose_decimal(Reader *reader, const Preview *preview)
{
    RowLayout *layout = &reader->layout;
    if (reader->options.decimal) {
        layout->decimal = reader->options.decimal;
        layout->decimal_is_sure = true;
        return;
    }
    bool commas = preview->comma_numbers > 0, points = preview->point_numbers > 0;
    if (!commas && !points) { // the mark stays a point, or that of the training file
        if (!layout->decimal_is_sure && preview->separator == ';' && preview->either.start)
            reader_note(reader,
                        "the point in '%s' is read as a decimal point; `decimal comma` makes it a "
                        "thousands separator",
                        label_excerpt(preview->either).text);
        return;
    }
    layout->decimal_is_sure = commas != points;
    layout->decimal = preview->comma_numbers > preview->point_numbers ? ',' : '.';
    if (layout->decimal == ',')
        reader_note(reader, "numbers have a decimal comma; `decimal point` says otherwise");
}

bool infer_dialect(Reader *reader, Preview *preview)
{
    Span text = reader->input.bytes;
    char given = take_separator_line(&text);
    if (reader->layout.separator)
        given = reader->layout.separator;
    else if (reader->options.separator)
        given = reader->options.separator;
    bool ok =
        given ? preview_read(reader, text, given, preview) : guess_separator(reader, text, preview);
    if (!ok)
        return false;
    if (!preview->count)
        return FAIL(reader->error, "the file is empty: it has no rows");
    if (!given && preview->separator != ',' && preview->usual > 1)
        reader_note(reader, "the fields are separated by %s; `sep S` names another separator",
                    separator_name(preview->separator));
    reader->layout.separator = preview->separator;
    choose_decimal(reader, preview);
    return true;
}
