// Takes a file through the steps from bytes to a table:
//
//   formats  recognise the file, and read its column names and what else it declares
//   reader   finds the rows and fills the cells
//   infer    decides each column's kind and role, and checks that all rows are data
//
// A test or prediction file takes its kinds and roles from the training table instead.
#include "knnlab/data/load.h"

#include "data/formats/formats.h"
#include "data/infer/infer.h"
#include "data/infer/match.h"
#include "data/table/label.h"

#include <assert.h>

static const char *file_name(const char *path)
{
    if (strcmp(path, "-") == 0)
        return "stdin";
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

static Reader reader_start(const char *path, const LoadOptions *options, LoadReport *report,
                           Error *error)
{
    Reader reader = {.path = path,
                     .options = *options,
                     .report = report,
                     .error = error,
                     .input.bytes = span_of(""),
                     .target = {NO_COLUMN, NO_COLUMN},
                     .layout.decimal = '.'};
    *error = (Error){0};
    reader.name = label_repair(file_name(path), &reader.arena);
    return reader;
}

// Frees all but the table, which is returned if all went well.
static Table *reader_end(Reader *reader, bool ok)
{
    Error *error = reader->error;
    if (!ok && !error->cancelled) {
        if (reader->other_sheets.count && !reader->options.sheet)
            error_hint(error, "that was the first sheet; `sheet NAME` reads another: %s",
                       reader_summary(reader, reader->other_sheets));
        bool from_stdin = strcmp(reader->path, "-") == 0;
        error_prefix(
            error, "%s: ", from_stdin ? reader->name : label_repair(reader->path, &reader->arena));
    }
    input_close(&reader->input);
    arena_free(&reader->arena);
    return builder_finish(reader->table, ok);
}

static bool read_header(Reader *reader)
{
    return format_detect(reader) && reader->format->read(reader);
}

static bool expect_categories(Reader *reader)
{
    size_t width = reader->table->column_count;
    bool *marked = ARENA_NEW(&reader->arena, bool, width);
    if (!table_mark_columns(reader->table, reader->options.categorical, marked, reader->error))
        return false;
    for (size_t column = 0; column < width; column++) {
        if (!marked[column])
            continue;
        if (!reader->format->split_row)
            return FAIL(reader->error,
                        "`categorical` does not apply to %s files; for numbers that are classes, "
                        "use `task classification`",
                        reader->format->name);
        reader->columns[column].expected = EXPECT_TEXT;
        reader->columns[column].free_text = false;
    }
    return true;
}

static bool read_text_cells(Reader *reader)
{
    const FileFormat *format = reader->format;
    if (!reader_find_rows(reader) || !reader_read_cells(reader))
        return false;
    if (format->check_cells && !format->check_cells(reader))
        return false;
    return infer_dates(reader) && infer_column_kinds(reader);
}

static bool read_cells(Reader *reader)
{
    if (!reader_find_missing_codes(reader))
        return false;
    if (reader->format->split_row && !read_text_cells(reader))
        return false;
    return reader_erase_column_codes(reader);
}

static bool check_two_columns(Reader *reader)
{
    if (reader->table->column_count >= 2)
        return true;
    Span body = span_trim(reader->layout.body);
    while (span_length(body) && is_line_end(*body.start))
        body.start++;
    body.end = record_find(body, '\n');
    if (span_length(body))
        error_set(reader->error,
                  "it has only one column, as in '%s', and a table needs a feature and a target",
                  label_excerpt(body).text);
    else
        error_set(reader->error,
                  "it has only one column, and a table needs a feature and a target");
    error_hint(reader->error, "if its fields are separated by something unusual, add `sep S`");
    return false;
}

static bool read_data(Reader *reader)
{
    if (!read_header(reader) || !check_two_columns(reader))
        return false;
    if (!expect_categories(reader) || !read_cells(reader))
        return false;
    if (!infer_roles(reader) || !validate_rows(reader))
        return false;
    if (!infer_spellings(reader))
        return false;
    warnings_add(reader);
    return reader_check_cancel(reader);
}

static bool open_file(Reader *reader)
{
    reader->is_folder = folder_is_at(reader->path);
    if (reader->is_folder)
        return true;
    return input_open(&reader->input, reader->path, reader->report->progress, reader->error);
}

static bool read_like_training(Reader *reader)
{
    if (!open_file(reader) || !read_header(reader))
        return false;
    if (!match_columns(reader) || !read_cells(reader))
        return false;
    return reader_erase_feature_codes(reader) && validate_rows(reader);
}

// Closes the data file, and appends the test file if there is one.
static Table *finish_with_test_file(Reader *data, bool ok)
{
    const char *path = data->options.test_path;
    if (!ok || !path)
        return reader_end(data, ok);
    Reader test = reader_start(path, &data->options, data->report, data->error);
    bool *needed = ARENA_NEW(&test.arena, bool, data->table->column_count);
    for (size_t column = 0; column < data->table->column_count; column++)
        needed[column] = data->columns[column].used ||
                         (column >= data->target.first && column <= data->target.last);
    test.target = data->target;
    test.layout.decimal = data->layout.decimal;
    test.layout.decimal_is_sure = data->layout.decimal_is_sure;
    Table *table = reader_end(data, true);
    test.training = table;
    test.needed = needed;
    ok = read_like_training(&test) && match_append(&test, table, true);
    table_release(reader_end(&test, ok));
    return builder_finish(table, ok);
}

// Likewise, and makes one column of a one-hot target.
static Table *finish_data(Reader *data, bool ok)
{
    ColumnBlock target = data->target;
    Table *table = finish_with_test_file(data, ok);
    if (!table || target.first == target.last)
        return table;
    Table *joined = one_hot_join(table, target, data->error);
    table_release(table);
    return joined;
}

const Table *load_file(const char *path, const LoadOptions *options, LoadReport *report,
                       Error *error)
{
    Reader reader = reader_start(path, options, report, error);
    return finish_data(&reader, open_file(&reader) && read_data(&reader));
}

Table *load_bytes(const char *name, Span bytes, const LoadOptions *options, LoadReport *report,
                  Error *error)
{
    Reader reader = reader_start(name, options, report, error);
    reader.input.bytes = bytes;
    return finish_data(&reader, read_data(&reader));
}

static bool read_texts(Reader *reader)
{
    if (!reader->format->split_row)
        return FAIL(reader->error, "%s files hold no text", reader->format->name);
    for (size_t column = 0; column < reader->table->column_count; column++)
        reader->columns[column].expected = EXPECT_TEXT;
    return reader_find_rows(reader) && reader_read_cells(reader);
}

const Table *load_texts(const char *path, const LoadOptions *options, LoadReport *report,
                        Error *error)
{
    Reader reader = reader_start(path, options, report, error);
    reader.options.only_empty_is_missing = true;
    if (!open_file(&reader) || !read_header(&reader))
        return reader_end(&reader, false);
    if (reader.layout.separator != ' ' || options->separator)
        return reader_end(&reader, read_texts(&reader));
    table_release(reader_end(&reader, true));
    LoadOptions with_commas = *options;
    with_commas.separator = ',';
    return load_texts(path, &with_commas, report, error);
}

// The file's rows in the training table's columns, followed by the columns that only it has.
static Table *make_queries(Reader *reader)
{
    size_t extra = 0;
    for (size_t column = 0; column < reader->table->column_count; column++)
        extra += reader->columns[column].match == NO_COLUMN;
    Table *queries = builder_copy_columns(reader->training, extra, reader->error);
    if (!queries)
        return NULL;
    queries->name = builder_store_text(queries, span_of(reader->name), reader->error);
    return builder_finish(queries, queries->name && match_append(reader, queries, false));
}

const Table *load_queries(const char *path, const Table *training, const bool *needed,
                          const LoadOptions *options, LoadReport *report, Error *error)
{
    assert(training && needed);
    Reader reader = reader_start(path, options, report, error);
    reader.training = training;
    reader.needed = needed;
    Table *queries = read_like_training(&reader) ? make_queries(&reader) : NULL;
    table_release(reader_end(&reader, queries != NULL));
    return queries;
}
