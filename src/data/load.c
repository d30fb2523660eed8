// Takes a file through the steps that reading.h lists.
#include "data/reader/reader.h"
#include "data/table/label.h"

static Reader reader_start(const char *path, const LoadOptions *options, LoadReport *report,
                           Error *error)
{
    Reader reader = {.path = path,
                     .options = *options,
                     .report = report,
                     .error = error,
                     .input.bytes = span_of(""),
                     .layout.decimal = '.'};
    *error = (Error){0};
    const char *slash = strrchr(path, '/');
    const char *name = strcmp(path, "-") == 0 ? "stdin" : slash && slash[1] ? slash + 1 : path;
    reader.name = label_repair(name, &reader.arena);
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
    buffer_free(&reader->row_starts);
    arena_free(&reader->arena);
    return builder_finish(reader->table, ok);
}

static bool lay_out(Reader *reader)
{
    InputFile *input = &reader->input;
    const LoadOptions *options = &reader->options;
    Progress *progress = reader->report->progress;
    if (!input_unpack(input, progress, reader->error))
        return false;
    if (xlsx_recognises(input->bytes))
        return xlsx_to_text(reader) && delimited_lay_out(reader);
    if (options->sheet && !reader->training)
        return FAIL(reader->error, "it is not an .xlsx workbook, so it has no sheets");
    if (!options->encoding && idx_recognises(input->bytes))
        return idx_read(reader);
    if (!input_check_supported(input, reader->error) ||
        !input_decode(input, options->encoding, progress, reader->error))
        return false;
    if (arff_recognises(input->bytes))
        return arff_lay_out(reader);
    if (!options->separator && libsvm_recognises(input->bytes))
        return libsvm_lay_out(reader);
    if (options->header != HEADER_NO && orange_recognises(input->bytes))
        return orange_lay_out(reader);
    if (!delimited_lay_out(reader))
        return false;
    orange_read_prefixes(reader);
    return true;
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
        if (!reader->layout.split)
            return FAIL(reader->error, "the pixels and labels of an IDX file are always numbers");
        reader->columns[column].expected = EXPECT_TEXT;
        reader->columns[column].open = false;
    }
    return true;
}

static bool read_cells(Reader *reader)
{
    return !reader->layout.split || (scan_find_rows(reader) && scan_cells(reader) &&
                                     arff_check_levels(reader) && infer_column_kinds(reader));
}

static bool has_two_columns(Reader *reader)
{
    if (reader->table->column_count >= 2)
        return true;
    Span body = span_trim(reader->layout.body);
    while (span_length(body) && is_line_end(*body.start))
        body.start++;
    body.end = record_find(body, '\n');
    error_set(reader->error,
              "it has only one column%s%s%s, and a table needs a feature and a target",
              span_length(body) ? ", as in '" : "", label_excerpt(body).text,
              span_length(body) ? "'" : "");
    error_hint(reader->error, "if its fields are separated by something unusual, add `sep S`");
    return false;
}

static bool read_data(Reader *reader)
{
    if (!(lay_out(reader) && has_two_columns(reader) && expect_categories(reader) &&
          read_cells(reader) && infer_roles(reader) && validate_rows(reader)))
        return false;
    warnings_add(reader);
    return reader_check_cancel(reader);
}

static bool open_file(Reader *reader)
{
    return input_open(&reader->input, reader->path, reader->report->progress, reader->error);
}

static bool read_like_training(Reader *reader)
{
    return open_file(reader) && lay_out(reader) && match_columns(reader) && read_cells(reader) &&
           validate_rows(reader);
}

// Ends the reading of the data, and appends the test file if there is one.
static Table *finish_with_test_file(Reader *data, bool ok)
{
    const char *path = data->options.test_path;
    if (!ok || !path)
        return reader_end(data, ok);
    Reader test = reader_start(path, &data->options, data->report, data->error);
    bool *needed = ARENA_NEW(&test.arena, bool, data->table->column_count);
    for (size_t column = 0; column < data->table->column_count; column++)
        needed[column] = data->columns[column].used;
    test.layout.decimal = data->layout.decimal;
    test.layout.decimal_is_sure = data->layout.decimal_is_sure;
    Table *table = reader_end(data, true);
    test.training = table;
    test.needed = needed;
    ok = read_like_training(&test) && match_append(&test, table, true);
    table_release(reader_end(&test, ok));
    return builder_finish(table, ok);
}

const Table *load_file(const char *path, const LoadOptions *options, LoadReport *report,
                       Error *error)
{
    Reader reader = reader_start(path, options, report, error);
    return finish_with_test_file(&reader, open_file(&reader) && read_data(&reader));
}

Table *load_bytes(const char *name, Span bytes, const LoadOptions *options, LoadReport *report,
                  Error *error)
{
    Reader reader = reader_start(name, options, report, error);
    reader.input.bytes = bytes;
    return finish_with_test_file(&reader, read_data(&reader));
}

const Table *load_queries(const char *path, const Table *training, const bool *needed,
                          const LoadOptions *options, LoadReport *report, Error *error)
{
    Reader reader = reader_start(path, options, report, error);
    reader.training = training;
    reader.needed = needed;
    Table *queries = NULL;
    bool ok = read_like_training(&reader);
    if (ok) {
        size_t extra = 0;
        for (size_t column = 0; column < reader.table->column_count; column++)
            extra += reader.columns[column].match == NO_COLUMN;
        queries = builder_copy_columns(training, extra, error);
        ok = queries &&
             (queries->name = builder_store_text(queries, span_of(reader.name), error)) &&
             match_append(&reader, queries, false);
    }
    table_release(reader_end(&reader, ok));
    return builder_finish(queries, ok);
}
