// The scan: every training row is scored against every query, in narrow numbers.
//
// A thread takes a block of queries, and passes each cache-sized chunk of panels by all its tiles
// before it fetches the next. Euclidean distance may go through two quantizers: bytes multiply
// twice as fast as shorts but let too many rows through, so those that are left at the end are
// scored again in shorts.
#include "core/metric/loops.h"
#include "packing.h"
#include "shortlist.h"

#include "knnlab/base/parallel.h"

#include <string.h>

enum {
    CHUNK_BYTES = 48 << 10,
    MOST_CHUNK_ROWS = 1024,
    FEWEST_BLOCK_QUERIES = 16,
    MOST_BLOCK_QUERIES = 256,
    TRIAL_QUERIES = 16,
    SCALING_WORDS = 8,      // the floats of SCALED_BYTES cost as much as so many words
    QUERY_CYCLES = 2000,    // for the shortlist
    THREAD_CYCLES = 150000, // less work is not worth waking a thread for
};

typedef struct {
    _Alignas(64) Nearest nearest;
    Shortlist *lists; // of a block of queries; those still to be answered come first
    uint32_t *words;  // of those
    double *scratch;
} ScanWorker;

typedef struct {
    Screening screening;
    const uint32_t *panels;
    ScanWorker *workers;
    size_t rows, chunk_rows, block_queries;
    atomic_size_t answered, given_up;
    atomic_size_t second_looks; // at rows that only the coarseness of bytes let through
} ScanSearch;

double scan_cycles(const Quantizer *quantizer, size_t rows)
{
    // For a vector of rows. Squares and gaps are taken to be in bytes or shorts.
    static const double PER_NUMBER[] = {
        [FLOAT_SQUARES] = 0.2, [FLOAT_GAPS] = 0.2,   [FLOAT_LARGEST] = 1,
        [FLOAT_POWERS] = 4,    [FLOAT_CANBERRA] = 4, [FLOAT_BRAYCURTIS] = 2};
    const Embedding *embedding = quantizer->embedding;
    double numbers = (double)embedding->numbers * PER_NUMBER[embedding->formula];
    double codes = embedding->codes ? 3 + (double)embedding->codes * 0.2 : 0;
    return (double)rows / (double)quantizer->kernels->float_lanes * (1.2 + numbers + codes);
}

// The cycles that a query saves by scanning bytes and not shorts.
static double saved_by_bytes(const Quantizer *quantizer, size_t rows)
{
    const Kernels *kernels = quantizer->kernels;
    size_t numbers = quantizer->embedding->numbers;
    double words = (double)(divide_up(numbers, 2) - divide_up(numbers, 4));
    if (quantizer->format.formula == BYTE_SQUARES && !kernels->has_dot_product)
        words = kernels->multiplies_bytes ? larger(words - 1, 0) : 0; // widening costs a word
    if (quantizer->format.formula == SCALED_BYTES)
        words -= SCALING_WORDS;
    return (double)rows * words * 0.6 / (double)kernels->float_lanes;
}

// The cycles that it takes to look again at a row that bytes let through.
static double second_look_cycles(const Embedding *embedding, bool in_shorts)
{
    double numbers = (double)embedding->numbers;
    return 100 + (in_shorts ? numbers / 4 : 20 + 2 * numbers);
}

// Where rounding makes more rows than this look tied, a finer quantizer costs less than measuring
// them.
static size_t affordable_hits(const Search *search)
{
    return 4 * search->k + 64 + search->train->rows / 64;
}

// About how many rows pass for each query.
static double expected_hits(const Search *search, const Quantizer *quantizer)
{
    double k = (double)most(search->k, 1);
    return k * quantizer_excess(quantizer, k / (double)search->train->rows);
}

// What a query pays for the coarseness of bytes, with or without a second pass in shorts.
static double coarseness_cycles(const SearchState *state, const Quantizer *bytes, bool in_shorts)
{
    const Embedding *embedding = bytes->embedding;
    double k = (double)most(state->search->k, 1), hits = expected_hits(state->search, bytes);
    if (!in_shorts)
        return (hits - k) * second_look_cycles(embedding, false);
    double encoding = (double)state->search->train->rows * (60 + (double)embedding->numbers);
    return hits * second_look_cycles(embedding, true) + encoding / (double)state->pending_count;
}

bool scan_may_pay(const SearchState *state, const Quantizer *quantizer)
{
    size_t rows = state->search->train->rows;
    if (expected_hits(state->search, quantizer) > (double)affordable_hits(state->search))
        return false;
    if (state->route == ROUTE_MANY_NEIGHBORS)
        return shortlist_share(state, MOST_BLOCK_QUERIES) < rows / 2;
    if (!is_bytes(quantizer->format.formula))
        return true;
    double saved = saved_by_bytes(quantizer, rows),
           one_pass = coarseness_cycles(state, quantizer, false);
    if (quantizer->format.formula == BYTE_GAPS)
        return one_pass <= saved;
    if (quantizer->embedding->near == 0 && !quantizer->embedding->whole)
        return false; // without a probe, the excess is unknown
    if (quantizer->format.formula == SCALED_BYTES)
        return quantizer->embedding->near > 0 && quantizer_has_outliers(quantizer) &&
               one_pass < saved;
    double two_passes = coarseness_cycles(state, quantizer, true);
    return state->route == ROUTE_TWO_PASSES ? two_passes < saved
                                            : one_pass < smaller(saved, two_passes);
}

// Scores the slots from `first` to `end` against `count` queries, from number `start` of the block.
static void scan_tile(const ScanSearch *scan, ScanWorker *own, size_t start, size_t count,
                      size_t first, size_t end)
{
    const Quantizer *quantizer = scan->screening.quantizer;
    Shortlist *lists = own->lists + start;
    Hits found[MAX_LANES];
    bool any_open = false;
    double seen = (double)first / (double)scan->rows;
    for (size_t q = 0; q < count; q++) {
        lists[q].seen = seen;
        shortlist_review(&lists[q], &scan->screening,
                         least(scan->chunk_rows, scan->rows) + RUN_ROWS);
        found[q] = lists[q].hits;
        any_open |= !shortlist_given_up(&lists[q]);
    }
    if (!any_open)
        return;
    for (size_t q = count; q < quantizer->kernels->tile_queries; q++)
        found[q] = (Hits){.limit = -1};
    quantizer->kernels->scan(&quantizer->format, scan->panels, first, end,
                             own->words + start * quantizer->words, found);
    for (size_t q = 0; q < count; q++) {
        Hits *hits = &lists[q].hits;
        hits->count = found[q].count;
        while (end == scan->rows && hits->count > 0 && hits->slots[hits->count - 1] >= end)
            hits->count--; // an empty slot of the last panel
    }
}

// Chunks start small, because until the first limit is set every row is a hit.
static bool scan_rows(const ScanSearch *scan, ScanWorker *own, size_t count)
{
    size_t tile = scan->screening.quantizer->kernels->tile_queries,
           words = scan->screening.quantizer->words;
    // A tile is filled up with copies: other words could score below 0, and so within any limit.
    for (size_t q = count; q < count + tile; q++)
        memcpy(own->words + q * words, own->words, words * sizeof(uint32_t));
    for (size_t first = 0, end; first < scan->rows; first = end) {
        end = least(first + least(most(first, RUN_ROWS), scan->chunk_rows), scan->rows);
        if (!progress_advance(scan->screening.state->search->progress, 0))
            return false;
        for (size_t start = 0; start < count && !search_cancelled(scan->screening.state);
             start += tile)
            scan_tile(scan, own, start, least(tile, count - start), first, end);
    }
    return true;
}

// Writes the words of a query for its place in the block, and returns its slack.
static double encode_query(const ScanSearch *scan, ScanWorker *own, size_t place, size_t number)
{
    const Quantizer *quantizer = scan->screening.quantizer, *fine = scan->screening.fine;
    const double *row = matrix_row(scan->screening.state->search->queries, number);
    EmbeddedRow point = embedding_point(quantizer->embedding, row, true, own->scratch);
    if (fine)
        own->lists[place].fine_slack = quantizer_encode(fine, &point, own->lists[place].fine_words);
    return quantizer_encode(quantizer, &point, own->words + place * quantizer->words);
}

static bool rounds_rows(const Quantizer *quantizer)
{
    KernelFormula formula = quantizer->format.formula;
    return formula == SCALED_BYTES || (is_integer(formula) && quantizer->row_slack > 0.01);
}

static bool is_too_coarse(const ScanSearch *scan)
{
    size_t answered = scan->answered, given_up = scan->given_up;
    if (scan->screening.state->forced || answered + given_up < TRIAL_QUERIES)
        return false;
    const Quantizer *quantizer = scan->screening.quantizer;
    double looking = (double)scan->second_looks *
                     second_look_cycles(quantizer->embedding, scan->screening.fine != NULL);
    return given_up > answered ||
           looking > 2 * saved_by_bytes(quantizer, scan->rows) * (double)answered;
}

// Returns how many queries must go round again; they are moved to the front of the block.
static size_t finish_queries(ScanSearch *scan, size_t worker, size_t count)
{
    ScanWorker *own = &scan->workers[worker];
    size_t again = 0, answered = 0, in_vain = 0;
    for (size_t q = 0; q < count && !search_cancelled(scan->screening.state); q++) {
        ShortlistStatus status =
            shortlist_finish(&own->lists[q], &scan->screening, worker, &own->nearest);
        answered += status == SHORTLIST_ANSWERED;
        if (status == SHORTLIST_ANSWERED)
            in_vain += own->lists[q].hits.count - own->nearest.count;
        if (status != SHORTLIST_AGAIN)
            continue;
        Shortlist moved = own->lists[q];
        own->lists[q] = own->lists[again];
        own->lists[again] = moved;
        encode_query(scan, own, again++, moved.query);
    }
    progress_advance(scan->screening.state->search->progress, answered);
    scan->answered += answered;
    scan->given_up += count - answered - again;
    const Quantizer *quantizer = scan->screening.quantizer;
    if (is_bytes(quantizer->format.formula) && rounds_rows(quantizer))
        scan->second_looks += in_vain;
    return again;
}

// Blocks share the tiles evenly, so that no thread is left waiting after a short last block.
static size_t block_start(const ScanSearch *scan, size_t block)
{
    size_t queries = scan->screening.state->pending_count;
    size_t tile = least(scan->screening.quantizer->kernels->tile_queries, scan->block_queries);
    size_t blocks = divide_up(queries, scan->block_queries);
    return least(block * divide_up(queries, tile) / blocks * tile, queries);
}

static void answer_block(void *context, size_t block, size_t worker)
{
    ScanSearch *scan = context;
    if (is_too_coarse(scan))
        return;
    const SearchState *state = scan->screening.state;
    ScanWorker *own = &scan->workers[worker];
    const uint32_t *numbers = state->pending + block_start(scan, block);
    size_t count = block_start(scan, block + 1) - block_start(scan, block);
    for (size_t q = 0; q < count && !search_cancelled(state); q++)
        shortlist_start(&own->lists[q], &scan->screening, numbers[q],
                        encode_query(scan, own, q, numbers[q]));
    while (count > 0 && scan_rows(scan, own, count))
        count = finish_queries(scan, worker, count);
}

// Blocks are large, so that rows are fetched seldom, and come out even among the threads.
static size_t choose_block(const SearchState *state, const Quantizer *quantizer)
{
    size_t largest = least(MOST_BLOCK_QUERIES, most(4 * quantizer->words, 64));
    if (state->route == ROUTE_MANY_NEIGHBORS)
        largest = quantizer->kernels->tile_queries;
    while (largest > 1 && shortlist_share(state, largest) < 4 * state->search->k + MOST_CHUNK_ROWS)
        largest /= 2;
    size_t rounds = most(divide_up(state->pending_count, largest * state->workers), 4);
    double cycles = QUERY_CYCLES + scan_cycles(quantizer, state->search->train->rows);
    size_t fewest = most(FEWEST_BLOCK_QUERIES, (size_t)(THREAD_CYCLES / cycles));
    size_t even = least(most(divide_up(state->pending_count, rounds * state->workers), fewest),
                        state->pending_count);
    size_t tile = quantizer->kernels->tile_queries;
    size_t block = least(divide_up(even, tile) * tile, largest);
    return block < tile ? block : block - block % tile;
}

static bool allocate_workers(ScanSearch *scan, Arena *arena, Error *error)
{
    const Quantizer *quantizer = scan->screening.quantizer, *fine = scan->screening.fine;
    size_t fine_words = fine ? fine->words : 0;
    size_t workers = scan->screening.state->workers, block = scan->block_queries;
    scan->workers = ARENA_TRY(arena, ScanWorker, workers, error);
    if (!scan->workers)
        return false;
    for (ScanWorker *own = scan->workers; own < scan->workers + workers; own++) {
        own->lists = ARENA_NEW(arena, Shortlist, block);
        own->scratch = ARENA_TRY(arena, double, quantizer->embedding->numbers, error);
        own->words = ARENA_TRY(arena, uint32_t, (block + MAX_LANES) * quantizer->words, error);
        uint32_t *room = ARENA_TRY(arena, uint32_t, block * fine_words, error);
        if (!own->scratch || !own->words || !room)
            return false;
        for (size_t q = 0; q < block; q++)
            own->lists[q].fine_words = room + q * fine_words;
    }
    return true;
}

bool scan_answer(SearchState *state, Quantizer *quantizer, Quantizer *fine, Arena *arena,
                 Error *error)
{
    PackedRows packed = {.quantizer = quantizer, .fine = fine};
    if (!pack_rows(&packed, state, arena, error))
        return false;
    size_t chunk_runs = divide_up(CHUNK_BYTES, RUN_ROWS * quantizer->words * sizeof(uint32_t));
    ScanSearch scan = {.screening = {.state = state,
                                     .quantizer = quantizer,
                                     .step = packed.step,
                                     .fine = fine,
                                     .fine_rows = packed.fine_rows},
                       .panels = packed.panels,
                       .rows = state->search->train->rows,
                       .chunk_rows = least(RUN_ROWS * chunk_runs, MOST_CHUNK_ROWS),
                       .block_queries = choose_block(state, quantizer)};
    if (!allocate_workers(&scan, arena, error))
        return false;
    scan.screening.most_hits = shortlist_most_hits(state, scan.block_queries);
    if (rounds_rows(quantizer) && !state->forced)
        scan.screening.most_hits = least(scan.screening.most_hits, affordable_hits(state->search));

    parallel_for(divide_up(state->pending_count, scan.block_queries), answer_block, &scan);
    for (ScanWorker *own = scan.workers; own < scan.workers + state->workers; own++) {
        for (size_t q = 0; q < scan.block_queries; q++)
            shortlist_free(&own->lists[q]);
        nearest_free(&own->nearest);
    }
    return true;
}
