// Counts the rows on all cores, so that the table's size is known before any memory is spent on it.
// Each block guesses that its first line begins a row. That is wrong if the line lies inside
// quotes, which shows when the block before it ends elsewhere; then it is counted again.
#include "rows.h"

#include "knnlab/base/parallel.h"

#include <assert.h>
#include <sys/param.h>

enum { FEWEST_BLOCK_BYTES = 32 * 1024, BLOCKS_FOR_A_WORKER = 8 };

typedef enum { LINE_ROW, LINE_BLANK, LINE_COMMENT, LINE_UNCLOSED } LineKind;

// A quick test that passes most rows, and no blank row, comment or line of dashes.
static inline bool begins_plainly(Span text, char separator)
{
    const char *at = text.start;
    at += ((*at == '"') | (*at == '-')) & (at + 1 < text.end); // signs come at random: no branch
    bool is_letter = (unsigned char)((*at | ' ') - 'a') < 26 || (signed char)*at < 0;
    return *at != separator && (is_digit(*at) || is_letter || *at == '.');
}

// In a file of queries, a row whose fields are all empty must still get its prediction.
static bool is_empty_query(const Reader *reader, TextRecord record)
{
    if (!reader->training || reader->needed[reader->training->target])
        return false;
    return record.count == reader->table->column_count || reader->format->short_rows;
}

// Sets `end` to the end of the line, or of the last line of a row that spans several.
static LineKind classify(const Reader *reader, Span text, const char **end)
{
    const RowLayout *layout = &reader->layout;
    if (layout->separator && begins_plainly(text, layout->separator)) {
        *end = record_end(text, layout->separator);
        return *end ? LINE_ROW : LINE_UNCLOSED;
    }
    *end = is_line_end(*text.start) ? text.start : record_find(text, '\n');
    Span line = {text.start, *end}, trimmed = span_trim(line);
    if (!span_length(trimmed))
        return LINE_BLANK;
    if (!layout->separator)
        return *trimmed.start == reader->format->comment ? LINE_COMMENT : LINE_ROW;
    if (record_is_comment(line))
        return LINE_COMMENT;

    TextRecord record = record_read(text, layout->separator, NULL, 0);
    // A row may begin with #N/A or #FF0000, but then it has a row's length.
    bool too_short = record.count < reader->table->column_count && !reader->format->has_sheets;
    if (too_short && *line.start == reader->format->comment && !span_begins(line, "#N/A"))
        return LINE_COMMENT;
    *end = record.text.end;
    if (record.unclosed)
        return LINE_UNCLOSED;
    return record.filled || is_empty_query(reader, record) ? LINE_ROW : LINE_BLANK;
}

// As much of the rest as a line may take, and a byte more.
static Span near_text(const Reader *reader, const char *start)
{
    return (Span){start, start + MIN(reader->layout.body.end - start, LONGEST_LINE + 1)};
}

static const char *after_line(Span text, const char *line_end)
{
    return line_end + (line_end < text.end);
}

// The lines that begin from `start` to before `limit`, one at a time. This is the definition.
static RowBlock count_lines(const Reader *reader, const char *start, const char *limit)
{
    RowBlock block = {.text = {start, start}};
    while (block.text.end < limit) {
        Span line = {block.text.end, NULL};
        LineKind kind = classify(reader, near_text(reader, line.start), &line.end);
        block.is_faulty = kind == LINE_UNCLOSED || span_length(line) > LONGEST_LINE;
        if (block.is_faulty)
            break;
        block.rows += kind == LINE_ROW;
        if (kind == LINE_COMMENT && !block.comments++)
            block.first_comment = line.start;
        block.text.end = after_line(reader->layout.body, line.end);
    }
    return block;
}

// The same, sooner, if the block turns out to be regular.
static RowBlock count_regular_lines(const Reader *reader, const char *start, const char *limit)
{
    char separator = reader->layout.separator;
    Span text = near_text(reader, start);
    StopFinder finder = stops_begin(text, separator, STOP_AT_LINES);
    Stops line_ends = {0};
    size_t rows = 0;
    const char *at = start;
    while (at < limit) {
        Span line = {at, stops_next(&line_ends, &finder)};
        if (finder.is_irregular || line.end - start > LONGEST_LINE)
            return (RowBlock){0};
        at = after_line(text, line.end);
        if (!span_length(line))
            continue;
        const char *unused;
        if (!begins_plainly(line, separator) && classify(reader, line, &unused) != LINE_ROW)
            return (RowBlock){0};
        rows++;
    }
    return (RowBlock){.text = {start, at}, .rows = rows, .is_regular = true};
}

static RowBlock count_block(const Reader *reader, const char *start, const char *limit)
{
    RowBlock block = {0};
    if (reader->format->may_be_regular && !strchr(" \"\r\n", reader->layout.separator))
        block = count_regular_lines(reader, start, limit);
    return block.is_regular ? block : count_lines(reader, start, limit);
}

typedef struct {
    Reader *reader;
    size_t block_bytes;
} RowCount;

// A block has the lines that begin in this part of the text.
static Span block_share(const RowCount *count, size_t index)
{
    Span body = count->reader->layout.body;
    const char *start = body.start + index * count->block_bytes;
    return (Span){start, start + MIN(count->block_bytes, (size_t)(body.end - start))};
}

static void guess_block(void *context, size_t index, size_t worker)
{
    (void)worker;
    const RowCount *count = context;
    if (!progress_advance(count->reader->report->progress, 0))
        return;
    Span share = block_share(count, index);
    if (index > 0)
        share.start = after_line(share, record_find((Span){share.start - 1, share.end}, '\n'));
    count->reader->blocks[index] = count_block(count->reader, share.start, share.end);
}

static bool refuse_line(const Reader *reader, const char *start)
{
    const char *end;
    if (classify(reader, near_text(reader, start), &end) != LINE_UNCLOSED &&
        !reader_check_line_length(reader, (Span){start, end}))
        return false;
    error_set(reader->error, "a quote is opened and not closed");
    error_hint(reader->error, "close it; a quote inside a quoted value is written twice");
    return reader_fail_at(reader, start);
}

// Puts the wrong guesses right, numbers the rows, and adds all blocks up in `whole`.
static bool join_blocks(const RowCount *count, RowBlock *whole)
{
    const Reader *reader = count->reader;
    size_t width = reader->table->column_count;
    for (size_t index = 0; index < reader->block_count; index++) {
        if (!reader_check_cancel(reader))
            return false;
        RowBlock *block = &reader->blocks[index];
        if (block->text.start != whole->text.end)
            *block = count_block(reader, whole->text.end, block_share(count, index).end);
        block->first_row = whole->rows;
        whole->text.end = block->text.end;
        whole->rows += block->rows;
        whole->comments += block->comments;
        if (!whole->first_comment)
            whole->first_comment = block->first_comment;
        if (!builder_check_size(MIN(whole->rows, MOST_CELLS / width + 1), width, reader->error))
            return false;
        if (block->is_faulty)
            return refuse_line(reader, block->text.end);
    }
    return true;
}

bool reader_find_rows(Reader *reader)
{
    assert(reader->table && reader->table->rows == 0);
    Span body = reader->layout.body;
    size_t even_bytes = span_length(body) / (BLOCKS_FOR_A_WORKER * parallel_workers());
    RowCount count = {reader, MIN(MAX(even_bytes, FEWEST_BLOCK_BYTES), INPUT_CHUNK)};
    reader->block_count = howmany(span_length(body), count.block_bytes);
    reader->blocks = ARENA_NEW(&reader->arena, RowBlock, reader->block_count);
    parallel_for(reader->block_count, guess_block, &count);
    RowBlock whole = {.text = {body.start, body.start}};
    if (!join_blocks(&count, &whole))
        return false;
    if (whole.comments && reader->layout.separator)
        reader_note(reader, "skipped %zu comment line%s among the rows, from %s", whole.comments,
                    text_plural(whole.comments), reader_place(reader, whole.first_comment).text);
    if (!whole.rows)
        return FAIL(reader->error, "the file has a header but no rows");
    return builder_set_rows(reader->table, whole.rows, reader->error);
}

RowCursor rows_begin(const Reader *reader, const RowBlock *block)
{
    return (RowCursor){.reader = reader,
                       .rest = block->text,
                       .row = block->text.start,
                       .is_regular = block->is_regular,
                       .finder =
                           stops_begin(block->text, reader->layout.separator, STOP_AT_FIELDS)};
}

// False if there is no row left.
static bool skip_row(RowCursor *cursor)
{
    while (span_length(cursor->rest)) {
        const char *end;
        cursor->row = cursor->rest.start;
        LineKind kind = classify(cursor->reader, cursor->rest, &end);
        if (kind == LINE_UNCLOSED)
            return false;
        cursor->rest.start = after_line(cursor->rest, end);
        if (kind == LINE_ROW)
            return true;
    }
    return false;
}

// Blanks and both kinds of quote come before all digits and letters in ASCII.
static inline TextField regular_field(Span text)
{
    if (!span_length(text) || ((uint8_t)*text.start > '\'' && (uint8_t)text.end[-1] > ' '))
        return (TextField){text, UNQUOTED};
    if (*text.start == '"' && span_length(text) >= 2)
        return (TextField){span_trim((Span){text.start + 1, text.end - 1}), QUOTES_DOUBLED};
    return (TextField){record_bare_text(text), UNQUOTED};
}

static bool split_row(const RowCursor *cursor, TextField *fields, Error *error)
{
    const Reader *reader = cursor->reader;
    return reader->format->split_row(reader, (Span){cursor->row, reader->layout.body.end}, fields,
                                     error);
}

static bool refuse_changed_file(Error *error)
{
    return FAIL(error, "the file changed while it was being read");
}

// A row of another length is left to the format, which mends it or says what is wrong.
static bool cut_regular_rows(RowCursor *cursor, size_t rows, TextField *fields, Error *error)
{
    size_t width = cursor->reader->table->column_count;
    const char *at = cursor->rest.start, *end = cursor->rest.end;
    Stops stops = cursor->stops;
    for (TextField *row = fields; row < fields + rows * width;) {
        if (at == end)
            return refuse_changed_file(error);
        Span text = {at, stops_next(&stops, &cursor->finder)};
        size_t count = 0;
        while (text.end < end && *text.end == cursor->finder.separator) {
            if (count < width)
                row[count] = regular_field(text);
            count++;
            text = (Span){text.end + 1, stops_next(&stops, &cursor->finder)};
        }
        cursor->row = at;
        at = text.end + (text.end < end);
        if (text.end == cursor->row)
            continue; // an empty line
        if (count + 1 == width)
            row[count] = regular_field(text);
        else if (!split_row(cursor, row, error))
            return false;
        row += width;
    }
    cursor->rest.start = at;
    cursor->stops = stops;
    return true;
}

bool rows_cut(RowCursor *cursor, size_t rows, TextField *fields, Error *error)
{
    if (cursor->is_regular)
        return cut_regular_rows(cursor, rows, fields, error);
    for (size_t row = 0; row < rows; row++) {
        if (!skip_row(cursor))
            return refuse_changed_file(error);
        if (!split_row(cursor, fields + row * cursor->reader->table->column_count, error))
            return false;
    }
    return true;
}

NumberText reader_row_place(const Reader *reader, size_t row)
{
    assert(row < reader->table->rows && reader->blocks);
    const RowBlock *block = reader->blocks;
    while (row >= block->first_row + block->rows)
        block++;
    RowCursor cursor = rows_begin(reader, block);
    for (size_t passed = block->first_row; passed <= row; passed++)
        skip_row(&cursor);
    return reader_place(reader, cursor.row);
}
