// The route for a metric that runs a formula: every distance, with a block of training rows in the
// vector lanes. A worker takes a group of queries, and measures each block against all of them
// while it is in the cache.
#include "core/metric/loops.h"
#include "routes.h"

#include "knnlab/base/parallel.h"

#define VECTOR_BYTES 16
#include "core/metric/formula/reals.h"

enum {
    MOST_GROUP_QUERIES = 256,
    GROUP_FRAME_BYTES = 2 << 20, // of a group's queries, unless one block of them needs more
    FEWEST_NEW_NEIGHBORS = 16,
};

typedef struct {
    Nearest nearest;
    size_t due;   // at this count, the neighbors are trimmed
    bool is_left; // to the plain route
} ScannedQuery;

typedef struct {
    _Alignas(64) FormulaMemory memory;
    double *query_frames; // one for each block of the group
    ScannedQuery *queries;
    size_t candidates; // that they have room for, in all
} FormulaWorker;

typedef struct {
    SearchState *state;
    const FormulaProgram *program;
    const FormulaKernel *kernel;
    Matrix queries; // the pending ones
    size_t group_size;
    size_t frame_size; // of one block of queries, in doubles
    FormulaWorker *workers;
} FormulaScan;

// True of most blocks, and found without a branch for each row.
static bool are_all_beyond(const double *values, size_t count, double reach)
{
    RealBits beyond = ~(RealBits){0};
    for (size_t lane = 0; lane < count; lane += REAL_LANES)
        beyond &= (RealBits)(*(const Reals *)(values + lane) > reach);
    return reals_all(beyond);
}

// False if the query must be left to the plain route, which has room for any number of ties and
// reports a value that is no distance.
static bool offer_block(const FormulaScan *scan, FormulaWorker *worker, ScannedQuery *query,
                        uint32_t left_out, size_t first)
{
    const Search *search = scan->state->search;
    Nearest *nearest = &query->nearest;
    const double *values = formula_measure(scan->program, scan->kernel, &worker->memory);
    if (are_all_beyond(values, scan->kernel->rows, nearest->reach))
        return true;
    size_t count = least(scan->kernel->rows, search->train->rows - first);
    for (size_t lane = 0; lane < count; lane++) {
        if (values[lane] > nearest->reach || first + lane == left_out)
            continue;
        double distance = formula_round_to_zero(values[lane]);
        size_t before = nearest->capacity;
        if (!is_distance(distance) || !nearest_reserve(nearest, count))
            return false;
        worker->candidates += nearest->capacity - before;
        if (worker->candidates * 2 * sizeof(Neighbor) * scan->state->workers > CANDIDATE_BYTES)
            return false;
        nearest_offer(nearest, (Neighbor){distance, (uint32_t)(first + lane)});
        if (nearest->count == query->due && search->k > 0) {
            nearest_trim(nearest);
            query->due = 2 * nearest->count + FEWEST_NEW_NEIGHBORS;
        }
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
    worker->memory.frames[ON_QUERY] = worker->query_frames + place / rows * scan->frame_size;
    worker->memory.query = place % rows;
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
    for (size_t i = 0; i < count && !search_cancelled(state); i++) {
        worker->queries[i] = (ScannedQuery){.due = 2 * search->k + FEWEST_NEW_NEIGHBORS};
        nearest_start(&worker->queries[i].nearest, search);
        select_query(scan, worker, i);
        if (worker->memory.query == 0)
            formula_load(scan->program, scan->kernel, ON_QUERY, &scan->queries, start + i,
                         &worker->memory);
    }
    size_t reported = 0;
    for (size_t first = 0; first < search->train->rows && !search_cancelled(state); first += rows) {
        formula_load(scan->program, scan->kernel, ON_TRAINING, search->train, first,
                     &worker->memory);
        for (size_t i = 0; i < count; i++) {
            ScannedQuery *query = &worker->queries[i];
            uint32_t left_out = search->left_out ? search->left_out[pending[i]] : UINT32_MAX;
            select_query(scan, worker, i);
            if (!query->is_left && !offer_block(scan, worker, query, left_out, first))
                release_query(worker, query);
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
    if (!formula_allocate(scan->program, scan->kernel, &worker->memory, arena, error))
        return false;
    worker->queries = ARENA_TRY(arena, ScannedQuery, scan->group_size, error);
    worker->query_frames = arena_try(arena, divide_up(scan->group_size, rows),
                                     scan->frame_size * sizeof(double), error);
    return worker->queries && worker->query_frames;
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
                        .program = search->metric->program,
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
    scan.group_size = choose_group_size(&scan);
    size_t groups = divide_up(state->pending_count, scan.group_size);
    for (size_t worker = 0; worker < (groups > 1 ? state->workers : 1); worker++)
        if (!allocate_worker(&scan, &scan.workers[worker], arena, error))
            return false;
    parallel_for(groups, scan_group, &scan);
    return true;
}
