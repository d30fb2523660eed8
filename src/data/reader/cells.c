// Fills the cells, a block of rows at a time on all cores. A column is read as numbers until a word
// turns up in it; then it is read again as text. Each block numbers its words in a dictionary of
// its own. The dictionaries are then merged in the file's order, and become the columns' levels.
#include "data/table/label.h"
#include "knnlab/base/dictionary.h"
#include "knnlab/base/parallel.h"
#include "reader.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { TRIAL_ROWS = 16, BLOCK_BYTES = 256 * 1024, BLOCK_CELLS = 256 * 1024, NO_LEVEL = INT32_MAX };

enum { SPARE_FIELDS = 256 }; // padding, so that no two workers write to one cache line

typedef struct {
    size_t first_row, end_row;
    Dictionary words; // grouped by column and quoting; the values end up as levels
    size_t bad_row;
    Error error;
} RowBlock;

typedef struct {
    Reader *reader;
    const char **starts;
    TextField *fields; // a row's worth for each worker
    bool *as_text;
    atomic_bool *has_word, *has_missing;
    RowBlock *blocks;
    size_t block_count;
    atomic_size_t failed_block; // the rest after it need not be read
} CellScan;

static void raise_flag(atomic_bool *flag)
{
    if (!atomic_load_explicit(flag, memory_order_relaxed))
        *flag = true;
}

static bool read_row(CellScan *scan, RowBlock *block, size_t row, TextField *fields)
{
    const Reader *reader = scan->reader;
    if (!reader->format->split_row(reader, (Span){scan->starts[row], reader->layout.body.end},
                                   fields, &block->error))
        return false;
    double *cells = builder_cell(reader->table, row, 0);
    // Copied, so that the loop need not load them again after each call.
    char decimal = reader->layout.decimal;
    const bool *as_text = scan->as_text;
    for (size_t column = 0, width = reader->table->column_count; column < width; column++) {
        Span text = fields[column].text;
        if (as_text[column]) {
            size_t group = column * QUOTINGS + fields[column].quoting;
            const DictionaryEntry *word = dictionary_add(&block->words, group, text, &block->error);
            if (!word)
                return false;
            cells[column] = (double)(word - block->words.items);
            continue;
        }
        if (number_scan(text.start, text.end, decimal, &cells[column]) == text.end)
            continue;
        cells[column] = NAN;
        bool missing =
            reader_is_usual_missing(reader, text) || reader_is_missing_code(reader, column, text);
        raise_flag(missing ? &scan->has_missing[column] : &scan->has_word[column]);
    }
    return true;
}

static void release_block_text(const CellScan *scan, const RowBlock *block)
{
    Span text = {scan->starts[block->first_row], scan->starts[block->end_row - 1]};
    input_release_pages(&scan->reader->input, text);
}

static void read_block(void *context, size_t index, size_t worker)
{
    CellScan *scan = context;
    RowBlock *block = &scan->blocks[index];
    const Reader *reader = scan->reader;
    if (index > scan->failed_block ||
        !progress_advance(reader->report->progress, block->end_row - block->first_row))
        return;
    TextField *fields = scan->fields + worker * (reader->table->column_count + SPARE_FIELDS);
    for (size_t row = block->first_row; row < block->end_row; row++) {
        if (!read_row(scan, block, row, fields)) {
            block->bad_row = row;
            scan->failed_block = index;
            return;
        }
    }
    dictionary_close(&block->words);
    if (!block->words.count) // words still point into the text
        release_block_text(scan, block);
}

static size_t block_end(const CellScan *scan, size_t first, size_t rows)
{
    size_t most = MIN(rows, first + 1 + BLOCK_CELLS / scan->reader->table->column_count);
    size_t end = first + 1;
    while (end < most && scan->starts[end] - scan->starts[first] < BLOCK_BYTES)
        end++;
    return end;
}

static void free_blocks(CellScan *scan)
{
    for (size_t index = 0; index < scan->block_count; index++)
        dictionary_free(&scan->blocks[index].words);
    free(scan->blocks);
    scan->blocks = NULL;
    scan->block_count = 0;
}

static bool make_blocks(CellScan *scan, size_t rows)
{
    free_blocks(scan);
    Buffer blocks = {0};
    for (RowBlock block = {.bad_row = NO_ROW}; block.end_row < rows;) {
        block.first_row = block.end_row;
        block.end_row = block_end(scan, block.first_row, rows);
        if (!buffer_append(&blocks, &block, sizeof block, scan->reader->error)) {
            buffer_free(&blocks);
            return false;
        }
    }
    scan->blocks = (RowBlock *)(void *)blocks.bytes;
    scan->block_count = blocks.size / sizeof(RowBlock);
    return true;
}

static bool read_rows(CellScan *scan, size_t rows)
{
    Reader *reader = scan->reader;
    if (!make_blocks(scan, rows))
        return false;
    progress_plan(reader->report->progress, "reading", rows);
    parallel_for(scan->block_count, read_block, scan);
    for (size_t index = 0; index < scan->block_count; index++) {
        if (scan->blocks[index].bad_row != NO_ROW) {
            *reader->error = scan->blocks[index].error;
            return reader_fail_at(reader, scan->starts[scan->blocks[index].bad_row]);
        }
    }
    return reader_check_cancel(reader);
}

// True if some column is text that was not before.
static bool switch_to_text(CellScan *scan)
{
    bool any = false;
    for (size_t column = 0; column < scan->reader->table->column_count; column++) {
        any |= scan->has_word[column] && !scan->as_text[column];
        scan->as_text[column] |= scan->has_word[column];
    }
    return any;
}

// The training file may have been read with `na none`.
static bool is_training_label(const Reader *reader, size_t column, Span label)
{
    if (!reader->training || reader->columns[column].match == NO_COLUMN)
        return false;
    const Column *known = &reader->training->columns[reader->columns[column].match];
    for (size_t level = 0; level < known->level_count; level++)
        if (span_equal(span_of(known->levels[level]), label))
            return true;
    return false;
}

static bool label_means_missing(const CellScan *scan, size_t column, Span label)
{
    const Reader *reader = scan->reader;
    if (reader->format->literal_labels && reader->columns[column].expected == EXPECT_TEXT &&
        label_is_missing(label))
        return !span_length(label) || span_is(label, "?");
    return reader_is_usual_missing(reader, label) && !is_training_label(reader, column, label);
}

static bool find_level(CellScan *scan, Dictionary *levels, DictionaryEntry *word, Buffer *scratch)
{
    Table *table = scan->reader->table;
    Error *error = scan->reader->error;
    size_t column = word->group / QUOTINGS;
    Span label;
    if (!reader_label((TextField){word->text, word->group % QUOTINGS}, &label, scratch, error))
        return reader_fail_at(scan->reader, word->text.start);
    bool quoted_mark = word->group % QUOTINGS == QUOTES_BACKSLASHED && span_is(label, "?");
    if (!quoted_mark && label_means_missing(scan, column, label)) {
        scan->has_missing[column] = true;
        word->value = NO_LEVEL;
        return true;
    }
    size_t known = levels->count;
    DictionaryEntry *level = dictionary_add(levels, column, label, error);
    if (!level)
        return false;
    if (levels->count > known) {
        const char *kept = builder_store_text(table, label, error);
        level->value = (uint32_t)table->columns[column].level_count;
        if (!builder_add_level(table, column, kept, error))
            return false;
        level->text = (Span){kept, kept + span_length(label)};
    }
    word->value = level->value;
    return true;
}

static void recode_block(void *context, size_t index, size_t worker)
{
    (void)worker;
    const CellScan *scan = context;
    const RowBlock *block = &scan->blocks[index];
    Table *table = scan->reader->table;
    if (!block->words.count || !progress_advance(scan->reader->report->progress, 0))
        return;
    for (size_t row = block->first_row; row < block->end_row; row++) {
        double *cells = builder_cell(table, row, 0);
        for (size_t column = 0; column < table->column_count; column++) {
            if (!scan->as_text[column])
                continue;
            uint32_t level = block->words.items[(uint32_t)cells[column]].value;
            cells[column] = level == NO_LEVEL ? NAN : (double)level;
        }
    }
}

static bool merge_dictionaries(CellScan *scan, Dictionary *levels, Buffer *scratch)
{
    Reader *reader = scan->reader;
    progress_plan(reader->report->progress, "sorting out text", scan->block_count);
    for (size_t index = 0; index < scan->block_count; index++) {
        RowBlock *block = &scan->blocks[index];
        for (size_t i = 0; i < block->words.count; i++)
            if (!find_level(scan, levels, &block->words.items[i], scratch))
                return false;
        if (block->words.count)
            release_block_text(scan, block);
        if (!progress_advance(reader->report->progress, 1))
            return reader_check_cancel(reader);
    }
    return true;
}

static bool make_levels(CellScan *scan)
{
    Reader *reader = scan->reader;
    Dictionary levels = {0};
    Buffer scratch = {0};
    bool ok = merge_dictionaries(scan, &levels, &scratch);
    dictionary_free(&levels);
    buffer_free(&scratch);
    if (!ok)
        return false;
    parallel_for(scan->block_count, recode_block, scan);
    for (size_t column = 0; column < reader->table->column_count; column++) {
        Column *own = &reader->table->columns[column];
        own->kind = own->level_count ? COLUMN_TEXT : COLUMN_NUMBER;
        own->has_missing = scan->has_missing[column];
    }
    return reader_check_cancel(reader);
}

// The first few rows show most text columns, so that the whole file is seldom read twice.
static bool read_all_rows(CellScan *scan)
{
    size_t rows = scan->reader->table->rows;
    if (rows > TRIAL_ROWS && !read_rows(scan, TRIAL_ROWS))
        return false;
    switch_to_text(scan);
    do {
        if (!read_rows(scan, rows))
            return false;
    } while (switch_to_text(scan));
    return true;
}

bool reader_read_cells(Reader *reader)
{
    Arena *arena = &reader->arena;
    assert(reader->format->split_row && reader->row_starts.size);
    size_t width = reader->table->column_count;
    CellScan scan = {
        .reader = reader,
        .starts = reader_row_starts(reader),
        .fields =
            ARENA_TRY(arena, TextField, (width + SPARE_FIELDS) * parallel_workers(), reader->error),
        .as_text = ARENA_NEW(arena, bool, width),
        .has_word = ARENA_NEW(arena, atomic_bool, width),
        .has_missing = ARENA_NEW(arena, atomic_bool, width),
        .failed_block = SIZE_MAX};
    if (!scan.fields)
        return false;
    for (size_t column = 0; column < width; column++)
        scan.as_text[column] = reader->columns[column].expected == EXPECT_TEXT;

    bool ok = read_all_rows(&scan) && make_levels(&scan);
    free_blocks(&scan);
    return ok;
}
