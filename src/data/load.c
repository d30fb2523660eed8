// Takes a file through the steps that reading.h lists.
#include "data/formats/reading.h"
#include "data/table/label.h"

static Reading reading_start(const char *path, const LoadOptions *options, LoadReport *report,
                             Error *error)
{
    Reading reading = {.path = path,
                       .options = *options,
                       .report = report,
                       .error = error,
                       .source.bytes = span_of(""),
                       .layout.decimal = '.'};
    *error = (Error){0};
    const char *slash = strrchr(path, '/');
    const char *name = strcmp(path, "-") == 0 ? "stdin" : slash && slash[1] ? slash + 1 : path;
    reading.name = label_repair(name, &reading.arena);
    return reading;
}

// Frees all but the draft, which is returned if all went well.
static Table *reading_end(Reading *reading, bool ok)
{
    Error *error = reading->error;
    if (!ok && !error->cancelled) {
        if (reading->other_sheets.count && !reading->options.sheet)
            error_hint(error, "that was the first sheet; `sheet NAME` reads another: %s",
                       reading_summary(reading, reading->other_sheets));
        bool from_stdin = strcmp(reading->path, "-") == 0;
        error_prefix(error, "%s: ",
                     from_stdin ? reading->name : label_repair(reading->path, &reading->arena));
    }
    source_close(&reading->source);
    buffer_free(&reading->row_starts);
    arena_free(&reading->arena);
    return draft_finish(reading->draft, ok);
}

static bool lay_out(Reading *reading)
{
    Source *source = &reading->source;
    const LoadOptions *options = &reading->options;
    Progress *progress = reading->report->progress;
    if (!source_unpack(source, progress, reading->error))
        return false;
    if (xlsx_recognises(source->bytes))
        return xlsx_to_text(reading) && delimited_lay_out(reading);
    if (options->sheet && !reading->model)
        return FAIL(reading->error, "it is not an .xlsx workbook, so it has no sheets");
    if (!options->encoding && idx_recognises(source->bytes))
        return idx_read(reading);
    if (!source_is_readable(source, reading->error) ||
        !source_decode(source, options->encoding, progress, reading->error))
        return false;
    if (arff_recognises(source->bytes))
        return arff_lay_out(reading);
    if (!options->separator && libsvm_recognises(source->bytes))
        return libsvm_lay_out(reading);
    if (options->header != HEADER_NO && orange_recognises(source->bytes))
        return orange_lay_out(reading);
    if (!delimited_lay_out(reading))
        return false;
    orange_read_prefixes(reading);
    return true;
}

static bool expect_categories(Reading *reading)
{
    size_t width = reading->draft->column_count;
    bool *marked = ARENA_NEW(&reading->arena, bool, width);
    if (!table_mark_columns(reading->draft, reading->options.categorical, marked, reading->error))
        return false;
    for (size_t column = 0; column < width; column++) {
        if (!marked[column])
            continue;
        if (!reading->layout.split)
            return FAIL(reading->error, "the pixels and labels of an IDX file are always numbers");
        reading->columns[column].expected = EXPECT_TEXT;
        reading->columns[column].open = false;
    }
    return true;
}

static bool read_cells(Reading *reading)
{
    return !reading->layout.split || (scan_find_rows(reading) && scan_cells(reading) &&
                                      arff_check_levels(reading) && kinds_decide(reading));
}

static bool has_two_columns(Reading *reading)
{
    if (reading->draft->column_count >= 2)
        return true;
    Span body = span_trim(reading->layout.body);
    while (span_length(body) && is_line_end(*body.start))
        body.start++;
    body.end = record_find(body, '\n');
    error_set(reading->error,
              "it has only one column%s%s%s, and a table needs a feature and a target",
              span_length(body) ? ", as in '" : "", label_excerpt(body).text,
              span_length(body) ? "'" : "");
    error_hint(reading->error, "if its fields are separated by something unusual, add `sep S`");
    return false;
}

static bool read_data(Reading *reading)
{
    if (!(lay_out(reading) && has_two_columns(reading) && expect_categories(reading) &&
          read_cells(reading) && roles_decide(reading) && review_table(reading)))
        return false;
    remarks_add(reading);
    return reading_goes_on(reading);
}

static bool open_file(Reading *reading)
{
    return source_open(&reading->source, reading->path, reading->report->progress, reading->error);
}

static bool read_like_model(Reading *reading)
{
    return open_file(reading) && lay_out(reading) && match_columns(reading) &&
           read_cells(reading) && review_table(reading);
}

// Ends the reading of the data, and appends the test file if there is one.
static Table *finish_with_test_file(Reading *data, bool ok)
{
    const char *path = data->options.test_path;
    if (!ok || !path)
        return reading_end(data, ok);
    Reading test = reading_start(path, &data->options, data->report, data->error);
    bool *needed = ARENA_NEW(&test.arena, bool, data->draft->column_count);
    for (size_t column = 0; column < data->draft->column_count; column++)
        needed[column] = data->columns[column].used;
    test.layout.decimal = data->layout.decimal;
    test.layout.decimal_is_sure = data->layout.decimal_is_sure;
    Table *table = reading_end(data, true);
    test.model = table;
    test.needed = needed;
    ok = read_like_model(&test) && match_append(&test, table, true);
    table_release(reading_end(&test, ok));
    return draft_finish(table, ok);
}

const Table *load_file(const char *path, const LoadOptions *options, LoadReport *report,
                       Error *error)
{
    Reading reading = reading_start(path, options, report, error);
    return finish_with_test_file(&reading, open_file(&reading) && read_data(&reading));
}

Table *load_bytes(const char *name, Span bytes, const LoadOptions *options, LoadReport *report,
                  Error *error)
{
    Reading reading = reading_start(name, options, report, error);
    reading.source.bytes = bytes;
    return finish_with_test_file(&reading, read_data(&reading));
}

const Table *load_queries(const char *path, const Table *model, const bool *needed,
                          const LoadOptions *options, LoadReport *report, Error *error)
{
    Reading reading = reading_start(path, options, report, error);
    reading.model = model;
    reading.needed = needed;
    Table *queries = NULL;
    bool ok = read_like_model(&reading);
    if (ok) {
        size_t extra = 0;
        for (size_t column = 0; column < reading.draft->column_count; column++)
            extra += reading.columns[column].match == NO_COLUMN;
        queries = draft_like(model, extra, error);
        ok = queries && (queries->name = draft_keep(queries, span_of(reading.name), error)) &&
             match_append(&reading, queries, false);
    }
    table_release(reading_end(&reading, ok));
    return draft_finish(queries, ok);
}
