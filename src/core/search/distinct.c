// Where many training rows are copies, only the distinct ones are searched. The k nearest of those
// stand for at least k rows, so every neighbor is among their copies.
#include "core/metric/loops.h"
#include "equal_rows.h"
#include "routes.h"

enum {
    FEWEST_QUERIES = 100,
    MOST_COLUMNS = 64,
    TRIAL_ROWS = 2048,
};

typedef struct {
    _Alignas(64) Nearest nearest;
} DistinctWorker;

typedef struct {
    SearchState *state;
    size_t count;
    uint32_t *picks;   // the stored row of each distinct one
    uint32_t *group;   // by training row: which distinct row it is
    uint32_t *starts;  // by distinct row: where its copies begin in `members`
    uint32_t *members; // training rows
    DistinctWorker *workers;
} Distinct;

// Groups the first `rows` rows.
static bool find_groups(Distinct *distinct, size_t rows, Arena *arena, Error *error)
{
    const Search *search = distinct->state->search;
    Matrix train = *search->train;
    train.rows = rows;
    uint32_t *group = distinct->group =
        first_equal_rows(&train, NULL, search->progress, arena, error);
    if (!group || !(distinct->picks = ARENA_TRY(arena, uint32_t, rows, error)))
        return false;
    uint32_t count = 0;
    for (uint32_t row = 0; row < rows; row++) {
        if (group[row] == row) {
            distinct->picks[count] = train.picks ? train.picks[row] : row;
            group[row] = count++;
        } else {
            group[row] = group[group[row]];
        }
    }
    distinct->count = count;
    return true;
}

// A counting sort of the rows by group.
static bool list_members(Distinct *distinct, Arena *arena, Error *error)
{
    size_t rows = distinct->state->search->train->rows;
    uint32_t *starts = distinct->starts = ARENA_TRY(arena, uint32_t, distinct->count + 1, error);
    distinct->members = ARENA_TRY(arena, uint32_t, rows, error);
    if (!starts || !distinct->members)
        return false;
    for (size_t row = 0; row < rows; row++)
        starts[distinct->group[row]]++;
    for (size_t group = 0; group < distinct->count; group++)
        starts[group + 1] += starts[group];
    for (size_t row = rows; row-- > 0;)
        distinct->members[--starts[distinct->group[row]]] = (uint32_t)row;
    return true;
}

// The sink of the search among distinct rows. A query with more copies than there is room for is
// left to the other routes, and is then counted by them.
static void expand(void *context, size_t worker, size_t query, const Neighbor *groups, size_t count)
{
    const Distinct *distinct = context;
    const Search *search = distinct->state->search;
    size_t room = CANDIDATE_BYTES / distinct->state->workers / (3 * sizeof(Neighbor));
    uint32_t left_out = search->left_out ? search->left_out[query] : UINT32_MAX;
    Nearest *nearest = &distinct->workers[worker].nearest;
    nearest_start(nearest, search);
    size_t sorted = 0; // the groups come in order, so only the copies at one distance need sorting
    for (size_t i = 0; i < count && groups[i].distance <= nearest->reach; i++) {
        size_t start = distinct->starts[groups[i].row], end = distinct->starts[groups[i].row + 1];
        if (nearest->count + (end - start) > room || !nearest_reserve(nearest, end - start)) {
            if (search->progress)
                search->progress->done--;
            return;
        }
        for (; start < end; start++)
            if (distinct->members[start] != left_out)
                nearest_offer(nearest, (Neighbor){groups[i].distance, distinct->members[start]});
        if (nearest->reach == INFINITY)
            nearest_bound(nearest);
        if (i + 1 == count || groups[i + 1].distance != groups[i].distance) {
            neighbors_sort(nearest->items + sorted, nearest->spare, nearest->count - sorted);
            sorted = nearest->count;
        }
    }
    search_deliver(distinct->state, worker, query, nearest);
}

static bool search_groups(Distinct *distinct, const char **route_taken, Arena *arena, Error *error)
{
    const SearchState *state = distinct->state;
    Matrix train = *state->search->train;
    train.rows = distinct->count;
    train.picks = distinct->picks;
    Search search = *state->search;
    search.train = &train;
    search.k = search.k ? least(search.k + (search.left_out != NULL), train.rows) : 0;
    search.left_out = NULL;
    search.sink = expand;
    search.hint = NULL;
    search.context = distinct;
    distinct->workers = ARENA_TRY(arena, DistinctWorker, state->workers, error);
    if (!distinct->workers)
        return false;
    bool done = search_run(&search, route_taken, error);
    for (size_t worker = 0; worker < state->workers; worker++)
        nearest_free(&distinct->workers[worker].nearest);
    // The pair that failed may be one that is left out, which the other routes do not measure.
    return done || state->search->left_out;
}

bool distinct_answer(SearchState *state, const char **route_taken, Arena *arena, Error *error)
{
    const Matrix *train = state->search->train;
    Distinct distinct = {.state = state};
    size_t enough = state->forced ? train->rows : train->rows / 4 * 3;
    if (!state->forced) {
        if (train->rows < TRIAL_ROWS || train->columns > MOST_COLUMNS ||
            state->pending_count < FEWEST_QUERIES)
            return true;
        if (!find_groups(&distinct, TRIAL_ROWS, arena, error))
            return false;
        // Were every row there twice, the trial would hold twice so many copies.
        if (TRIAL_ROWS - distinct.count <= (size_t)TRIAL_ROWS * TRIAL_ROWS / (2 * train->rows) / 2)
            return true;
    }
    if (!find_groups(&distinct, train->rows, arena, error))
        return false;
    if (distinct.count > enough)
        return true;
    if (!list_members(&distinct, arena, error))
        return false;
    return search_groups(&distinct, route_taken, arena, error);
}
