#include "binary.h"

#include "data/table/label.h"

#include <math.h>

static bool take_training_names(Reader *reader, size_t features)
{
    const Table *training = reader->training;
    Column *columns = reader->table->columns;
    if (training->column_count != features + 1)
        return FAIL(reader->error, "its rows have %zu values, but the data has %zu and a target",
                    features, training->column_count - 1);
    for (size_t column = 0; column < features; column++)
        columns[column].name = training->columns[column + (column >= training->target)].name;
    columns[features].name = training->columns[training->target].name;
    return true;
}

bool binary_begin_columns(Reader *reader, size_t features, size_t image_width, size_t extra)
{
    if (!reader_begin_columns(reader, features + 1 + extra))
        return false;
    Table *table = reader->table;
    for (size_t column = 0; column < table->column_count; column++)
        reader->columns[column].unnamed = false;
    table->target = features;
    table->columns[features].name = "label";
    table->image_width = image_width;
    reader->layout.has_names = reader->layout.declares_target = true;
    if (reader->training)
        return take_training_names(reader, features);
    return builder_number_columns(table, features, image_width ? "pixel" : "x", reader->error);
}

bool binary_set_text(Reader *reader, size_t row, size_t column, Span text, Dictionary *levels)
{
    Table *table = reader->table;
    DictionaryEntry *level = dictionary_find(levels, column, text);
    if (!level) {
        const char *kept = builder_store_text(table, text, reader->error);
        if (!builder_add_level(table, column, kept, reader->error))
            return false;
        level = dictionary_add(levels, column, span_of(kept), reader->error);
        if (!level)
            return false;
        level->value = (uint32_t)table->columns[column].level_count - 1;
    }
    table->columns[column].kind = COLUMN_TEXT;
    *builder_cell(table, row, column) = level->value;
    return true;
}

static bool set_tidy_label(Reader *reader, size_t row, Span text, Dictionary *levels)
{
    const Table *training = reader->training;
    Table *table = reader->table;
    double *cell = builder_cell(table, row, table->target);
    if (span_length(text) && (!training || training->columns[training->target].level_count))
        return binary_set_text(reader, row, table->target, text, levels);
    if (span_length(text) && number_scan(text.start, text.end, '.', cell) == text.end)
        return true;
    if (span_length(text) && binary_needs_labels(reader))
        return FAIL(reader->error, "its label '%s' is not a number, as those of the data are",
                    label_excerpt(text).text);
    *cell = NAN;
    table->columns[table->target].has_missing = true;
    return true;
}

bool binary_set_label(Reader *reader, size_t row, Span text, Dictionary *levels)
{
    if (label_first_invalid(text) != text.end)
        return FAIL(reader->error, "the label '%s' is not UTF-8 text", label_excerpt(text).text);
    Buffer scratch = {0};
    bool ok =
        label_tidy(&text, &scratch, reader->error) && set_tidy_label(reader, row, text, levels);
    buffer_free(&scratch);
    return ok;
}

bool binary_needs_labels(const Reader *reader)
{
    return !reader->training || reader->needed[reader->training->target];
}
