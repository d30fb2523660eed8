// The plain route: every distance, by its definition. It needs no preparation, so it is also the
// fastest for a few queries.
#include "core/metric/loops.h"
#include "routes.h"

#include "knnlab/base/parallel.h"

enum { SLICES = 16, FEWEST_NEW_ROWS = 16 };

typedef struct {
    _Alignas(64) Nearest nearest;
    Neighbor *batch;
} PlainWorker;

typedef struct {
    SearchState *state;
    PlainWorker *workers;
    size_t step;   // rows measured between two looks at whether to stop
    size_t slices; // steps that the threads share; 1 where each has queries of its own
    atomic_bool short_of_memory;
    // The first pair that has no distance: its place among the pending, then 32 bits for its row.
    _Atomic uint64_t failed_pair;
} Plain;

typedef struct {
    const Search *search;
    const double *query;
    Neighbor *rows;
    size_t first, count, step;
} RowBatch;

static void measure_slice(void *context, size_t slice, size_t worker)
{
    (void)worker;
    const RowBatch *batch = context;
    size_t start = slice * batch->step, count = least(batch->step, batch->count - start);
    for (size_t i = start; i < start + count; i++)
        batch->rows[i].row = (uint32_t)(batch->first + i);
    metric_measure(batch->search->metric, batch->query, batch->search->train, batch->rows + start,
                   count);
}

static void note_failure(Plain *plain, size_t index, uint32_t row)
{
    uint64_t pair = (uint64_t)index << 32 | row, first = plain->failed_pair;
    while (pair < first && !atomic_compare_exchange_weak(&plain->failed_pair, &first, pair))
        continue;
}

static bool check_failure(const Plain *plain, Error *error)
{
    const Search *search = plain->state->search;
    uint64_t pair = plain->failed_pair;
    if (pair == UINT64_MAX)
        return true;
    const double *query = matrix_row(search->queries, plain->state->pending[pair >> 32]);
    if (metric_checked_distance(search->metric, query, matrix_row(search->train, (uint32_t)pair),
                                &(double){0}, error))
        error_set(error, "out of memory for the formula"); // nothing else can differ between tries
    return false;
}

static void answer(void *context, size_t index, size_t worker)
{
    Plain *plain = context;
    const Search *search = plain->state->search;
    size_t query = plain->state->pending[index], rows = search->train->rows;
    uint32_t left_out = search->left_out ? search->left_out[query] : UINT32_MAX;
    Nearest *nearest = &plain->workers[worker].nearest;
    RowBatch batch = {.search = search,
                      .query = matrix_row(search->queries, query),
                      .rows = plain->workers[worker].batch,
                      .first = 0,
                      .count = 0,
                      .step = plain->step};
    if (index > plain->failed_pair >> 32)
        return;
    size_t due = 2 * search->k + FEWEST_NEW_ROWS;
    nearest_start(nearest, search);
    for (; batch.first < rows; batch.first += batch.count) {
        batch.count = least(plain->slices * plain->step, rows - batch.first);
        if (!nearest_reserve(nearest, batch.count))
            plain->short_of_memory = true;
        if (plain->short_of_memory || !progress_advance(search->progress, 0))
            return;
        parallel_for(divide_up(batch.count, batch.step), measure_slice, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            if (batch.rows[i].distance > nearest->reach || batch.rows[i].row == left_out)
                continue;
            if (!is_distance(batch.rows[i].distance)) {
                note_failure(plain, index, batch.rows[i].row);
                return;
            }
            nearest_offer(nearest, batch.rows[i]);
            if (nearest->count == due && search->k > 0) {
                nearest_trim(nearest);
                due = 2 * nearest->count + FEWEST_NEW_ROWS;
            }
        }
    }
    nearest_trim(nearest);
    search_deliver(plain->state, worker, query, nearest);
    progress_advance(search->progress, 1);
}

bool plain_answer(SearchState *state, Arena *arena, Error *error)
{
    const Search *search = state->search;
    size_t rows = search->train->rows, step = state->batch;
    // Every row may tie, so with very many rows the threads work on one query at a time.
    bool together = state->pending_count < 2 * state->workers ||
                    state->pending_count * rows < step ||
                    rows * state->workers * 2 * sizeof(Neighbor) > CANDIDATE_BYTES;
    Plain plain = {.state = state,
                   .workers = ARENA_TRY(arena, PlainWorker, state->workers, error),
                   .step = step,
                   .slices = together ? SLICES : 1,
                   .short_of_memory = false,
                   .failed_pair = UINT64_MAX};
    if (!plain.workers)
        return false;
    for (size_t worker = 0; worker < (together ? 1 : state->workers); worker++) {
        plain.workers[worker].batch =
            ARENA_TRY(arena, Neighbor, least(rows, plain.slices * plain.step), error);
        if (!plain.workers[worker].batch)
            return false;
    }
    if (together)
        for (size_t index = 0; index < state->pending_count; index++)
            answer(&plain, index, 0);
    else
        parallel_for(state->pending_count, answer, &plain);
    for (size_t worker = 0; worker < state->workers; worker++)
        nearest_free(&plain.workers[worker].nearest);
    if (plain.short_of_memory)
        return FAIL(error, "out of memory: too many rows are neighbors");
    return check_failure(&plain, error);
}
