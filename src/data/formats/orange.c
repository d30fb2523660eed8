// Orange's tables: delimited text whose header is three lines, of names, types and flags; or one
// line, where a flag's and a type's letter stand before each name.
#include "orange.h"

#include "delimited.h"

#include <ctype.h>
#include <sys/param.h>

enum { NAMES, TYPES, FLAGS, HEADER_LINES };
enum { FIELDS_TRIED = 64, MOST_TITLES = 6 };

static const char *const number_types[] = {"c", "continuous", "numeric", "n", NULL};
static const char *const class_types[] = {"d", "discrete", "categorical", NULL};
static const char *const text_types[] = {"s", "string", "text", NULL};
static const char *const time_types[] = {"t", "time", NULL};
static const char *const target_flags[] = {"class", "c", NULL};
static const char *const excluded_flags[] = {"meta", "m", "ignore", "i", "weight", "w", NULL};

// Flags and listed values have blanks between them, and a backslash before a blank inside them.
static Span take_item(Span *list)
{
    *list = span_trim(*list);
    Span item = {list->start, list->start};
    while (item.end < list->end && (*item.end != ' ' || item.end[-1] == '\\'))
        item.end++;
    list->start = item.end;
    return item;
}

static bool has_flag(Span flags, const char *const *wanted)
{
    while (span_length(flags))
        if (span_among(take_item(&flags), wanted))
            return true;
    return false;
}

static bool is_listed(Span value, Span list)
{
    while (span_length(list)) {
        Span item = take_item(&list), rest = value;
        for (; span_length(item) && span_length(rest); item.start++, rest.start++) {
            item.start += span_begins(item, "\\ ");
            if (*item.start != *rest.start)
                break;
        }
        if (!span_length(item) && !span_length(rest))
            return true;
    }
    return false;
}

static bool is_missing_mark(Span text)
{
    static const char *const marks[] = {"", "?", ".", "~", "NA", "nan"};
    for (size_t i = 0; i < COUNT_OF(marks) && span_length(text) <= 3; i++)
        if (span_equal(text, span_of(marks[i])))
            return true;
    return false;
}

// Orange writes the same header into .csv files.
static char separator_of(Span names, char given)
{
    if (given)
        return given;
    if (span_has(names, '\t'))
        return '\t';
    return span_has(names, ';') ? ';' : ',';
}

// What the first fields of a line hold.
typedef struct {
    size_t count, empty;
    size_t types, spelled_types, lists; // "d", "discrete", and values with spaces between
    size_t flags, spelled_flags;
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
                    span_among(text, text_types) || span_among(text, time_types);
        counts.empty += !span_length(text);
        counts.types += type;
        counts.spelled_types += type && span_length(text) > 1;
        counts.lists += span_has(text, ' ');
        bool flag = has_flag(text, target_flags) || has_flag(text, excluded_flags);
        counts.flags += flag || span_has(text, '=');
        counts.spelled_flags += flag && span_length(text) > 1;
        counts.says_class |= has_flag(text, (const char *[]){"class", NULL});
    }
    return counts;
}

// Whether the row's values are among those that the line of types lists.
static bool fits_lists(Span types_line, Span row, char separator)
{
    TextField types[FIELDS_TRIED], values[FIELDS_TRIED];
    size_t listed = record_read(types_line, separator, types, FIELDS_TRIED).count;
    size_t given = record_read(row, separator, values, FIELDS_TRIED).count, found = 0;
    for (size_t i = 0; i < MIN(MIN(listed, given), FIELDS_TRIED); i++) {
        if (!span_has(types[i].text, ' ') || is_missing_mark(values[i].text))
            continue;
        if (!is_listed(values[i].text, types[i].text))
            return false;
        found++;
    }
    return found > 0;
}

// One-letter types and lists of values could be data, so the lines below must confirm them.
static bool is_header(const Span *lines, Span rows, char separator)
{
    LineCounts types = count_fields(lines[TYPES], separator);
    LineCounts flags = count_fields(lines[FLAGS], separator);
    if (MAX(types.count, flags.count) < 2 || flags.flags + flags.empty < flags.count)
        return false;
    bool typed = types.types + types.lists + types.empty == types.count;
    if (flags.says_class)
        return typed || 2 * types.types > types.count;
    if (!typed)
        return false;
    if (types.spelled_types || (flags.spelled_flags && flags.empty))
        return true;
    if (types.lists && fits_lists(lines[TYPES], record_take_line(&rows), separator))
        return true;
    if (!types.types || !flags.empty)
        return false;
    return separator == '\t' || (types.types == types.count && flags.flags);
}

// After a blank line of flags, a line that declares the class is the real one.
static void take_late_flags(Span *text, Span *lines, char separator)
{
    if (record_read(lines[FLAGS], separator, NULL, 0).filled)
        return;
    Span rest = *text, next = record_take_line(&rest);
    LineCounts counts = count_fields(next, separator);
    if (counts.says_class && counts.flags + counts.empty == counts.count) {
        lines[FLAGS] = next;
        *text = rest;
    }
}

// Finds the header among the first lines, and leaves `text` after it. `given` is a separator or 0.
static bool take_header(Span *text, Span *lines, char given)
{
    Span rest = {text->start, text->start + MIN(span_length(*text), LONGEST_LINE)};
    for (int titles = 0; titles < MOST_TITLES && span_length(rest); titles++) {
        lines[NAMES] = record_take_line(&rest);
        char separator = separator_of(lines[NAMES], given);
        Span after = rest;
        lines[TYPES] = record_take_line(&after);
        lines[FLAGS] = record_take_line(&after);
        if (!span_length(after) || !is_header(lines, after, separator))
            continue;
        // Below the first line, only a declared class tells a header from rows of data.
        if (titles && !count_fields(lines[FLAGS], separator).says_class)
            continue;
        take_late_flags(&after, lines, separator);
        text->start = after.start;
        return true;
    }
    return false;
}

bool orange_has_header(const Reader *reader)
{
    Span text = reader->input.bytes, lines[HEADER_LINES];
    return reader->options.header != HEADER_NO &&
           take_header(&text, lines, reader->layout.separator);
}

static bool orange_recognise(Span text, const LoadOptions *options)
{
    Span lines[HEADER_LINES];
    return options->header != HEADER_NO && take_header(&text, lines, 0);
}

static bool split_row(const Reader *reader, Span text, TextField *fields, Error *error)
{
    if (!delimited_split_row(reader, text, fields, error))
        return false;
    for (size_t column = 0; column < reader->table->column_count; column++)
        if (is_missing_mark(fields[column].text))
            fields[column] = (TextField){span_of("?"), UNQUOTED};
    return true;
}

const FileFormat format_orange = {
    .name = "Orange",
    .recognise = orange_recognise,
    .read = orange_read,
    .split_row = split_row,
    .comment = '#',
    .short_rows = true,
    .literal_labels = true,
};

// A sheet stays a sheet, whose messages count rows.
static void follow_orange_rules(Reader *reader)
{
    FileFormat *format = ARENA_NEW(&reader->arena, FileFormat, 1);
    *format = format_orange;
    format->has_sheets = reader->format->has_sheets;
    reader->format = format;
}

// As in Orange, a type that it does not know is guessed, and a string is never a feature.
static void declare(Reader *reader, size_t column, Span type, Span flags, Strings *targets)
{
    ReaderColumn *state = &reader->columns[column];
    Column *own = &reader->table->columns[column];
    state->free_text = span_among(type, text_types);
    if (span_has(type, ' '))
        state->declared_levels = type;
    if (span_among(type, number_types))
        state->expected = EXPECT_NUMBERS;
    else if (state->free_text || span_has(type, ' ') || span_among(type, class_types))
        state->expected = EXPECT_TEXT;
    own->declared_amount = state->expected == EXPECT_NUMBERS;
    bool excluded = has_flag(flags, excluded_flags);
    bool is_target = has_flag(flags, target_flags) && !excluded;
    if (is_target && !reader->layout.declares_target) {
        reader->table->target = column;
        reader->layout.declares_target = true;
        return;
    }
    if (is_target || excluded || state->free_text)
        own->exclusion = EXCLUSION_DECLARED;
    if (is_target)
        reader_list_column(reader, targets, column);
}

static void note_further_targets(Reader *reader, Strings targets)
{
    if (targets.count && !reader->options.target)
        reader_note(reader, "the file declares further targets, which `target COL` can pick: %s",
                    reader_summary(reader, targets));
}

// The name after its prefix, or NULL if it has none. The two letters may stand in either order.
static const char *cut_prefix(const char *name, Span *flag, Span *type)
{
    *flag = *type = span_of("");
    const char *at = name;
    for (; *at && *at != '#'; at++) {
        Span *letter = islower((unsigned char)*at) ? flag : type;
        if (!strchr("cmiwCDSTN", *at) || span_length(*letter))
            return NULL;
        *letter = (Span){at, at + 1};
    }
    return at > name && *at && at[1] && at[1] != ' ' ? at + 1 : NULL;
}

void orange_read_prefixes(Reader *reader)
{
    Column *columns = reader->table->columns;
    size_t width = reader->table->column_count, prefixed = 0;
    Span flag, type;
    for (size_t column = 0; column < width; column++)
        prefixed += cut_prefix(columns[column].name, &flag, &type) != NULL;
    bool few = 2 * prefixed <= width;
    Strings targets = {0}, changed = {0};
    for (size_t column = 0; column < width; column++) {
        const char *name = cut_prefix(columns[column].name, &flag, &type);
        // Among plain names, C#4 is a musical note and C#_years is about programming.
        if (!name || (few && isascii(*name) && !isalpha((unsigned char)*name)))
            continue;
        reader_list_column(reader, &changed, column);
        columns[column].name = name;
        declare(reader, column, type, flag, &targets);
    }
    if (!changed.count)
        return;
    follow_orange_rules(reader);
    if (few)
        reader_note(reader, "the letters before # are read as Orange's type and role in %s",
                    reader_summary(reader, changed));
    note_further_targets(reader, targets);
}

bool orange_read(Reader *reader)
{
    RowLayout *layout = &reader->layout;
    Span text = reader->input.bytes, lines[HEADER_LINES];
    if (!take_header(&text, lines, layout->separator))
        return FAIL(reader->error, "it has no header of names, types and flags");
    follow_orange_rules(reader);
    if (lines[NAMES].start > reader->input.bytes.start)
        reader_note(reader, "skipped what is above the names on %s",
                    reader_place(reader, lines[NAMES].start).text);
    layout->separator = separator_of(lines[NAMES], layout->separator);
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
