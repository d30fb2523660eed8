// The scan: every training row is scored against every query, in narrow numbers.
//
// A thread takes a block of queries, and passes each cache-sized chunk of panels by all its tiles
// before it fetches the next. Euclidean distance may go through two quantizers: bytes multiply
// twice as fast as shorts but let too many rows through, so those few are scored again in shorts.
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
    QUERY_CYCLES = 2000,    // for the shortlist
    THREAD_CYCLES = 150000, // less work is not worth waking a thread for
};

typedef struct {
    Shortlist list;
    // With two quantizers: the query's slack in the primary one, and its limit there for
    // `limit_secondary`.
    double primary_slack;
    int32_t primary_limit, limit_secondary;
    size_t first_new; // the hits from here on have only their primary score
} ScanQuery;

typedef struct {
    _Alignas(64) Nearest nearest;
    ScanQuery *queries;                        // a block; those still to be answered come first
    uint32_t *primary_words, *secondary_words; // of those
    double *scratch;
    size_t second_looks; // at rows that only the coarseness of bytes let through
} ScanWorker;

typedef struct {
    Screening screening;
    PackedRows packed;
    ScanWorker *workers;
    size_t rows, chunk_rows, block_queries;
    atomic_size_t answered, given_up, second_looks;
} ScanSearch;

double scan_cycles(const Embedding *embedding, size_t rows)
{
    static const double PER_NUMBER[] = {
        [FLOAT_SQUARES] = 0.035, [FLOAT_GAPS] = 0.025,   [FLOAT_LARGEST] = 0.1,
        [FLOAT_POWERS] = 0.4,    [FLOAT_CANBERRA] = 0.4, [FLOAT_BRAYCURTIS] = 0.2};
    return (double)rows * (0.15 + (double)embedding->numbers * PER_NUMBER[embedding->formula] +
                           (embedding->codes ? 0.3 + (double)embedding->codes * 0.02 : 0));
}

// The cycles that a query saves by squaring bytes and not shorts.
static double saved_by_bytes(const Quantizer *quantizer, size_t rows)
{
    const Kernels *kernels = quantizer->kernels;
    size_t numbers = quantizer->embedding->numbers;
    double words = (double)(divide_up(numbers, 2) - divide_up(numbers, 4));
    if (!kernels->has_dot_product)
        words = kernels->multiplies_bytes ? larger(words - 1, 0) : 0; // widening costs a word
    return (double)rows * words * 0.6 / (double)kernels->float_lanes;
}

// The cycles that it takes to look again at a row that bytes let through.
static double second_look_cycles(const Embedding *embedding, bool in_shorts)
{
    double numbers = (double)embedding->numbers;
    return in_shorts ? 40 + numbers / 8 : 120 + 3 * numbers;
}

// Where rounding makes more rows than this look tied, a finer quantizer costs less than measuring
// them.
static size_t affordable_hits(const Search *search)
{
    return 4 * search->k + 64 + search->train->rows / 64;
}

// What a query pays for a pass in bytes and a second in shorts, beyond the first pass.
static double second_pass_cycles(const SearchState *state, const Quantizer *bytes)
{
    double k = (double)most(state->search->k, 1), rows = (double)state->search->train->rows;
    // The rank that a shortlist keeps, summed over the doublings of the rows seen.
    double hits = (k + 7 * sqrt(k) + smaller(k, 4) * log(rows)) * quantizer_excess(bytes);
    double encoding = rows * (60 + (double)bytes->embedding->numbers);
    return hits * second_look_cycles(bytes->embedding, true) +
           encoding / (double)state->pending_count;
}

bool scan_may_pay(const SearchState *state, const Quantizer *quantizer, const Quantizer *coarse)
{
    size_t rows = state->search->train->rows;
    double k = (double)most(state->search->k, 1), in_vain = k * (quantizer_excess(quantizer) - 1);
    if (k + in_vain > (double)affordable_hits(state->search))
        return false;
    if (state->route == ROUTE_MANY_NEIGHBORS)
        return shortlist_share(state, MOST_BLOCK_QUERIES) < rows / 2;
    const Embedding *embedding = quantizer->embedding;
    bool squares_bytes = coarse || quantizer->format.formula == BYTE_SQUARES;
    if (!squares_bytes)
        return true;
    if (embedding->near == 0 && !embedding->whole)
        return false; // without a probe, the excess is unknown
    if (coarse)
        return second_pass_cycles(state, coarse) < saved_by_bytes(coarse, rows);
    return in_vain * second_look_cycles(embedding, false) <
           smaller(saved_by_bytes(quantizer, rows), second_pass_cycles(state, quantizer));
}

static int32_t primary_limit(const PackedRows *packed, ScanQuery *query)
{
    int32_t limit = query->list.hits.limit;
    if (packed->secondary && limit != query->limit_secondary) {
        query->limit_secondary = limit;
        query->primary_limit =
            quantizer_coarse_limit(packed->primary, query->primary_slack, packed->secondary, limit);
    }
    return packed->secondary ? query->primary_limit : limit;
}

// Scores the slots from `first` to `end` against `count` queries, from number `start` of the block.
static void scan_tile(const ScanSearch *scan, ScanWorker *own, size_t start, size_t count,
                      size_t first, size_t end)
{
    const Quantizer *primary = scan->packed.primary, *secondary = scan->packed.secondary;
    const Kernels *kernels = primary->kernels;
    Hits found[MAX_LANES];
    bool any_open = false;
    double seen = (double)first / (double)scan->rows;
    for (size_t q = 0; q < count; q++) {
        ScanQuery *query = &own->queries[start + q];
        query->list.seen = seen;
        shortlist_review(&query->list, &scan->screening,
                         least(scan->chunk_rows, scan->rows) + RUN_ROWS);
        found[q] = query->list.hits;
        found[q].limit = primary_limit(&scan->packed, query);
        any_open |= !shortlist_given_up(&query->list);
    }
    if (!any_open)
        return;
    for (size_t q = count; q < kernels->tile_queries; q++)
        found[q] = (Hits){.limit = -1};
    kernels->scan(&primary->format, scan->packed.words, first, end,
                  own->primary_words + start * primary->words, found);
    for (size_t q = 0; q < count; q++) {
        Hits *hits = &own->queries[start + q].list.hits;
        size_t before = hits->count;
        hits->count = found[q].count;
        while (end == scan->rows && hits->count > before && hits->slots[hits->count - 1] >= end)
            hits->count--; // an empty slot of the last panel
        own->queries[start + q].first_new = before;
        for (size_t i = before; secondary && i < hits->count; i++)
            fetch(scan->packed.secondary_rows + hits->slots[i] * secondary->words,
                  secondary->words * sizeof(uint32_t));
    }
}

// This waits until the whole block has scanned a chunk, by when the rows have been fetched.
static void rescore_block(const ScanSearch *scan, ScanWorker *own, size_t count)
{
    const Quantizer *secondary = scan->packed.secondary;
    for (size_t q = 0; q < count; q++) {
        ScanQuery *query = &own->queries[q];
        Hits *hits = &query->list.hits;
        if (hits->count <= query->first_new)
            continue;
        own->second_looks += hits->count - query->first_new;
        secondary->kernels->rescore(secondary->words, scan->packed.secondary_rows,
                                    own->secondary_words + q * secondary->words, hits,
                                    query->first_new);
    }
}

// Chunks start small, because until the first limit is set every row is a hit.
static bool scan_rows(const ScanSearch *scan, ScanWorker *own, size_t count)
{
    size_t tile = scan->screening.quantizer->kernels->tile_queries,
           words = scan->packed.primary->words;
    // A tile is filled up with copies: other words could score below 0, and so within any limit.
    for (size_t q = count; q < count + tile; q++)
        memcpy(own->primary_words + q * words, own->primary_words, words * sizeof(uint32_t));
    for (size_t first = 0, end; first < scan->rows; first = end) {
        end = least(first + least(most(first, RUN_ROWS), scan->chunk_rows), scan->rows);
        if (!progress_advance(scan->screening.state->search->progress, 0))
            return false;
        for (size_t start = 0; start < count && !search_cancelled(scan->screening.state);
             start += tile)
            scan_tile(scan, own, start, least(tile, count - start), first, end);
        if (scan->packed.secondary)
            rescore_block(scan, own, count);
    }
    return true;
}

// Writes the words of a query for its place in the block, and returns its slack for the shortlist.
static double encode_query(const ScanSearch *scan, ScanWorker *own, size_t place, size_t number)
{
    const Quantizer *primary = scan->packed.primary, *secondary = scan->packed.secondary;
    const double *row = matrix_row(scan->screening.state->search->queries, number);
    EmbeddedRow point = embedding_point(primary->embedding, row, true, own->scratch);
    ScanQuery *query = &own->queries[place];
    query->primary_slack =
        quantizer_encode(primary, point, own->primary_words + place * primary->words);
    query->primary_limit = query->limit_secondary = NO_LIMIT;
    return secondary
               ? quantizer_encode(secondary, point, own->secondary_words + place * secondary->words)
               : query->primary_slack;
}

static bool is_too_coarse(const ScanSearch *scan)
{
    size_t answered = scan->answered, given_up = scan->given_up;
    if (scan->screening.state->forced || answered + given_up < TRIAL_QUERIES)
        return false;
    const Quantizer *primary = scan->packed.primary;
    double looking = (double)scan->second_looks *
                     second_look_cycles(primary->embedding, scan->packed.secondary != NULL);
    return given_up > answered ||
           looking > 2 * saved_by_bytes(primary, scan->rows) * (double)answered;
}

// Returns how many queries must go round again; they are moved to the front of the block.
static size_t finish_queries(ScanSearch *scan, size_t worker, size_t count)
{
    ScanWorker *own = &scan->workers[worker];
    size_t again = 0, answered = 0;
    for (size_t q = 0; q < count && !search_cancelled(scan->screening.state); q++) {
        ShortlistStatus status =
            shortlist_finish(&own->queries[q].list, &scan->screening, worker, &own->nearest);
        answered += status == SHORTLIST_ANSWERED;
        if (status == SHORTLIST_ANSWERED &&
            scan->screening.quantizer->format.formula == BYTE_SQUARES)
            own->second_looks += own->queries[q].list.hits.count - own->nearest.count;
        if (status != SHORTLIST_AGAIN)
            continue;
        ScanQuery moved = own->queries[q];
        own->queries[q] = own->queries[again];
        own->queries[again] = moved;
        encode_query(scan, own, again++, moved.list.query);
    }
    progress_advance(scan->screening.state->search->progress, answered);
    scan->answered += answered;
    scan->given_up += count - answered - again;
    scan->second_looks += own->second_looks;
    own->second_looks = 0;
    return again;
}

static void answer_block(void *context, size_t block, size_t worker)
{
    ScanSearch *scan = context;
    if (is_too_coarse(scan))
        return;
    const SearchState *state = scan->screening.state;
    ScanWorker *own = &scan->workers[worker];
    const uint32_t *numbers = state->pending + block * scan->block_queries;
    size_t count = least(scan->block_queries, state->pending_count - block * scan->block_queries);
    for (size_t q = 0; q < count && !search_cancelled(state); q++)
        shortlist_start(&own->queries[q].list, &scan->screening, numbers[q],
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
    double cycles = QUERY_CYCLES + scan_cycles(quantizer->embedding, state->search->train->rows);
    size_t fewest = most(FEWEST_BLOCK_QUERIES, (size_t)(THREAD_CYCLES / cycles));
    size_t even = least(most(divide_up(state->pending_count, rounds * state->workers), fewest),
                        state->pending_count);
    size_t tile = quantizer->kernels->tile_queries;
    return least(divide_up(even, tile) * tile, largest);
}

static bool allocate_workers(ScanSearch *scan, Arena *arena, Error *error)
{
    const Quantizer *primary = scan->packed.primary, *secondary = scan->packed.secondary;
    size_t workers = scan->screening.state->workers, block = scan->block_queries;
    scan->workers = ARENA_TRY(arena, ScanWorker, workers, error);
    if (!scan->workers)
        return false;
    for (ScanWorker *own = scan->workers; own < scan->workers + workers; own++) {
        own->queries = ARENA_NEW(arena, ScanQuery, block);
        own->scratch = ARENA_TRY(arena, double, primary->embedding->numbers, error);
        own->primary_words =
            ARENA_TRY(arena, uint32_t, (block + MAX_LANES) * primary->words, error);
        own->secondary_words =
            ARENA_TRY(arena, uint32_t, secondary ? block * secondary->words : 0, error);
        if (!own->scratch || !own->primary_words || !own->secondary_words)
            return false;
    }
    return true;
}

bool scan_answer(SearchState *state, Quantizer *quantizer, Quantizer *coarse, Arena *arena,
                 Error *error)
{
    Quantizer *primary = coarse ? coarse : quantizer;
    size_t chunk_runs = divide_up(CHUNK_BYTES, RUN_ROWS * primary->words * sizeof(uint32_t));
    ScanSearch scan = {.screening = {.state = state, .quantizer = quantizer},
                       .packed = {.primary = primary, .secondary = coarse ? quantizer : NULL},
                       .rows = state->search->train->rows,
                       .chunk_rows = least(RUN_ROWS * chunk_runs, MOST_CHUNK_ROWS),
                       .block_queries = choose_block(state, quantizer)};
    if (!allocate_workers(&scan, arena, error) || !pack_rows(&scan.packed, state, arena, error))
        return false;
    scan.screening.rows = scan.packed.rows;
    scan.screening.most_hits = shortlist_most_hits(state, scan.block_queries);
    bool rounds = is_integer(quantizer->format.formula) && quantizer->row_slack > 0.01;
    if (rounds && !state->forced)
        scan.screening.most_hits = least(scan.screening.most_hits, affordable_hits(state->search));

    parallel_for(divide_up(state->pending_count, scan.block_queries), answer_block, &scan);
    for (ScanWorker *own = scan.workers; own < scan.workers + state->workers; own++) {
        for (size_t q = 0; q < scan.block_queries; q++)
            shortlist_free(&own->queries[q].list);
        nearest_free(&own->nearest);
    }
    return true;
}
