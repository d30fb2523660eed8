#include "commands/common/output.h"
#include "knnlab/data/missing_word.h"
#include "knnlab/report/formats.h"
#include "knnlab/shell/history.h"

#include <math.h>
#include <sys/param.h>

typedef struct {
    const Table *table;
    size_t target;
    NumberText *buffer; // holds a date until the next value is asked for
} WrittenRows;

static bool is_all_missing(const Table *table, size_t row)
{
    for (size_t column = 0; column < table->column_count; column++)
        if (!isnan(table_row(table, row)[column]))
            return false;
    return true;
}

// A feature that `order` made a number is written as one, so that it reads back as one.
static Value written_value(const void *source, size_t row, size_t column)
{
    const WrittenRows *rows = source;
    double cell = table_row(rows->table, row)[column];
    if (isnan(cell)) // a row of empty fields would be skipped
        return column == 0 && is_all_missing(rows->table, row) ? TEXT("NA") : NUMBER(NAN);
    const Column *own = &rows->table->columns[column];
    bool is_ordered = own->kind == COLUMN_NUMBER && own->level_count && column != rows->target;
    if (is_ordered || (!own->level_count && !own->date_format))
        return NUMBER(cell);
    return TEXT(table_text(rows->table, row, column, rows->buffer));
}

static bool write_csv(Call *call, const OutputFile *file, FILE *stream)
{
    const Table *table = call->table;
    Listing listing = {.compute = written_value, .source = file->context};
    listing.computed_rows = table->rows;
    for (size_t column = 0; column < table->column_count; column++)
        strings_add(&listing.headings, call->arena, table->columns[column].name);
    csv_write_listing(&listing, stream, call->host->progress);
    return true;
}

static bool holds_only_numbers(const Column *column)
{
    double number;
    for (size_t level = 0; level < column->level_count; level++)
        if (!number_parse(column->levels[level], &number))
            return false;
    return true;
}

static bool has_label_like_gap(const Table *table)
{
    for (size_t column = 0; column < table->column_count; column++)
        for (size_t level = 0; level < table->columns[column].level_count; level++)
            if (word_means_missing(table->columns[column].levels[level]))
                return true;
    return false;
}

static bool has_labels_apart_by_case(const Table *table)
{
    enum { MOST_COMPARED = 200 };
    for (const Column *own = table->columns; own < table->columns + table->column_count; own++)
        for (size_t a = 0; own->keeps_case && a < MIN(own->level_count, MOST_COMPARED); a++)
            for (size_t b = 0; b < a; b++)
                if (text_same(own->levels[a], own->levels[b]))
                    return true;
    return false;
}

// A CSV file cannot say which column is the target, that numbers are codes, or that NA is a label.
static void note_how_to_load(Call *call, size_t target)
{
    const Table *table = call->table;
    Arena *arena = call->arena;
    Strings words = {0}, codes = {0};
    for (size_t column = 0; column < table->column_count; column++) {
        const Column *own = &table->columns[column];
        if (own->kind == COLUMN_TEXT && column != target && holds_only_numbers(own))
            strings_add(&codes, arena, session_quote(own->name, arena));
    }
    if (target + 1 < table->column_count)
        strings_format(&words, arena, "target %s",
                       session_quote(table->columns[target].name, arena));
    if (codes.count)
        strings_format(&words, arena, "categorical %s", strings_join(codes, ",", arena));
    if (has_label_like_gap(table))
        strings_add(&words, arena, "na none");
    if (has_labels_apart_by_case(table))
        strings_add(&words, arena, "case keep");
    if (words.count)
        result_note(call->result, "`load %s %s` reads it back",
                    session_quote(call->arguments->text, arena), strings_join(words, " ", arena));
}

static bool write_rows(Call *call)
{
    const ExportFormat *format = export_format_of(call->arguments->text);
    if (!format || !format->is_table)
        return REFUSE(call, call->arguments, "the file name must end in .csv");
    const Table *table = call->table;
    WrittenRows rows = {table, settings_target(&call->settings, table), &(NumberText){{0}}};
    progress_plan(call->host->progress, "writing", 0);
    if (!output_write(call, write_csv, &rows))
        return false;
    session_mark_saved(call->session, EDITS_OF_THIS_DATA);
    field_count(call->result->fields, "rows", table->rows);
    if (table->test_rows)
        result_note(call->result, "the %zu rows of the test file are not in it", table->test_rows);
    note_how_to_load(call, rows.target);
    return true;
}

const Command command_write = {
    .name = "write",
    .arguments = "FILE.csv [force]",
    .summary = "store the rows as they now are",
    .details = "It writes every column, with your edits; generated data too. It needs a name "
               "other than that of the file that was loaded, which is never changed.",
    .example = "generate moons; remove 7; write moons.csv force",
    .least = 1,
    .most = 2,
    .keep = KEEP_NOTHING,
    .run = write_rows,
    .complete = output_complete,
};
