// The scan: every training row is scored against every query, in narrow numbers.
//
// A thread takes a block of queries, and passes each cache-sized chunk of panels by all its tiles
// before it fetches the next. Euclidean distance may go through two sieves: bytes multiply twice as
// fast as shorts but let too many rows through, so those few are scored again in shorts.
#include "core/metric/loops.h"
#include "panels.h"
#include "shortlist.h"

#include "knnlab/base/parallel.h"

#include <string.h>

enum {
    CHUNK_BYTES = 24 << 10,
    MOST_CHUNK_ROWS = 1024,
    FEWEST_BLOCK_QUERIES = 16,
    MOST_BLOCK_QUERIES = 256,
    TRIAL_QUERIES = 16,
    QUERY_CYCLES = 2000,            // for the shortlist
    THREAD_CYCLES = 150000,         // less work is not worth waking a thread for
    FEWEST_TWO_SIEVE_QUERIES = 200, // fewer do not repay the second encoding
    FEWEST_TWO_SIEVE_ROWS = 3000,
};

typedef struct {
    Shortlist list;
    // With two sieves: the query's slack in the front one, and its limit there for `limit_behind`.
    double front_slack;
    int32_t front_limit, limit_behind;
    size_t first_new; // the hits from here on have only their front score
} Query;

typedef struct {
    _Alignas(64) Nearest nearest;
    Query *queries;                       // a block; those still to be answered come first
    uint32_t *front_words, *behind_words; // of those
    double *room;
    size_t rescored;
} Worker;

typedef struct {
    Screen screen;
    Panels panels;
    Worker *workers;
    size_t rows, chunk_rows, block_queries;
    atomic_size_t answered, given_up, rescored;
} Scan;

double scan_cycles(const Space *space, size_t rows)
{
    static const double PER_NUMBER[] = {
        [FLOAT_SQUARES] = 0.035, [FLOAT_GAPS] = 0.025,   [FLOAT_LARGEST] = 0.1,
        [FLOAT_POWERS] = 0.4,    [FLOAT_CANBERRA] = 0.4, [FLOAT_BRAYCURTIS] = 0.2};
    return (double)rows * (0.15 + (double)space->numbers * PER_NUMBER[space->formula] +
                           (space->codes ? 0.3 + (double)space->codes * 0.02 : 0));
}

// How many rows a query can afford to score again, out of what the front sieve saves.
static double affordable_rescores(const Space *space, size_t rows)
{
    double numbers = (double)space->numbers;
    return (double)rows * (0.02 * numbers - 0.35) / (25 + numbers / 8);
}

// Where rounding blurs more rows than this together, a finer sieve costs less than measuring them.
static size_t affordable_crowd(const Search *search)
{
    return 4 * search->k + 64 + search->train->rows / 64;
}

bool scan_may_pay(const Job *job, const Sieve *sieve, const Sieve *coarse)
{
    size_t rows = job->search->train->rows;
    double k = (double)most(job->search->k, 1);
    if (k * sieve_blur(sieve) > (double)affordable_crowd(job->search))
        return false;
    if (job->route == ROUTE_CROWDS)
        return shortlist_share(job, MOST_BLOCK_QUERIES) < rows / 2;
    if (!coarse)
        return true;
    // The rank that a shortlist keeps, summed over the doublings of the rows seen.
    double hits = (k + 7 * sqrt(k) + smaller(k, 4) * log((double)rows)) * sieve_blur(coarse);
    return sieve->kernels->multiplies_bytes && job->pending_count >= FEWEST_TWO_SIEVE_QUERIES &&
           rows >= FEWEST_TWO_SIEVE_ROWS && hits < affordable_rescores(sieve->space, rows);
}

static int32_t front_limit(const Panels *panels, Query *query)
{
    int32_t limit = query->list.hits.limit;
    if (panels->behind && limit != query->limit_behind) {
        query->limit_behind = limit;
        query->front_limit =
            sieve_coarse_limit(panels->front, query->front_slack, panels->behind, limit);
    }
    return panels->behind ? query->front_limit : limit;
}

// Scores the slots from `first` to `end` against `count` queries, from number `start` of the block.
static void scan_tile(const Scan *scan, Worker *own, size_t start, size_t count, size_t first,
                      size_t end)
{
    const Sieve *front = scan->panels.front, *behind = scan->panels.behind;
    const Kernels *kernels = front->kernels;
    Hits found[MAX_LANES];
    bool any_open = false;
    double seen = (double)first / (double)scan->rows;
    for (size_t q = 0; q < count; q++) {
        Query *query = &own->queries[start + q];
        query->list.seen = seen;
        shortlist_review(&query->list, &scan->screen,
                         least(scan->chunk_rows, scan->rows) + RUN_ROWS);
        found[q] = query->list.hits;
        found[q].limit = front_limit(&scan->panels, query);
        any_open |= !shortlist_given_up(&query->list);
    }
    if (!any_open)
        return;
    for (size_t q = count; q < kernels->tile_queries; q++)
        found[q] = (Hits){.limit = -1};
    kernels->scan(&front->recipe, scan->panels.words, first, end,
                  own->front_words + start * front->words, found);
    for (size_t q = 0; q < count; q++) {
        Hits *hits = &own->queries[start + q].list.hits;
        size_t before = hits->count;
        hits->count = found[q].count;
        while (end == scan->rows && hits->count > before && hits->slots[hits->count - 1] >= end)
            hits->count--; // an empty slot of the last panel
        own->queries[start + q].first_new = before;
        for (size_t i = before; behind && i < hits->count; i++)
            fetch(scan->panels.behind_rows + hits->slots[i] * behind->words,
                  behind->words * sizeof(uint32_t));
    }
}

// This waits until the whole block has scanned a chunk, by when the rows have been fetched.
static void rescore_block(const Scan *scan, Worker *own, size_t count)
{
    const Sieve *behind = scan->panels.behind;
    for (size_t q = 0; q < count; q++) {
        Query *query = &own->queries[q];
        Hits *hits = &query->list.hits;
        if (hits->count <= query->first_new)
            continue;
        own->rescored += hits->count - query->first_new;
        behind->kernels->rescore(behind->words, scan->panels.behind_rows,
                                 own->behind_words + q * behind->words, hits, query->first_new);
    }
}

// Chunks start small, because until the first limit is set every row is a hit.
static bool scan_rows(const Scan *scan, Worker *own, size_t count)
{
    size_t tile = scan->screen.sieve->kernels->tile_queries, words = scan->panels.front->words;
    // What is left of earlier queries could score below 0, and so within any limit.
    memset(own->front_words + count * words, 0, tile * words * sizeof(uint32_t));
    for (size_t first = 0, end; first < scan->rows; first = end) {
        end = least(first + least(most(first, RUN_ROWS), scan->chunk_rows), scan->rows);
        if (!progress_advance(scan->screen.job->search->progress, 0))
            return false;
        for (size_t start = 0; start < count && !job_cancelled(scan->screen.job); start += tile)
            scan_tile(scan, own, start, least(tile, count - start), first, end);
        if (scan->panels.behind)
            rescore_block(scan, own, count);
    }
    return true;
}

// Writes the words of a query for its place in the block, and returns its slack for the shortlist.
static double encode_query(const Scan *scan, Worker *own, size_t place, size_t number)
{
    const Sieve *front = scan->panels.front, *behind = scan->panels.behind;
    const double *row = matrix_row(scan->screen.job->search->queries, number);
    Point point = space_point(front->space, row, true, own->room);
    Query *query = &own->queries[place];
    query->front_slack = sieve_encode(front, point, own->front_words + place * front->words);
    query->front_limit = query->limit_behind = NO_LIMIT;
    return behind ? sieve_encode(behind, point, own->behind_words + place * behind->words)
                  : query->front_slack;
}

static bool is_too_coarse(const Scan *scan)
{
    size_t answered = scan->answered, given_up = scan->given_up;
    if (scan->screen.job->stubborn || answered + given_up < TRIAL_QUERIES)
        return false;
    double affordable = affordable_rescores(scan->screen.sieve->space, scan->rows);
    return given_up > answered ||
           (scan->panels.behind && (double)scan->rescored > 2 * affordable * (double)answered);
}

// Returns how many queries must go round again; they are moved to the front of the block.
static size_t finish_queries(Scan *scan, size_t worker, size_t count)
{
    Worker *own = &scan->workers[worker];
    size_t again = 0, answered = 0;
    for (size_t q = 0; q < count && !job_cancelled(scan->screen.job); q++) {
        Verdict verdict =
            shortlist_finish(&own->queries[q].list, &scan->screen, worker, &own->nearest);
        answered += verdict == VERDICT_ANSWERED;
        if (verdict != VERDICT_AGAIN)
            continue;
        Query moved = own->queries[q];
        own->queries[q] = own->queries[again];
        own->queries[again] = moved;
        encode_query(scan, own, again++, moved.list.query);
    }
    progress_advance(scan->screen.job->search->progress, answered);
    scan->answered += answered;
    scan->given_up += count - answered - again;
    scan->rescored += own->rescored;
    own->rescored = 0;
    return again;
}

static void answer_block(void *context, size_t block, size_t worker)
{
    Scan *scan = context;
    if (is_too_coarse(scan))
        return;
    const Job *job = scan->screen.job;
    Worker *own = &scan->workers[worker];
    const uint32_t *numbers = job->pending + block * scan->block_queries;
    size_t count = least(scan->block_queries, job->pending_count - block * scan->block_queries);
    for (size_t q = 0; q < count && !job_cancelled(job); q++)
        shortlist_start(&own->queries[q].list, &scan->screen, numbers[q],
                        encode_query(scan, own, q, numbers[q]));
    while (count > 0 && scan_rows(scan, own, count))
        count = finish_queries(scan, worker, count);
}

// Blocks are large, so that rows are fetched seldom, and come out even among the threads.
static size_t choose_block(const Job *job, const Sieve *sieve)
{
    size_t largest = least(MOST_BLOCK_QUERIES, most(4 * sieve->words, 64));
    if (job->route == ROUTE_CROWDS)
        largest = sieve->kernels->tile_queries;
    while (largest > 1 && shortlist_share(job, largest) < 4 * job->search->k + MOST_CHUNK_ROWS)
        largest /= 2;
    size_t rounds = most(divide_up(job->pending_count, largest * job->workers), 4);
    double cycles = QUERY_CYCLES + scan_cycles(sieve->space, job->search->train->rows);
    size_t fewest = most(FEWEST_BLOCK_QUERIES, (size_t)(THREAD_CYCLES / cycles));
    size_t even = least(most(divide_up(job->pending_count, rounds * job->workers), fewest),
                        job->pending_count);
    size_t tile = sieve->kernels->tile_queries;
    return least(divide_up(even, tile) * tile, largest);
}

static bool equip(Scan *scan, Arena *arena, Error *error)
{
    const Sieve *front = scan->panels.front, *behind = scan->panels.behind;
    size_t workers = scan->screen.job->workers, block = scan->block_queries;
    scan->workers = ARENA_TRY(arena, Worker, workers, error);
    if (!scan->workers)
        return false;
    for (Worker *own = scan->workers; own < scan->workers + workers; own++) {
        own->queries = ARENA_NEW(arena, Query, block);
        own->room = ARENA_TRY(arena, double, front->space->numbers, error);
        own->front_words = ARENA_TRY(arena, uint32_t, (block + MAX_LANES) * front->words, error);
        own->behind_words = ARENA_TRY(arena, uint32_t, behind ? block * behind->words : 0, error);
        if (!own->room || !own->front_words || !own->behind_words)
            return false;
    }
    return true;
}

bool scan_answer(Job *job, Sieve *sieve, Sieve *coarse, Arena *arena, Error *error)
{
    Sieve *front = coarse ? coarse : sieve;
    size_t chunk_runs = divide_up(CHUNK_BYTES, RUN_ROWS * front->words * sizeof(uint32_t));
    Scan scan = {.screen = {.job = job, .sieve = sieve},
                 .panels = {.front = front, .behind = coarse ? sieve : NULL},
                 .rows = job->search->train->rows,
                 .chunk_rows = least(RUN_ROWS * chunk_runs, MOST_CHUNK_ROWS),
                 .block_queries = choose_block(job, sieve)};
    if (!equip(&scan, arena, error) || !panels_pack(&scan.panels, job, arena, error))
        return false;
    scan.screen.rows = scan.panels.rows;
    scan.screen.crowd = shortlist_crowd(job, scan.block_queries);
    bool rounds = is_integer(sieve->recipe.formula) && sieve->row_slack > 0.01;
    if (rounds && !job->stubborn)
        scan.screen.crowd = least(scan.screen.crowd, affordable_crowd(job->search));

    parallel_for(divide_up(job->pending_count, scan.block_queries), answer_block, &scan);
    for (Worker *own = scan.workers; own < scan.workers + job->workers; own++) {
        for (size_t q = 0; q < scan.block_queries; q++)
            shortlist_free(&own->queries[q].list);
        nearest_free(&own->nearest);
    }
    return true;
}
