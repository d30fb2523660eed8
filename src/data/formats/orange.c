// Orange's tables: delimited text whose header is three lines, of names, types and flags; or one
// line, where a flag's and a type's letter stand before each name.
#include "orange.h"

#include "delimited.h"

#include <sys/param.h>

enum { NAMES, TYPES, FLAGS, HEADER_LINES };
enum { FIELDS_TRIED = 64, MOST_TITLES = 6 };

static const char *const number_types[] = {"c", "continuous", "numeric", "n", NULL};
static const char *const class_types[] = {"d", "discrete", "categorical", NULL};
static const char *const text_types[] = {"s", "string", "text", "t", "time", NULL};
static const char *const target_flags[] = {"class", "c", NULL};
static const char *const excluded_flags[] = {"meta", "m", "ignore", "i", "weight", "w", NULL};

static bool has_flag(Span flags, const char *const *wanted)
{
    TextField words[8];
    size_t count = record_read(flags, ' ', words, COUNT_OF(words)).count;
    for (size_t i = 0; i < MIN(count, COUNT_OF(words)); i++)
        if (span_among(words[i].text, wanted))
            return true;
    return false;
}

// Orange writes the same header into .csv files.
static char separator_of(Span names)
{
    if (span_has(names, '\t'))
        return '\t';
    return span_has(names, ';') ? ';' : ',';
}

// What the first fields of a line hold.
typedef struct {
    size_t count, empty;
    size_t types, spelled_types, lists; // "d", "discrete", and values with spaces between
    size_t flags;
    bool says_class;
} LineCounts;

static LineCounts count_fields(Span line, char separator)
{
    TextField fields[FIELDS_TRIED];
    size_t count = record_read(line, separator, fields, FIELDS_TRIED).count;
    LineCounts counts = {.count = MIN(count, FIELDS_TRIED)};
    for (size_t i = 0; i < counts.count; i++) {
        Span text = fields[i].text;
        bool type = span_among(text, number_types) || span_among(text, class_types) ||
                    span_among(text, text_types);
        counts.empty += !span_length(text);
        counts.types += type;
        counts.spelled_types += type && span_length(text) > 1;
        counts.lists += span_has(text, ' ');
        counts.flags +=
            has_flag(text, target_flags) || has_flag(text, excluded_flags) || span_has(text, '=');
        counts.says_class |= span_is(text, "class");
    }
    return counts;
}

// One-letter types could be data, so the line of flags must confirm them.
static bool is_header(const Span *lines)
{
    char separator = separator_of(lines[NAMES]);
    LineCounts types = count_fields(lines[TYPES], separator);
    LineCounts flags = count_fields(lines[FLAGS], separator);
    if (types.count < 2 || flags.flags + flags.empty < flags.count)
        return false;
    bool typed = types.types + types.lists + types.empty == types.count;
    if (flags.says_class)
        return typed || 2 * types.types > types.count;
    if (!typed || !types.types)
        return false;
    return types.spelled_types || (separator == '\t' && flags.empty);
}

// After a blank line of flags, a line that declares the class is the real one.
static void take_late_flags(Span *text, Span *lines)
{
    char separator = separator_of(lines[NAMES]);
    if (record_read(lines[FLAGS], separator, NULL, 0).filled)
        return;
    Span rest = *text, next = record_take_line(&rest);
    LineCounts counts = count_fields(next, separator);
    if (counts.says_class && counts.flags + counts.empty == counts.count) {
        lines[FLAGS] = next;
        *text = rest;
    }
}

// Finds the header among the first lines, and leaves `text` after it.
static bool take_header(Span *text, Span *lines)
{
    Span rest = {text->start, text->start + MIN(span_length(*text), LONGEST_LINE)};
    for (int titles = 0; titles < MOST_TITLES && span_length(rest); titles++) {
        lines[NAMES] = record_take_line(&rest);
        Span after = rest;
        lines[TYPES] = record_take_line(&after);
        lines[FLAGS] = record_take_line(&after);
        if (!span_length(after) || !is_header(lines))
            continue;
        // Below the first line, only a declared class tells a header from rows of data.
        if (titles && !count_fields(lines[FLAGS], separator_of(lines[NAMES])).says_class)
            continue;
        take_late_flags(&after, lines);
        text->start = after.start;
        return true;
    }
    return false;
}

static bool orange_recognise(Span text, const LoadOptions *options)
{
    Span lines[HEADER_LINES];
    return options->header != HEADER_NO && take_header(&text, lines);
}

static void declare(Reader *reader, size_t column, Span type, Span flags, Strings *targets)
{
    ReaderColumn *state = &reader->columns[column];
    state->free_text = span_among(type, text_types);
    if (span_length(type))
        state->expected = span_among(type, number_types) ? EXPECT_NUMBERS : EXPECT_TEXT;
    reader->table->columns[column].declared_amount = state->expected == EXPECT_NUMBERS;
    if (has_flag(flags, target_flags) && !reader->layout.declares_target) {
        reader->table->target = column;
        reader->layout.declares_target = true;
    } else if (has_flag(flags, target_flags) || has_flag(flags, excluded_flags)) {
        reader->table->columns[column].exclusion = EXCLUSION_DECLARED;
        if (has_flag(flags, target_flags))
            reader_list_column(reader, targets, column);
    }
}

static void note_further_targets(Reader *reader, Strings targets)
{
    if (targets.count && !reader->options.target)
        reader_note(reader, "the file declares further targets, which `target COL` can pick: %s",
                    reader_summary(reader, targets));
}

// The name after its prefix, or NULL if it has none.
static const char *cut_prefix(const char *name, Span *flag, Span *type)
{
    *flag = (Span){name, name + (*name && strchr("cmi", *name))};
    *type = (Span){flag->end, flag->end + (*flag->end && strchr("CDST", *flag->end))};
    const char *mark = type->end;
    if (mark == name || *mark != '#')
        return NULL;
    return mark[1] && mark[1] != ' ' ? mark + 1 : NULL;
}

void orange_read_prefixes(Reader *reader)
{
    Column *columns = reader->table->columns;
    size_t width = reader->table->column_count, prefixed = 0;
    Span flag, type;
    for (size_t column = 0; column < width; column++)
        prefixed += cut_prefix(columns[column].name, &flag, &type) != NULL;
    if (2 * prefixed <= width) // a few names such as C#4 may be musical notes
        return;
    Strings targets = {0};
    for (size_t column = 0; column < width; column++) {
        const char *name = cut_prefix(columns[column].name, &flag, &type);
        if (name) {
            columns[column].name = name;
            declare(reader, column, type, flag, &targets);
        }
    }
    note_further_targets(reader, targets);
}

static bool orange_read(Reader *reader)
{
    RowLayout *layout = &reader->layout;
    Span text = reader->input.bytes, lines[HEADER_LINES];
    if (!take_header(&text, lines))
        return FAIL(reader->error, "it has no header of names, types and flags");
    if (lines[NAMES].start > reader->input.bytes.start)
        reader_note(reader, "skipped what is above the names on %s",
                    reader_place(reader, lines[NAMES].start).text);
    layout->separator = separator_of(lines[NAMES]);
    size_t width = MAX(record_read(lines[NAMES], layout->separator, NULL, 0).filled, 1);
    if (!reader_begin_columns(reader, width))
        return false;
    TextField *header[HEADER_LINES];
    for (size_t line = 0; line < HEADER_LINES; line++) {
        header[line] = ARENA_TRY(&reader->arena, TextField, width, reader->error);
        if (!header[line])
            return false;
        for (size_t column = 0; column < width; column++)
            header[line][column].text = span_of("");
        record_read(lines[line], layout->separator, header[line], width);
    }
    if (!reader_name_columns(reader, header[NAMES]))
        return false;
    Strings targets = {0};
    for (size_t column = 0; column < width; column++)
        declare(reader, column, header[TYPES][column].text, header[FLAGS][column].text, &targets);
    note_further_targets(reader, targets);
    layout->body = text;

    layout->spare_separators = true;
    if (reader->options.decimal)
        layout->decimal = reader->options.decimal;
    layout->decimal_is_sure = true;
    return true;
}

const FileFormat format_orange = {
    .name = "Orange",
    .recognise = orange_recognise,
    .read = orange_read,
    .split_row = delimited_split_row,
    .comment = '#',
};
