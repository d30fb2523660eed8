// Fills the cells, a block of rows at a time on all cores. A column is read as numbers until a
// plain date or a word turns up in it; then the file is read again with that column as dates or as
// text. A text cell first holds a place in its worker's list of words, and gets its level once the
// lists are merged.
#include "knnlab/base/parallel.h"
#include "knnlab/data/table/date.h"
#include "rows.h"
#include "short_number.h"
#include "words.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

enum { TRIAL_ROWS = 64, FEWEST_BATCH_ROWS = 4, BATCH_CELLS = 2048 };

typedef enum { READ_NUMBERS, READ_DATES, READ_WORDS } CellReading;
enum { FOUND_MISSING = 1, FOUND_DATE = 2, FOUND_WORD = 4 };

typedef struct {
    _Alignas(64) WordList words; // aligned, so that no two workers write to one cache line
    TextField *fields;           // for one batch of rows
    const char *fault;           // where in the file it failed, or NULL
    Error error;
} CellWorker;

typedef struct {
    Reader *reader;
    size_t rows;           // to be read, from the first
    CellReading *readings; // for each column
    Columns texts;         // those that are read as words
    atomic_uint *found;    // for each column, what it has besides numbers
    CellWorker *workers;
    WordRange *ranges;          // one for each block
    atomic_size_t failed_block; // the rest after it need not be read
} CellScan;

static void note_found(const CellScan *scan, size_t column, unsigned flag)
{
    if (!(atomic_load_explicit(&scan->found[column], memory_order_relaxed) & flag))
        scan->found[column] |= flag;
}

static double read_any_number(const CellScan *scan, size_t column, const Span *field)
{
    const Reader *reader = scan->reader;
    Span text = *field;
    double number;
    if (number_scan(text.start, text.end, reader->layout.decimal, &number) == text.end)
        return number;
    if (reader_is_usual_missing(reader, text) || reader_is_missing_code(reader, column, text))
        note_found(scan, column, FOUND_MISSING);
    else
        note_found(scan, column, date_parse_plain(text, &number) ? FOUND_DATE : FOUND_WORD);
    return NAN;
}

static __attribute__((noinline)) void read_numbers(const CellScan *scan, const FieldBatch *batch,
                                                   size_t column)
{
    // Copied, so that the loop need not load them again after each store.
    FieldBatch own = *batch;
    Span file = scan->reader->input.bytes;
    char decimal = scan->reader->layout.decimal;
    for (size_t at = column; at < own.rows * own.width; at += own.width) {
        const Span *text = &own.fields[at].text;
        if (!has_bytes_at(file, text->start, SHORT_NUMBER_READS) ||
            !short_number_read(text->start, text->end, decimal, &own.cells[at]))
            own.cells[at] = read_any_number(scan, column, text);
    }
}

static void read_dates(const CellScan *scan, const FieldBatch *batch, size_t column)
{
    for (size_t at = column; at < batch->rows * batch->width; at += batch->width) {
        Span text = batch->fields[at].text;
        if (date_parse_plain(text, &batch->cells[at]))
            continue;
        bool missing = reader_is_usual_missing(scan->reader, text);
        note_found(scan, column, missing ? FOUND_MISSING : FOUND_WORD);
        batch->cells[at] = NAN;
    }
}

// A few rows are cut, and then read a column at a time, in tight loops that do one kind of work.
static bool read_batch(const CellScan *scan, CellWorker *worker, RowCursor *cursor, size_t first,
                       size_t rows)
{
    const Reader *reader = scan->reader;
    size_t width = reader->table->column_count;
    if (!rows_cut(cursor, rows, worker->fields, &worker->error))
        return false;
    FieldBatch batch = {worker->fields, builder_cell(reader->table, first, 0), rows, width};
    for (size_t column = 0; column < width; column++) {
        if (scan->readings[column] == READ_NUMBERS)
            read_numbers(scan, &batch, column);
        else if (scan->readings[column] == READ_DATES)
            read_dates(scan, &batch, column);
        else if (!words_add(&worker->words, reader, &batch, column, &cursor->row, &worker->error))
            return false;
    }
    return true;
}

static size_t batch_rows(const Table *table)
{
    return MIN(FEWEST_BATCH_ROWS + BATCH_CELLS / table->column_count, MOST_BATCH_ROWS);
}

static bool prepare_worker(const CellScan *scan, CellWorker *worker)
{
    const Table *table = scan->reader->table;
    if (worker->fields)
        return true;
    size_t fields = MIN(batch_rows(table), scan->rows) * table->column_count;
    worker->fields = ARENA_TRY(&worker->words.arena, TextField, fields, &worker->error);
    if (!worker->fields)
        return false;
    return words_begin(&worker->words, table->column_count, scan->rows * scan->texts.count,
                       &worker->error);
}

// A short line of a sparse file may fill many cells, so Ctrl-C is checked inside a block too.
static void read_block(void *context, size_t index, size_t worker_index)
{
    CellScan *scan = context;
    const Reader *reader = scan->reader;
    const RowBlock *block = &reader->blocks[index];
    CellWorker *worker = &scan->workers[worker_index];
    if (index > scan->failed_block || worker->fault)
        return;
    RowCursor cursor = rows_begin(reader, block);
    size_t first_word = worker->words.count, step = batch_rows(reader->table);
    size_t rows = MIN(block->rows, scan->rows - block->first_row);
    for (size_t done = 0; done < rows; done += step) {
        if (!progress_check(reader->report->progress, &worker->error))
            return;
        if (!prepare_worker(scan, worker) ||
            !read_batch(scan, worker, &cursor, block->first_row + done, MIN(step, rows - done))) {
            worker->fault = cursor.row;
            scan->failed_block = index;
            return;
        }
    }
    progress_advance(reader->report->progress, rows);
    scan->ranges[index] = (WordRange){&worker->words, first_word, worker->words.count};
    if (rows == block->rows)
        input_release_pages(&reader->input, block->text);
}

static void clear_workers(CellScan *scan)
{
    for (size_t worker = 0; worker < parallel_workers(); worker++) {
        words_free(&scan->workers[worker].words);
        scan->workers[worker].fields = NULL;
    }
}

static bool report_first_fault(const CellScan *scan)
{
    const CellWorker *first = NULL;
    for (size_t index = 0; index < parallel_workers(); index++) {
        const CellWorker *worker = &scan->workers[index];
        if (worker->fault && (!first || worker->fault < first->fault))
            first = worker;
    }
    if (!first)
        return true;
    *scan->reader->error = first->error;
    return reader_fail_at(scan->reader, first->fault);
}

// Dates that a declaration or a training table has a say in are left to infer_dates.
static CellReading needed_reading(const CellScan *scan, size_t column)
{
    const Reader *reader = scan->reader;
    ExpectedKind expected = reader->columns[column].expected;
    if (expected == EXPECT_TEXT || scan->found[column] & FOUND_WORD)
        return READ_WORDS;
    if (!(scan->found[column] & FOUND_DATE))
        return READ_NUMBERS;
    bool is_free = expected == EXPECT_ANYTHING && !reader->training && reader->table->rows > 1;
    return is_free ? READ_DATES : READ_WORDS;
}

// True if some column must be read in another way than before.
static bool choose_readings(CellScan *scan)
{
    size_t width = scan->reader->table->column_count, count = 0;
    size_t *columns = ARENA_NEW(&scan->reader->arena, size_t, width);
    bool changed = false;
    for (size_t column = 0; column < width; column++) {
        CellReading reading = needed_reading(scan, column);
        changed |= reading != scan->readings[column];
        scan->readings[column] = reading;
        if (reading == READ_WORDS)
            columns[count++] = column;
    }
    scan->texts = (Columns){columns, count};
    return changed;
}

static bool read_first_rows(CellScan *scan, size_t rows)
{
    Reader *reader = scan->reader;
    clear_workers(scan);
    scan->rows = rows;
    size_t blocks = 0;
    while (blocks < reader->block_count && reader->blocks[blocks].first_row < rows)
        blocks++;
    progress_plan(reader->report->progress, "reading", rows);
    parallel_for(blocks, read_block, scan);
    return report_first_fault(scan) && reader_check_cancel(reader);
}

// The first few rows show most columns' kinds, so that the whole file is seldom read twice.
static bool read_all_rows(CellScan *scan)
{
    size_t rows = scan->reader->table->rows;
    choose_readings(scan);
    if (!read_first_rows(scan, MIN(1 + rows / 16, TRIAL_ROWS)))
        return false;
    choose_readings(scan);
    do {
        if (!read_first_rows(scan, rows))
            return false;
    } while (choose_readings(scan));
    return true;
}

static void recode_block(void *context, size_t index, size_t worker)
{
    (void)worker;
    const CellScan *scan = context;
    const RowBlock *block = &scan->reader->blocks[index];
    if (!block->rows || !progress_advance(scan->reader->report->progress, 0))
        return;
    const uint32_t *levels = scan->ranges[index].list->levels;
    for (size_t row = block->first_row; row < block->first_row + block->rows; row++) {
        double *cells = builder_cell(scan->reader->table, row, 0);
        for (size_t i = 0; i < scan->texts.count; i++) {
            double *cell = &cells[scan->texts.items[i]];
            uint32_t level = levels[(uint32_t)*cell];
            *cell = level ? (double)(level - 1) : NAN;
        }
    }
}

static bool make_levels(CellScan *scan)
{
    Reader *reader = scan->reader;
    if (scan->texts.count) {
        if (!words_merge(reader, scan->ranges, scan->texts))
            return false;
        parallel_for(reader->block_count, recode_block, scan);
    }
    for (size_t column = 0; column < reader->table->column_count; column++) {
        Column *own = &reader->table->columns[column];
        own->kind = own->level_count ? COLUMN_TEXT : COLUMN_NUMBER;
        own->has_missing |= (scan->found[column] & FOUND_MISSING) != 0;
        reader->columns[column].has_plain_dates = scan->readings[column] == READ_DATES;
    }
    return reader_check_cancel(reader);
}

bool reader_read_cells(Reader *reader)
{
    assert(reader->format->split_row && reader->blocks);
    Arena *arena = &reader->arena;
    size_t width = reader->table->column_count;
    CellScan scan = {.reader = reader,
                     .readings = ARENA_NEW(arena, CellReading, width),
                     .found = ARENA_NEW(arena, atomic_uint, width),
                     .workers = ARENA_TRY(arena, CellWorker, parallel_workers(), reader->error),
                     .ranges = ARENA_NEW(arena, WordRange, reader->block_count),
                     .failed_block = SIZE_MAX};
    if (!scan.workers)
        return false;
    bool ok = read_all_rows(&scan) && make_levels(&scan);
    clear_workers(&scan);
    return ok;
}
