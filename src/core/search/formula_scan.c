// The route for a metric that runs a formula: every distance, with a block of training rows in the
// vector lanes. A worker takes a group of queries, and measures each block against all of them
// while it is in the cache. Where the formula has factors, their dot product in floats first rules
// out most blocks.
#include "core/metric/formula/record.h"
#include "core/metric/loops.h"
#include "routes.h"

#include "knnlab/base/parallel.h"

#include <assert.h>

enum {
    MOST_GROUP_QUERIES = 512,
    GROUP_FRAME_BYTES = 2 << 20, // of a group's queries, unless one block of them needs more
    FEWEST_NEW_NEIGHBORS = 16,
    FEW_NEIGHBORS = 12, // so many are kept in order as they come
    FEWEST_SCREENED_QUERIES = 16,
    FEWEST_SCREENED_BLOCKS = 32,
    UNSCREENED_BLOCKS = 7, // after one in which the screen has ruled out too little
};

typedef struct {
    Nearest nearest;
    size_t due;   // at this count, the neighbors are trimmed
    bool is_left; // to the plain route
} ScannedQuery;

typedef struct {
    _Alignas(64) FormulaMemory memory;
    double *query_frames; // one for each block of the group
    float *query_factors; // likewise
    bool are_queries_packed;
    float *row_factors;
    float *limits; // for each query: no row with a dot product so large is within its reach
    ScannedQuery *queries;
    size_t candidates; // that they have room for, in all
} FormulaWorker;

typedef struct {
    SearchState *state;
    const FormulaProgram *program;
    const FormulaKernel *kernel;
    Matrix queries; // the pending ones
    size_t group_size;
    size_t frame_size;   // of one block of queries, in doubles
    size_t factor_lines; // 0 without a screen
    FormulaWorker *workers;
} FormulaScan;

static void set_limit(const FormulaScan *scan, FormulaWorker *worker, const ScannedQuery *query)
{
    double reach = query->nearest.reach;
    double limit = (scan->program->is_root ? reach * reach : reach) + FLT_MIN;
    worker->limits[query - worker->queries] =
        (float)smaller(limit * (1 + 2 * FLT_EPSILON), FLT_MAX);
}

// False if the query must be left to the plain route, which has room for any number of ties and
// reports a value that is no distance.
static bool offer_block(const FormulaScan *scan, FormulaWorker *worker, ScannedQuery *query,
                        const double *values, uint32_t left_out, size_t first)
{
    const Search *search = scan->state->search;
    Nearest *nearest = &query->nearest;
    size_t count = least(scan->kernel->rows, search->train->rows - first);
    uint32_t lanes = scan->kernel->find_within(values, nearest->reach);
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctz(lanes);
        if (lane >= count || values[lane] > nearest->reach || first + lane == left_out)
            continue;
        double distance = formula_round_to_zero(values[lane]);
        size_t before = nearest->capacity;
        if (!is_distance(distance) || !nearest_reserve(nearest, count))
            return false;
        worker->candidates += nearest->capacity - before;
        if (worker->candidates * 2 * sizeof(Neighbor) * scan->state->workers > CANDIDATE_BYTES)
            return false;
        nearest_offer(nearest, (Neighbor){distance, (uint32_t)(first + lane)});
        if (search->k > 0 && nearest->count <= FEW_NEIGHBORS) {
            nearest_trim_nearly_sorted(nearest);
        } else if (search->k > 0 && nearest->count == query->due) {
            nearest_trim(nearest);
            query->due = 2 * nearest->count + FEWEST_NEW_NEIGHBORS;
        }
        set_limit(scan, worker, query);
    }
    return true;
}

static void release_query(FormulaWorker *worker, ScannedQuery *query)
{
    worker->candidates -= least(query->nearest.capacity, worker->candidates);
    nearest_free(&query->nearest);
    *query = (ScannedQuery){.is_left = true};
}

static void select_query(const FormulaScan *scan, FormulaWorker *worker, size_t place)
{
    size_t rows = scan->kernel->rows;
    assert(rows >= FORMULA_BATCH);
    worker->memory.frames[ON_QUERY] = worker->query_frames + place / rows * scan->frame_size;
    worker->memory.query = place % rows;
}

// Measures the block of training rows from row `first` against a batch of the group's queries.
static void scan_batch(const FormulaScan *scan, FormulaWorker *worker, const uint32_t *pending,
                       size_t start, size_t end, size_t first)
{
    while (start < end && worker->queries[start].is_left)
        start++;
    if (start == end)
        return;
    select_query(scan, worker, start);
    worker->memory.query_count = end - start;
    const double *values = formula_measure(scan->program, scan->kernel, &worker->memory);
    const uint32_t *left_out = scan->state->search->left_out;
    for (size_t i = start; i < end; i++, values += scan->kernel->rows) {
        ScannedQuery *query = &worker->queries[i];
        uint32_t own_row = left_out ? left_out[pending[i]] : UINT32_MAX;
        if (!query->is_left && !offer_block(scan, worker, query, values, own_row, first))
            release_query(worker, query);
    }
}

static float *factors_of_query(const FormulaScan *scan, const FormulaWorker *worker, size_t place)
{
    size_t rows = scan->kernel->rows;
    return worker->query_factors + place / rows * rows * scan->factor_lines + place % rows;
}

// Measures the block against the queries that pass the screen, and returns their number.
static size_t scan_screened(const FormulaScan *scan, FormulaWorker *worker, const uint32_t *pending,
                            size_t count, size_t first)
{
    size_t passed = 0;
    for (size_t start = 0; start < count; start += FORMULA_BATCH) {
        size_t size = least(FORMULA_BATCH, count - start);
        uint32_t bits =
            scan->kernel->screen(factors_of_query(scan, worker, start), worker->row_factors,
                                 scan->factor_lines, worker->limits + start);
        for (bits &= (1U << size) - 1; bits; bits &= bits - 1, passed++) {
            size_t place = start + (size_t)__builtin_ctz(bits);
            scan_batch(scan, worker, pending, place, place + 1, first);
        }
    }
    return passed;
}

static void load_queries(const FormulaScan *scan, FormulaWorker *worker, size_t start, size_t count)
{
    worker->are_queries_packed = scan->factor_lines > 0;
    for (size_t i = 0; i < count && !search_cancelled(scan->state); i += scan->kernel->rows) {
        select_query(scan, worker, i);
        formula_load(scan->program, scan->kernel, ON_QUERY, &scan->queries, start + i,
                     &worker->memory);
        if (worker->are_queries_packed)
            worker->are_queries_packed = scan->kernel->pack(
                scan->program, ON_QUERY, &worker->memory, factors_of_query(scan, worker, i));
    }
}

static void scan_group(void *context, size_t group, size_t worker_index)
{
    const FormulaScan *scan = context;
    SearchState *state = scan->state;
    const Search *search = state->search;
    FormulaWorker *worker = &scan->workers[worker_index];
    size_t start = group * scan->group_size, rows = scan->kernel->rows;
    size_t count = least(scan->group_size, state->pending_count - start);
    const uint32_t *pending = state->pending + start;
    for (size_t i = 0; i < count; i++) {
        worker->queries[i] = (ScannedQuery){.due = 2 * search->k + FEWEST_NEW_NEIGHBORS};
        nearest_start(&worker->queries[i].nearest, search);
        set_limit(scan, worker, &worker->queries[i]);
    }
    load_queries(scan, worker, start, count);
    size_t reported = 0, next_screened = 0;
    for (size_t first = 0; first < search->train->rows && !search_cancelled(state); first += rows) {
        formula_load(scan->program, scan->kernel, ON_TRAINING, search->train, first,
                     &worker->memory);
        if (worker->are_queries_packed && first >= next_screened &&
            scan->kernel->pack(scan->program, ON_TRAINING, &worker->memory, worker->row_factors)) {
            if (scan_screened(scan, worker, pending, count, first) > count / 2 && !state->forced)
                next_screened = first + (1 + UNSCREENED_BLOCKS) * rows;
        } else {
            for (size_t i = 0; i < count; i += FORMULA_BATCH)
                scan_batch(scan, worker, pending, i, least(i + FORMULA_BATCH, count), first);
        }
        size_t done = count * least(first + rows, search->train->rows) / search->train->rows;
        if (done > reported)
            progress_advance(search->progress, done - reported);
        reported = done;
    }
    for (size_t i = 0; i < count; i++) {
        ScannedQuery *query = &worker->queries[i];
        if (!query->is_left && !search_cancelled(state)) {
            nearest_trim(&query->nearest);
            search_deliver(state, worker_index, pending[i], &query->nearest);
        } else if (search->progress) {
            search->progress->done--; // the plain route will count it
        }
        release_query(worker, query);
    }
}

static bool allocate_worker(const FormulaScan *scan, FormulaWorker *worker, Arena *arena,
                            Error *error)
{
    size_t rows = scan->kernel->rows;
    for (Dependence frame = ON_TRAINING; frame <= ON_BOTH; frame++) {
        worker->memory.frames[frame] =
            arena_try(arena, scan->program->stages[frame].lines, rows * sizeof(double), error);
        if (!worker->memory.frames[frame])
            return false;
    }
    worker->memory.sorting = ARENA_TRY(arena, Neighbor, scan->program->columns, error);
    worker->queries = ARENA_TRY(arena, ScannedQuery, scan->group_size, error);
    size_t blocks = divide_up(scan->group_size, rows), floats = scan->factor_lines * rows;
    worker->query_frames = arena_try(arena, blocks, scan->frame_size * sizeof(double), error);
    worker->limits = ARENA_TRY(arena, float, blocks *rows + (blocks + 1) * floats, error);
    if (!worker->memory.sorting || !worker->queries || !worker->query_frames || !worker->limits)
        return false;
    worker->row_factors = worker->limits + blocks * rows;
    worker->query_factors = worker->row_factors + floats;
    return true;
}

// Finding and packing the factors pays only for many pairs.
static const FormulaProgram *choose_program(const SearchState *state, const FormulaKernel *kernel,
                                            Arena *arena)
{
    const Search *search = state->search;
    bool may_pay = state->pending_count >= FEWEST_SCREENED_QUERIES * state->workers &&
                   search->train->rows / kernel->rows >= FEWEST_SCREENED_BLOCKS + 4 * search->k;
    return may_pay || state->forced ? formula_screened_program(search->metric, arena)
                                    : search->metric->program;
}

// The groups are as large as memory allows, and each worker gets as many of them.
static size_t choose_group_size(const FormulaScan *scan)
{
    const SearchState *state = scan->state;
    size_t blocks = divide_up(GROUP_FRAME_BYTES, (scan->frame_size + 1) * sizeof(double));
    size_t query_bytes = 8 * (state->search->k + FEWEST_NEW_NEIGHBORS) * sizeof(Neighbor);
    size_t largest = least(least(blocks * scan->kernel->rows, MOST_GROUP_QUERIES),
                           divide_up(CANDIDATE_BYTES / state->workers, query_bytes));
    size_t rounds = divide_up(state->pending_count, largest * state->workers);
    return divide_up(state->pending_count, rounds * state->workers);
}

bool formula_scan_answer(SearchState *state, const FormulaKernel *kernel, Arena *arena,
                         Error *error)
{
    const Search *search = state->search;
    if (!search->metric->program)
        return true;
    FormulaScan scan = {.state = state,
                        .program = choose_program(state, kernel, arena),
                        .kernel = kernel,
                        .queries = *search->queries,
                        .workers = ARENA_TRY(arena, FormulaWorker, state->workers, error)};
    uint32_t *picks = ARENA_TRY(arena, uint32_t, state->pending_count, error);
    if (!scan.workers || !picks)
        return false;
    for (size_t i = 0; i < state->pending_count; i++)
        picks[i] = scan.queries.picks ? scan.queries.picks[state->pending[i]] : state->pending[i];
    scan.queries.picks = picks;
    scan.queries.rows = state->pending_count;
    scan.frame_size = scan.program->stages[ON_QUERY].lines * kernel->rows;
    for (size_t i = 0; i < scan.program->factor_count; i += 2)
        scan.factor_lines += scan.program->factors[i].per_feature ? scan.program->columns : 1;
    scan.group_size = choose_group_size(&scan);
    size_t groups = divide_up(state->pending_count, scan.group_size);
    for (size_t worker = 0; worker < (groups > 1 ? state->workers : 1); worker++)
        if (!allocate_worker(&scan, &scan.workers[worker], arena, error))
            return false;
    parallel_for(groups, scan_group, &scan);
    return true;
}
