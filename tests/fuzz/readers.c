// Feeds a reader any bytes, and checks that the table or the error keeps every promise made of it.
// The input's last byte picks the options. A form feed cuts the rest into parts: a data file and a
// test file, the images and labels of IDX, or the documents of a workbook.
#include "../unit/support_files.h"
#include "data/reader/format.h"
#include "data/table/label.h"
#include "knnlab/data/load.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "broken promise: %s\n", #condition), abort()))

static void check_text(const char *text)
{
    Span span = span_of(text);
    CHECK(label_first_invalid(span) == span.end);
}

static void check_column(const Table *table, size_t column)
{
    const Column *own = &table->columns[column];
    check_text(own->name);
    CHECK(*own->name);
    for (size_t level = 0; level < own->level_count; level++)
        check_text(own->levels[level]);
    for (size_t row = 0; row < table->rows + table->test_rows; row++) {
        double cell = table_row(table, row)[column];
        CHECK(isnan(cell) ? own->has_missing : isfinite(cell));
        if (own->kind == COLUMN_TEXT && !isnan(cell))
            CHECK(cell >= 0 && cell < (double)own->level_count && cell == floor(cell));
    }
}

static void check_outcome(const Table *table, const LoadReport *report, const Error *error)
{
    for (size_t i = 0; i < report->notes.count; i++)
        check_text(report->notes.items[i]);
    if (!table) {
        CHECK(strlen(error->message) > strlen("data.dat: "));
        check_text(error->message);
        check_text(error->hint);
        return;
    }
    CHECK(table->rows > 0 && table->target < table->column_count);
    CHECK(table->name_column == NO_COLUMN || table->name_column < table->column_count);
    for (size_t column = 0; column < table->column_count; column++)
        check_column(table, column);
}

// Rows are found by one function and cut by another, and the two must agree.
static void check_record_end(Span text)
{
    for (const char *separator = ", \t"; *separator; separator++) {
        TextRecord record = record_read(text, *separator, NULL, 0);
        CHECK(record_end(text, *separator) == (record.unclosed ? NULL : record.text.end));
    }
}

static LoadOptions options_for(uint8_t choice)
{
    static const char *second[] = {"2"}, *range[] = {"1..2"}, *words[] = {"-", "0"};
    static const LoadOptions options[] = {
        {.separator = ' '},
        {.separator = ';', .decimal = ','},
        {.header = HEADER_YES},
        {.header = HEADER_NO},
        {.encoding = "utf-16"},
        {.encoding = "windows-1252"},
        {.sheet = "B"},
        {.missing_words = {words, 2}},
        {.categorical = {range, 1}},
        {.features = {second, 1}},
        {.ignore = {second, 1}},
        {.target = "1"},
    };
    size_t index = (uint8_t)(choice - 'A');
    return index < COUNT_OF(options) ? options[index] : (LoadOptions){0};
}

static Span take_part(Span *input)
{
    const char *cut = memchr(input->start, '\f', span_length(*input));
    Span part = {input->start, cut ? cut : input->end};
    input->start = cut ? cut + 1 : input->end;
    return part;
}

static const char *take_text(Span *input, Arena *arena)
{
    Span part = take_part(input);
    return arena_copy(arena, part.start, span_length(part));
}

static bool is_target(const char *name)
{
    return strstr(program_invocation_short_name, name);
}

extern const FileFormat format_arff, format_idx, format_libsvm, format_orange, format_xlsx,
    format_ts, format_ucr;

static bool is_in(const FileFormat *format, Span bytes)
{
    return format->recognise(bytes, &(LoadOptions){0});
}

// A target leaves alone what belongs to another, and so stays with its own reader.
static bool belongs_here(Span bytes)
{
    if (is_target("arff"))
        return is_in(&format_arff, bytes);
    if (is_target("-ts"))
        return is_in(&format_ts, bytes);
    if (is_target("ucr"))
        return is_in(&format_ucr, bytes);
    if (is_target("libsvm"))
        return is_in(&format_libsvm, bytes);
    if (is_target("orange"))
        return is_in(&format_orange, bytes) || span_has(bytes, '#');
    return !is_target("idx") || is_in(&format_idx, bytes) || span_begins(bytes, "\x1F");
}

static const Table *load_workbook(Span input, const LoadOptions *options, LoadReport *report,
                                  Error *error)
{
    if (is_in(&format_xlsx, input))
        return load_bytes("data.xlsx", input, options, report, error);
    WorkbookParts parts = {.first = take_text(&input, report->arena)};
    parts.strings = take_text(&input, report->arena);
    parts.styles = take_text(&input, report->arena);
    parts.sheets = span_length(input) ? take_text(&input, report->arena) : NULL;
    parts.second = parts.first;
    return load_file(files_write_workbook("data.xlsx", parts).text, options, report, error);
}

static void try_queries(const char *path, const Table *training, LoadReport *report)
{
    bool *needed = ARENA_NEW(report->arena, bool, training->column_count);
    for (size_t column = 0; column < training->column_count; column++)
        needed[column] = column != training->target && !training->columns[column].exclusion;
    Error error;
    const Table *queries = load_queries(path, training, needed, &(LoadOptions){0}, report, &error);
    check_outcome(queries, report, &error);
    table_release(queries);
}

// Form feeds are ordinary bytes in these formats.
static const Table *load_binary(Span input, const LoadOptions *options, LoadReport *report,
                                Error *error)
{
    if (is_target("numpy"))
        return load_bytes("data.npy", input, options, report, error);
    if (is_target("xls"))
        return load_bytes("data.xls", input, options, report, error);
    files_write("a_1.png", input.start, span_length(input));
    return load_file(files_path("").text, options, report, error);
}

// Some formats are known by the names of their files.
static Path path_of(bool second)
{
    if (is_target("idx"))
        return files_path(second ? "labels" : "images");
    if (is_target("ucr"))
        return files_path(second ? "data_TEST" : "data_TRAIN");
    return files_path(second ? "test.csv" : "data.dat");
}

static void try_input(Span input, LoadOptions options, LoadReport *report)
{
    Error error;
    const Table *table;
    if (is_target("xlsx")) {
        table = load_workbook(input, &options, report, &error);
    } else if (is_target("xls") || is_target("numpy") || is_target("picture")) {
        table = load_binary(input, &options, report, &error);
    } else {
        Span data = take_part(&input);
        if (!belongs_here(data))
            return;
        Path second = path_of(true);
        if (span_length(input) || is_target("idx"))
            files_write(strrchr(second.text, '/') + 1, input.start, span_length(input));
        options.test_path = span_length(input) && !is_target("idx") ? second.text : NULL;
        check_record_end(data);
        // A copy of just its size, so that ASan sees any step past the end.
        char *exact = memcpy(malloc(span_length(data)), data.start, span_length(data));
        table = load_bytes(path_of(false).text, (Span){exact, exact + span_length(data)}, &options,
                           report, &error);
        free(exact);
        if (table && options.test_path)
            try_queries(second.text, table, report);
    }
    check_outcome(table, report, &error);
    table_release(table);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return 0;
    Arena arena = {0};
    LoadReport report = {.arena = &arena};
    try_input((Span){(const char *)bytes, (const char *)bytes + size - 1},
              options_for(bytes[size - 1]), &report);
    arena_free(&arena);
    return 0;
}
