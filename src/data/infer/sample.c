// Each separator is tried on the first records. The right one gives rows of equal length, whose
// fields are numbers, or words with no other separator inside.
#include "sample.h"

#include "numeral.h"

#include <sys/param.h>

enum { MOST_SAMPLED = 1000, FEWEST_SAMPLED = 24, ENOUGH_FIELDS = 12000, ENOUGH_BYTES = 1 << 20 };

static CellType type_of(const Reading *reading, Span text, Sample *sample)
{
    if (reading_is_missing(reading, text))
        return CELL_MISSING;
    Numeral numeral;
    bool point = numeral_read(text, '.', &numeral) && !numeral.loose_unit;
    bool comma = numeral_read(text, ',', &numeral) && !numeral.loose_unit;
    if (point && comma && span_has(text, '.'))
        sample->either = text;
    sample->point_numbers += point && !comma;
    sample->comma_numbers += comma && !point;
    return point || comma ? CELL_NUMBER : CELL_WORD;
}

static bool add_row(Reading *reading, Sample *sample, SampleRow row)
{
    size_t count = row.record.count;
    row.fields =
        arena_try(&reading->arena, count, sizeof(Field) + sizeof(CellType), reading->error);
    if (!row.fields)
        return false;
    row.types = (CellType *)(row.fields + count);
    record_read(row.record.text, sample->separator, row.fields, count);
    for (size_t column = 0; column < count; column++) {
        row.types[column] = type_of(reading, row.fields[column].text, sample);
        row.numbers += row.types[column] == CELL_NUMBER;
        row.words += row.types[column] == CELL_WORD;
    }
    ARENA_PUSH(&reading->arena, sample->rows, sample->count, row);
    return true;
}

// Titles stand at the top, so of two counts that are as common the later one is the table's. A
// line with no separator at all says nothing about it.
static size_t usual_count(const Sample *sample)
{
    size_t usual = 1, most = 0;
    for (size_t i = sample->count; i-- > 0 && most <= i;) {
        size_t count = sample->rows[i].record.count, rows = 0;
        for (size_t other = 0; other <= i && count > 1 && count != usual; other++)
            rows += sample->rows[other].record.count == count;
        if (rows > most) {
            most = rows;
            usual = count;
        }
    }
    return usual;
}

static bool cut(Reading *reading, Span text, char separator, Sample *sample)
{
    *sample = (Sample){.separator = separator};
    SampleRow row = {0};
    size_t fields = 0, bytes = 0;
    while (span_length(text) && sample->count < MOST_SAMPLED &&
           (fields < ENOUGH_FIELDS || sample->count < FEWEST_SAMPLED) &&
           (bytes < ENOUGH_BYTES || sample->count < 4)) {
        Span near = {text.start, text.start + MIN(span_length(text), LONGEST_LINE + 1)};
        Span line = {near.start, record_find(near, '\n')};
        bool comment = record_is_comment(line);
        row.record = comment ? (Record){.text = line} : record_read(near, separator, NULL, 0);
        if (span_length(row.record.text) > LONGEST_LINE) {
            error_set(reading->error, "longer than the limit of %d MB", LONGEST_LINE / 1000000);
            return reading_blame(reading, line.start);
        }
        if (row.record.count > MOST_COLUMNS + 1) // left for the caller to refuse, if it matters
            row.record.count = MOST_COLUMNS + 1;
        if (!reading_goes_on(reading) || (row.record.filled && !add_row(reading, sample, row)))
            return false;
        fields += row.record.filled ? row.record.count : 0;
        bytes += row.record.filled ? span_length(row.record.text) : 0;
        text.start = row.record.text.end;
        record_take_line(&text);
        row = (SampleRow){.comment = comment ? line : (Span){0},
                          .after_gap = !comment && !row.record.filled};
    }
    sample->usual = usual_count(sample);
    return true;
}

static size_t usual_rows(const Sample *sample, size_t from)
{
    size_t rows = 0;
    for (size_t i = from; i < sample->count; i++)
        rows += sample->rows[i].record.count == sample->usual && !sample->rows[i].record.unclosed;
    return rows;
}

// How much the word speaks against the separator. Sentences between tabs may well have commas.
static double suspicion(Field field, char separator)
{
    Span text = field.text;
    if (field.quoting != UNQUOTED)
        return 0;
    if (span_has(text, ';') || span_has(text, '\t') || span_has(text, '|') || span_has(text, '"'))
        return 1;
    return !span_has(text, ',') ? 0 : separator == ' ' ? 1 : 0.25;
}

// Above 0 if the separator is possible at all.
static double fitness(const Sample *sample)
{
    size_t half = sample->count / 2, fields = 0, numbers = 0, single = 0;
    double unclean = 0;
    for (size_t i = half; i < sample->count; i++)
        single += sample->rows[i].record.count == 1;
    if (sample->usual == 1 || 2 * single > sample->count - half + (sample->separator != ' '))
        return 0;
    for (size_t i = 0; i < sample->count; i++) {
        const SampleRow *row = &sample->rows[i];
        fields += row->numbers + row->words;
        numbers += row->numbers;
        for (size_t column = 0; column < row->record.count; column++)
            if (row->types[column] == CELL_WORD)
                unclean += suspicion(row->fields[column], sample->separator);
    }
    double even = (double)usual_rows(sample, 0) / (double)sample->count;
    double tidy = (0.5 * (double)numbers - unclean) / (double)MAX(fields, 1);
    // Blanks occur inside fields all the time, so they must do clearly better.
    return 2 + even + tidy - (sample->separator == ' ' ? 0.12 : 0);
}

// Tabs doubled here and there to line the columns up.
static bool tabs_are_padding(const Sample *tabs, const Sample *blanks)
{
    return tabs->separator == '\t' && blanks->separator == ' ' && blanks->usual == tabs->usual &&
           usual_rows(blanks, 0) == blanks->count && usual_rows(tabs, 0) < tabs->count;
}

static bool occurs_in(const Sample *sample, char separator)
{
    for (size_t i = 0; i < sample->count; i++) {
        Span line = sample->rows[i].record.text;
        if (span_has(line, separator) || (separator == ' ' && span_has(line, '\t')))
            return true;
    }
    return false;
}

static bool names_one_column(const Table *model, const Sample *sample)
{
    for (size_t column = 0; model && column < model->column_count; column++)
        if (span_is(span_trim(sample->rows[0].record.text), model->columns[column].name))
            return true;
    return false;
}

bool sample_take(Reading *reading, Span text, char separator, Sample *sample)
{
    Sample commas;
    if (!cut(reading, text, (char)(separator ? separator : ','), &commas))
        return false;
    *sample = commas;
    if (commas.count && !separator && names_one_column(reading->model, &commas))
        return cut(reading, text, '\t', sample);
    double best = 0;
    for (const char *next = "\t;|, "; !separator && *next; next++) {
        Sample other = commas;
        if (!occurs_in(&commas, *next))
            continue;
        if (*next != ',' && !cut(reading, text, *next, &other))
            return false;
        double fit = fitness(&other);
        if (fit > best || tabs_are_padding(sample, &other)) {
            *sample = other;
            best = fit;
        }
    }
    return sample->count || FAIL(reading->error, "the file is empty: it has no rows");
}
