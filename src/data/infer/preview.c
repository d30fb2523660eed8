#include "preview.h"

#include "numeral.h"

#include <sys/param.h>

enum {
    FEWEST_ROWS = 24,
    FEWEST_LONG_ROWS = 4,
    ENOUGH_ROWS = 1000,
    ENOUGH_FIELDS = 12000,
    ENOUGH_BYTES = 1 << 20
};

static CellType type_of(const Reader *reader, Span text, Preview *preview)
{
    if (reader_is_missing(reader, text))
        return CELL_MISSING;
    Numeral numeral;
    bool point = numeral_read(text, '.', &numeral) && !numeral.loose_unit;
    bool comma = numeral_read(text, ',', &numeral) && !numeral.loose_unit;
    if (point && comma && span_has(text, '.'))
        preview->either = text;
    preview->point_numbers += point && !comma;
    preview->comma_numbers += comma && !point;
    return point || comma ? CELL_NUMBER : CELL_WORD;
}

static bool add_row(Reader *reader, Preview *preview, PreviewRow row)
{
    size_t count = row.record.count;
    row.fields =
        arena_try(&reader->arena, count, sizeof(TextField) + sizeof(CellType), reader->error);
    if (!row.fields)
        return false;
    row.types = (CellType *)(row.fields + count);
    record_read(row.record.text, preview->separator, row.fields, count);
    for (size_t column = 0; column < count; column++) {
        row.types[column] = type_of(reader, row.fields[column].text, preview);
        row.numbers += row.types[column] == CELL_NUMBER;
        row.words += row.types[column] == CELL_WORD;
    }
    ARENA_PUSH(&reader->arena, preview->rows, preview->count, row);
    return true;
}

// The commonest count of fields above 1. On a tie the later one wins, since titles come first.
static size_t usual_count(const Preview *preview)
{
    size_t usual = 1, most = 0;
    for (size_t i = preview->count; i-- > 0 && most <= i;) {
        size_t count = preview->rows[i].record.count, rows = 0;
        for (size_t other = 0; other <= i && count > 1 && count != usual; other++)
            rows += preview->rows[other].record.count == count;
        if (rows > most) {
            most = rows;
            usual = count;
        }
    }
    return usual;
}

static bool is_enough(const Preview *preview, size_t fields, size_t bytes)
{
    if (fields >= ENOUGH_FIELDS && preview->count >= FEWEST_ROWS)
        return true;
    if (bytes >= ENOUGH_BYTES && preview->count >= FEWEST_LONG_ROWS)
        return true;
    return preview->count >= ENOUGH_ROWS;
}

bool preview_read(Reader *reader, Span text, char separator, Preview *preview)
{
    *preview = (Preview){.separator = separator};
    PreviewRow row = {0};
    size_t fields = 0, bytes = 0;
    while (span_length(text) && !is_enough(preview, fields, bytes)) {
        Span near = {text.start, text.start + MIN(span_length(text), LONGEST_LINE + 1)};
        Span line = {near.start, record_find(near, '\n')};
        bool comment = record_is_comment(line);
        row.record = comment ? (TextRecord){.text = line} : record_read(near, separator, NULL, 0);
        if (!reader_check_line_length(reader, row.record.text) || !reader_check_cancel(reader))
            return false;
        if (row.record.count > MOST_COLUMNS + 1) // left for the caller to refuse, if it matters
            row.record.count = MOST_COLUMNS + 1;
        if (row.record.filled) {
            if (!add_row(reader, preview, row))
                return false;
            fields += row.record.count;
            bytes += span_length(row.record.text);
        }
        text.start = row.record.text.end;
        record_take_line(&text);
        row = (PreviewRow){.comment = comment ? line : (Span){0},
                           .after_gap = !comment && !row.record.filled};
    }
    preview->usual = usual_count(preview);
    return true;
}
