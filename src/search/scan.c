// The scan: every training row is scored against every query, in narrow numbers.
//
// The rows are packed into panels once. A thread then takes a block of queries, and passes each
// cache-sized chunk of panels by all its tiles before it fetches the next.
#include "shortlist.h"
#include "sums.h"

#include "knnlab/parallel.h"

#include <string.h>

enum {
    RUN_ROWS = 32, // rows that stay together; a whole number of panels in any instruction set
    CHUNK_BYTES = 24 << 10,
    MOST_CHUNK_ROWS = 1024,
    PACK_CELLS = 1 << 15,
    FEWEST_BLOCK_QUERIES = 16,
    MOST_BLOCK_QUERIES = 256,
    TRIAL_QUERIES = 16,
};

typedef struct {
    _Alignas(64) Nearest nearest;
    Shortlist *lists;
    Shortlist **open; // those of the block that are still to be answered
    uint32_t *words;  // of the open queries, or of a row that is being packed
    double *room;
    double row_slack;
} Worker;

typedef struct {
    Screen screen;
    Worker *workers;
    uint32_t *panels;
    size_t rows, pack_rows, chunk_rows, block_queries;
    atomic_size_t answered, given_up;
} Scan;

double scan_cycles(const Space *space, size_t rows)
{
    static const double PER_NUMBER[] = {
        [FLOAT_SQUARES] = 0.035, [FLOAT_GAPS] = 0.025,   [FLOAT_LARGEST] = 0.1,
        [FLOAT_POWERS] = 0.4,    [FLOAT_CANBERRA] = 0.4, [FLOAT_BRAYCURTIS] = 0.2};
    return (double)rows * (0.15 + (double)space->numbers * PER_NUMBER[space->formula] +
                           (space->codes ? 0.3 + (double)space->codes * 0.02 : 0));
}

// Every 64th run comes first, then every 8th, then the rest. So even in a sorted file the limits
// are soon tight, and yet tied rows are found nearly in order.
static void spread_rows(uint32_t *order, size_t rows)
{
    size_t runs = rows / RUN_ROWS, slot = 0;
    for (size_t step = 64; step > 0; step /= 8)
        for (size_t run = 0; run < runs; run += step)
            if (step == 64 || run % (8 * step) != 0)
                for (size_t row = run * RUN_ROWS; row < (run + 1) * RUN_ROWS; row++)
                    order[slot++] = (uint32_t)row;
    for (; slot < rows; slot++)
        order[slot] = (uint32_t)slot;
}

// See kernel_scan.h for the layout.
static void place_row(const Sieve *sieve, const uint32_t *words, size_t slot, uint32_t *panels)
{
    size_t width = sieve->kernels->panel_rows, lane = slot & (width - 1), word = 0;
    size_t paired = sieve->recipe.formula == BYTE_GAPS ? sieve->recipe.number_words : 0;
    uint32_t *panel = panels + (slot - lane) * sieve->words;
    for (; word < paired; word += 2)
        memcpy(panel + (word + lane % 2) * width + lane / 2 * 2, words + word, 2 * sizeof *words);
    for (size_t end = sieve->words; word < end; word++)
        panel[word * width + lane] = words[word];
}

static void pack(void *context, size_t part, size_t worker)
{
    Scan *scan = context;
    Worker *own = &scan->workers[worker];
    const Search *search = scan->screen.job->search;
    size_t end = least((part + 1) * scan->pack_rows, scan->rows);
    if (!progress_advance(search->progress, 0))
        return;
    for (size_t slot = part * scan->pack_rows; slot < end; slot++) {
        const double *row = matrix_row(search->train, scan->screen.rows[slot]);
        double slack = sieve_encode(scan->screen.sieve, row, false, own->room, own->words);
        own->row_slack = larger(own->row_slack, slack);
        place_row(scan->screen.sieve, own->words, slot, scan->panels);
    }
}

// A tile that is not full is filled up with a list that nothing can enter.
static void scan_tile(const Scan *scan, Shortlist **lists, size_t count, const uint32_t *words,
                      size_t first, size_t end)
{
    const Sieve *sieve = scan->screen.sieve;
    Hits closed = {.limit = -1}, *hits[MAX_LANES];
    bool any_open = false;
    for (size_t q = 0; q < sieve->kernels->tile_queries; q++) {
        if (q < count)
            shortlist_review(lists[q], &scan->screen, end - first + RUN_ROWS);
        hits[q] = q < count ? &lists[q]->hits : &closed;
        any_open |= hits[q]->limit >= 0;
    }
    if (!any_open)
        return;
    sieve->kernels->scan(&sieve->recipe, scan->panels, first, end, words, hits);
    // The last panel's empty slots.
    for (size_t q = 0; end == scan->rows && q < count; q++)
        while (hits[q]->count > 0 && hits[q]->slots[hits[q]->count - 1] >= end)
            hits[q]->count--;
}

// Chunks start small, because until the first limit is set every row is a hit.
static bool scan_rows(const Scan *scan, const Worker *own, size_t count)
{
    const Sieve *sieve = scan->screen.sieve;
    size_t tile = sieve->kernels->tile_queries;
    for (size_t first = 0, end; first < scan->rows; first = end) {
        end = least(first + least(most(first, RUN_ROWS), scan->chunk_rows), scan->rows);
        if (!progress_advance(scan->screen.job->search->progress, 0))
            return false;
        for (size_t q = 0; q < count; q += tile)
            scan_tile(scan, own->open + q, least(tile, count - q), own->words + q * sieve->words,
                      first, end);
    }
    return true;
}

static void answer_block(void *context, size_t block, size_t worker)
{
    Scan *scan = context;
    const Job *job = scan->screen.job;
    if (!job->stubborn && scan->given_up >= TRIAL_QUERIES && scan->given_up > scan->answered)
        return; // this sieve is too coarse for the data
    Worker *own = &scan->workers[worker];
    size_t words = scan->screen.sieve->words, first = block * scan->block_queries;
    size_t count = least(scan->block_queries, job->pending_count - first);
    for (size_t q = 0; q < count && progress_advance(job->search->progress, 0); q++) {
        own->open[q] = &own->lists[q];
        shortlist_start(own->open[q], &scan->screen, job->pending[first + q], own->room,
                        own->words + q * words);
    }
    while (count > 0 && scan_rows(scan, own, count)) {
        size_t again = 0, answered = 0;
        for (size_t q = 0; q < count && progress_advance(job->search->progress, 0); q++) {
            Verdict verdict = shortlist_finish(own->open[q], &scan->screen, worker, &own->nearest);
            answered += verdict == VERDICT_ANSWERED;
            if (verdict != VERDICT_AGAIN)
                continue;
            memmove(own->words + again * words, own->words + q * words, words * sizeof(uint32_t));
            own->open[again++] = own->open[q];
        }
        scan->answered += answered;
        scan->given_up += count - answered - again;
        count = again;
    }
}

// Blocks are large, so that rows are fetched seldom, and come out even among the threads.
static size_t choose_block(const Job *job, const Sieve *sieve)
{
    size_t largest = least(MOST_BLOCK_QUERIES, most(sieve->words, 64));
    while (largest > 1 && shortlist_budget(job, largest) < 4 * job->search->k)
        largest /= 2;
    size_t rounds = most(divide_up(job->pending_count, largest * job->workers), 4);
    size_t even = most(divide_up(job->pending_count, rounds * job->workers), FEWEST_BLOCK_QUERIES);
    size_t tile = sieve->kernels->tile_queries;
    return least(divide_up(even, tile) * tile, largest);
}

static bool equip(Scan *scan, Arena *arena, Error *error)
{
    const Sieve *sieve = scan->screen.sieve;
    size_t workers = scan->screen.job->workers, block = scan->block_queries;
    scan->panels = arena_try(arena, scan->rows + RUN_ROWS, sieve->words * sizeof(uint32_t), error);
    scan->workers = ARENA_TRY(arena, Worker, workers, error);
    if (!scan->panels || !scan->workers)
        return false;
    for (Worker *own = scan->workers; own < scan->workers + workers; own++) {
        own->lists = ARENA_NEW(arena, Shortlist, block);
        own->open = ARENA_NEW(arena, Shortlist *, block);
        own->room = ARENA_TRY(arena, double, sieve->space->numbers, error);
        own->words =
            ARENA_TRY(arena, uint32_t, (block + MAX_LANES) * sieve->words + MAX_LANES, error);
        if (!own->room || !own->words)
            return false;
    }
    return true;
}

// Where rounding blurs many rows together, a finer sieve costs less than measuring them all.
static size_t choose_crowd(const Scan *scan)
{
    const Job *job = scan->screen.job;
    const Sieve *sieve = scan->screen.sieve;
    size_t budget = shortlist_budget(job, scan->block_queries);
    bool blurs = sieve->recipe.formula != sieve->space->formula && sieve->row_slack > 0.01;
    return blurs && !job->stubborn ? least(budget, 4 * job->search->k + 64 + scan->rows / 64)
                                   : budget;
}

bool scan_answer(Job *job, Sieve *sieve, Arena *arena, Error *error)
{
    size_t rows = job->search->train->rows;
    size_t chunk_runs = divide_up(CHUNK_BYTES, RUN_ROWS * sieve->words * sizeof(uint32_t));
    uint32_t *order = ARENA_TRY(arena, uint32_t, rows, error);
    Scan scan = {.screen = {job, sieve, order, 0},
                 .rows = rows,
                 .pack_rows =
                     RUN_ROWS * divide_up(PACK_CELLS / RUN_ROWS, job->search->train->columns + 8),
                 .chunk_rows = least(RUN_ROWS * chunk_runs, MOST_CHUNK_ROWS),
                 .block_queries = choose_block(job, sieve)};
    if (!order || !equip(&scan, arena, error))
        return false;
    spread_rows(order, rows);
    parallel_for(divide_up(rows, scan.pack_rows), pack, &scan);
    for (size_t worker = 0; worker < job->workers; worker++)
        sieve->row_slack = larger(sieve->row_slack, scan.workers[worker].row_slack);
    scan.screen.crowd = choose_crowd(&scan);

    parallel_for(divide_up(job->pending_count, scan.block_queries), answer_block, &scan);
    for (Worker *own = scan.workers; own < scan.workers + job->workers; own++) {
        for (size_t q = 0; q < scan.block_queries; q++)
            shortlist_free(&own->lists[q]);
        nearest_free(&own->nearest);
    }
    return true;
}
