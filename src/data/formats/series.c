#include "series.h"

static bool check_like_training(const Reader *reader, size_t length)
{
    const Table *training = reader->training;
    if (!training || !training->is_series || training->column_count - 1 == length)
        return true;
    return FAIL(reader->error,
                "its series have %zu step%s, but those of the data have %zu; series of unequal "
                "length are not supported",
                length, text_plural(length), training->column_count - 1);
}

bool series_begin_columns(Reader *reader, size_t length, SeriesLabelPlace place, Span body)
{
    size_t width = length + (place != SERIES_UNLABELLED);
    if (!check_like_training(reader, length) || !reader_begin_columns(reader, width))
        return false;
    TextField *names = ARENA_TRY(&reader->arena, TextField, width, reader->error);
    if (!names)
        return false;
    Table *table = reader->table;
    table->is_series = true;
    table->target = place == SERIES_LABEL_FIRST ? 0 : width - 1;
    names[table->target].text = span_of("label");
    for (size_t step = 0; step < length; step++) {
        size_t column = step + (place == SERIES_LABEL_FIRST);
        names[column].text = span_of(arena_format(&reader->arena, "t%zu", step + 1));
        reader->columns[column].expected = EXPECT_NUMBERS;
    }
    reader->layout =
        (RowLayout){.body = body, .decimal = '.', .decimal_is_sure = true, .declares_target = true};
    return reader_name_columns(reader, names);
}

bool series_refuse_length(size_t length, size_t expected, Error *error)
{
    error_set(error,
              "this series has %zu step%s, not %zu; series of unequal length are not supported",
              length, text_plural(length), expected);
    error_hint(error, "resample or pad them to one length first");
    return false;
}
