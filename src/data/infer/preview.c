// Each separator is tried on the first records. The right one gives rows of equal length, whose
// fields are numbers, or words with no other separator inside.
#include "preview.h"

#include "numeral.h"

#include <sys/param.h>

enum { MOST_SAMPLED = 1000, FEWEST_SAMPLED = 24, ENOUGH_FIELDS = 12000, ENOUGH_BYTES = 1 << 20 };

static CellType type_of(const Reader *reader, Span text, Preview *preview)
{
    if (reader_is_missing(reader, text))
        return CELL_MISSING;
    Numeral numeral;
    bool point = numeral_read(text, '.', &numeral) && !numeral.loose_unit;
    bool comma = numeral_read(text, ',', &numeral) && !numeral.loose_unit;
    if (point && comma && span_has(text, '.'))
        preview->either = text;
    preview->point_numbers += point && !comma;
    preview->comma_numbers += comma && !point;
    return point || comma ? CELL_NUMBER : CELL_WORD;
}

static bool add_row(Reader *reader, Preview *preview, PreviewRow row)
{
    size_t count = row.record.count;
    row.fields =
        arena_try(&reader->arena, count, sizeof(TextField) + sizeof(CellType), reader->error);
    if (!row.fields)
        return false;
    row.types = (CellType *)(row.fields + count);
    record_read(row.record.text, preview->separator, row.fields, count);
    for (size_t column = 0; column < count; column++) {
        row.types[column] = type_of(reader, row.fields[column].text, preview);
        row.numbers += row.types[column] == CELL_NUMBER;
        row.words += row.types[column] == CELL_WORD;
    }
    ARENA_PUSH(&reader->arena, preview->rows, preview->count, row);
    return true;
}

// Titles stand at the top, so of two counts that are as common the later one is the table's. A
// line with no separator at all says nothing about it.
static size_t usual_count(const Preview *preview)
{
    size_t usual = 1, most = 0;
    for (size_t i = preview->count; i-- > 0 && most <= i;) {
        size_t count = preview->rows[i].record.count, rows = 0;
        for (size_t other = 0; other <= i && count > 1 && count != usual; other++)
            rows += preview->rows[other].record.count == count;
        if (rows > most) {
            most = rows;
            usual = count;
        }
    }
    return usual;
}

static bool cut(Reader *reader, Span text, char separator, Preview *preview)
{
    *preview = (Preview){.separator = separator};
    PreviewRow row = {0};
    size_t fields = 0, bytes = 0;
    while (span_length(text) && preview->count < MOST_SAMPLED &&
           (fields < ENOUGH_FIELDS || preview->count < FEWEST_SAMPLED) &&
           (bytes < ENOUGH_BYTES || preview->count < 4)) {
        Span near = {text.start, text.start + MIN(span_length(text), LONGEST_LINE + 1)};
        Span line = {near.start, record_find(near, '\n')};
        bool comment = record_is_comment(line);
        row.record = comment ? (TextRecord){.text = line} : record_read(near, separator, NULL, 0);
        if (span_length(row.record.text) > LONGEST_LINE) {
            error_set(reader->error, "longer than the limit of %d MB", LONGEST_LINE / 1000000);
            return reader_fail_at(reader, line.start);
        }
        if (row.record.count > MOST_COLUMNS + 1) // left for the caller to refuse, if it matters
            row.record.count = MOST_COLUMNS + 1;
        if (!reader_check_cancel(reader) || (row.record.filled && !add_row(reader, preview, row)))
            return false;
        fields += row.record.filled ? row.record.count : 0;
        bytes += row.record.filled ? span_length(row.record.text) : 0;
        text.start = row.record.text.end;
        record_take_line(&text);
        row = (PreviewRow){.comment = comment ? line : (Span){0},
                           .after_gap = !comment && !row.record.filled};
    }
    preview->usual = usual_count(preview);
    return true;
}

static size_t usual_rows(const Preview *preview, size_t from)
{
    size_t rows = 0;
    for (size_t i = from; i < preview->count; i++)
        rows +=
            preview->rows[i].record.count == preview->usual && !preview->rows[i].record.unclosed;
    return rows;
}

// How much the word speaks against the separator. Sentences between tabs may well have commas.
static double separator_penalty(TextField field, char separator)
{
    Span text = field.text;
    if (field.quoting != UNQUOTED)
        return 0;
    if (span_has(text, ';') || span_has(text, '\t') || span_has(text, '|') || span_has(text, '"'))
        return 1;
    return !span_has(text, ',') ? 0 : separator == ' ' ? 1 : 0.25;
}

// Above 0 if the separator is possible at all.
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
    double even = (double)usual_rows(preview, 0) / (double)preview->count;
    double tidy = (0.5 * (double)numbers - unclean) / (double)MAX(fields, 1);
    // Blanks occur inside fields all the time, so they must do clearly better.
    return 2 + even + tidy - (preview->separator == ' ' ? 0.12 : 0);
}

// Tabs doubled here and there to line the columns up.
static bool tabs_are_padding(const Preview *tabs, const Preview *blanks)
{
    return tabs->separator == '\t' && blanks->separator == ' ' && blanks->usual == tabs->usual &&
           usual_rows(blanks, 0) == blanks->count && usual_rows(tabs, 0) < tabs->count;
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

static bool names_one_column(const Table *training, const Preview *preview)
{
    for (size_t column = 0; training && column < training->column_count; column++)
        if (span_is(span_trim(preview->rows[0].record.text), training->columns[column].name))
            return true;
    return false;
}

bool preview_take(Reader *reader, Span text, char separator, Preview *preview)
{
    Preview commas;
    if (!cut(reader, text, (char)(separator ? separator : ','), &commas))
        return false;
    *preview = commas;
    if (commas.count && !separator && names_one_column(reader->training, &commas))
        return cut(reader, text, '\t', preview);
    double best = 0;
    for (const char *next = "\t;|, "; !separator && *next; next++) {
        Preview other = commas;
        if (!occurs_in(&commas, *next))
            continue;
        if (*next != ',' && !cut(reader, text, *next, &other))
            return false;
        double fit = separator_score(&other);
        if (fit > best || tabs_are_padding(preview, &other)) {
            *preview = other;
            best = fit;
        }
    }
    return preview->count || FAIL(reader->error, "the file is empty: it has no rows");
}
