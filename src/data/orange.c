// Orange's tables: delimited text whose header is three lines, of names, types and flags; or one
// line, where a flag's and a type's letter stand before each name.
#include "label.h"
#include "reading.h"

#include <sys/param.h>

enum { NAMES, TYPES, FLAGS, HEADER_LINES, FIELDS_TRIED = 64 };

static const char *const number_types[] = {"c", "continuous", "numeric", "n", NULL};
static const char *const class_types[] = {"d", "discrete", "categorical", NULL};
static const char *const text_types[] = {"s", "string", "text", "t", "time", NULL};
static const char *const target_flags[] = {"class", "c", NULL};
static const char *const aside_flags[] = {"meta", "m", "ignore", "i", "weight", "w", NULL};

static bool has_flag(Span flags, const char *const *wanted)
{
    Field words[8];
    size_t count = record_read(flags, ' ', words, COUNT_OF(words)).count;
    for (size_t i = 0; i < MIN(count, COUNT_OF(words)); i++)
        if (span_among(words[i].text, wanted))
            return true;
    return false;
}

// Orange writes the same header into .csv files.
static char separator_of(Span names)
{
    return span_has(names, '\t') ? '\t' : ',';
}

// One-letter types could be data, so the flags must bear them out.
bool orange_recognises(Span text)
{
    text.end = text.start + MIN(span_length(text), (size_t)HEADER_LINES * LONGEST_LINE);
    char separator = separator_of(record_take_line(&text));
    Field fields[FIELDS_TRIED];
    size_t count = record_read(record_take_line(&text), separator, fields, FIELDS_TRIED).count;
    size_t known = 0, spelled_out = 0, unflagged = 0;
    for (size_t i = 0; i < MIN(count, FIELDS_TRIED); i++) {
        Span type = fields[i].text;
        if (span_among(type, number_types) || span_among(type, class_types) ||
            span_among(type, text_types)) {
            known++;
            spelled_out += span_length(type) > 1;
        } else if (span_length(type) && !span_has(type, ' ')) {
            return false;
        }
    }
    if (count < 2 || !span_length(text))
        return false;
    count = record_read(record_take_line(&text), separator, fields, FIELDS_TRIED).count;
    bool says_class = false;
    for (size_t i = 0; i < MIN(count, FIELDS_TRIED); i++) {
        Span flags = fields[i].text;
        unflagged += !span_length(flags);
        says_class |= span_is(flags, "class");
        if (span_length(flags) && !has_flag(flags, target_flags) && !has_flag(flags, aside_flags) &&
            !span_has(flags, '='))
            return false;
    }
    return says_class || (known && (spelled_out || unflagged));
}

static void declare(Reading *reading, size_t column, Span type, Span flags, Strings *targets)
{
    ColumnState *state = &reading->columns[column];
    state->open = span_among(type, text_types);
    if (span_length(type))
        state->expected = span_among(type, number_types) ? EXPECT_NUMBERS : EXPECT_TEXT;
    reading->draft->columns[column].declared_amount = state->expected == EXPECT_NUMBERS;
    if (has_flag(flags, target_flags) && !reading->layout.declares_target) {
        reading->draft->target = column;
        reading->layout.declares_target = true;
    } else if (has_flag(flags, target_flags) || has_flag(flags, aside_flags)) {
        reading->draft->columns[column].aside = ASIDE_DECLARED;
        if (has_flag(flags, target_flags))
            reading_list_column(reading, targets, column);
    }
}

static void mention_targets(Reading *reading, Strings targets)
{
    if (targets.count && !reading->options.target)
        reading_note(reading, "the file declares further targets, which `target COL` can pick: %s",
                     reading_summary(reading, targets));
}

// The name after its prefix, or NULL if it has none.
static const char *cut_prefix(const char *name, Span *flag, Span *type)
{
    *flag = (Span){name, name + (*name && strchr("cmi", *name))};
    *type = (Span){flag->end, flag->end + (*flag->end && strchr("CDST", *flag->end))};
    const char *mark = type->end;
    return mark > name && *mark == '#' && mark[1] && mark[1] != ' ' ? mark + 1 : NULL;
}

void orange_read_prefixes(Reading *reading)
{
    Column *columns = reading->draft->columns;
    size_t width = reading->draft->column_count, prefixed = 0;
    Span flag, type;
    for (size_t column = 0; column < width; column++)
        prefixed += cut_prefix(columns[column].name, &flag, &type) != NULL;
    Strings targets = {0};
    // The notes C#4 and D#4 would not be most of a table's columns.
    for (size_t column = 0; 2 * prefixed > width && column < width; column++) {
        const char *name = cut_prefix(columns[column].name, &flag, &type);
        if (name) {
            columns[column].name = name;
            declare(reading, column, type, flag, &targets);
        }
    }
    mention_targets(reading, targets);
}

bool orange_lay_out(Reading *reading)
{
    Layout *layout = &reading->layout;
    Span text = reading->source.bytes, lines[HEADER_LINES];
    for (size_t line = 0; line < HEADER_LINES; line++)
        lines[line] = record_take_line(&text);
    layout->separator = separator_of(lines[NAMES]);
    size_t width = MAX(record_read(lines[NAMES], layout->separator, NULL, 0).filled, 1);
    if (!reading_begin_columns(reading, width))
        return false;
    Field *header[HEADER_LINES];
    for (size_t line = 0; line < HEADER_LINES; line++) {
        if (!(header[line] = ARENA_TRY(&reading->arena, Field, width, reading->error)))
            return false;
        for (size_t column = 0; column < width; column++)
            header[line][column].text = span_of("");
        record_read(lines[line], layout->separator, header[line], width);
    }
    if (!reading_name_columns(reading, header[NAMES]))
        return false;
    Strings targets = {0};
    for (size_t column = 0; column < width; column++)
        declare(reading, column, header[TYPES][column].text, header[FLAGS][column].text, &targets);
    mention_targets(reading, targets);
    layout->body = text;
    layout->split = delimited_split;
    layout->comment = '#';
    layout->spare_separators = true;
    if (reading->options.decimal)
        layout->decimal = reading->options.decimal;
    layout->decimal_is_sure = true;
    return true;
}
