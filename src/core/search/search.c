// Chooses the routes. The cheapest that suits the data goes first, and what it leaves unanswered
// passes to the next. The choice bears on speed alone.
#include "core/metric/loops.h"
#include "gap_bound.h"
#include "routes.h"

#include "knnlab/base/parallel.h"

#include <assert.h>

enum {
    FEWEST_SCANNED_QUERIES = 4,
    FEWEST_SCANNED_ROWS = 48,
    ROW_OVERHEAD = 100,     // what encoding any row costs, in columns of a plain distance
    PROBED_PAIRS = 1 << 21, // a smaller search would not repay a probe
    ENCODING_QUERIES = 200, // encoding the rows costs as much as scanning them so many times
};

typedef struct {
    SearchState state;
    const Kernels *kernels;
    bool can_screen;
    Embedding embedding; // fitted when first needed
    Embedding gap_bound; // has no metric unless it serves
    const char *distinct_route;
    Arena arena;
} RoutePlan;

void search_deliver(SearchState *state, size_t worker, size_t query, const Nearest *nearest)
{
    assert(!state->answered[query]);
    const Search *search = state->search;
    search->sink(search->context, worker, query, nearest->items, nearest->count);
    state->answered[query] = true;
}

static bool has_moderate_values(const Matrix *matrix, double lowest)
{
    for (size_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, row);
        for (size_t i = 0; i < matrix->columns; i++)
            if (values[i] < lowest || values[i] > 1e60 ||
                (fabs(values[i]) < 1e-60 && values[i] != 0))
                return false;
    }
    return true;
}

bool search_can_screen(const Search *search)
{
    const FastRoute *fast = &search->metric->type->fast;
    if (!fast->needs_moderate_values)
        return fast->formula != FAST_NONE;
    double lowest = fast->needs_no_negatives ? 0 : -1e60;
    return has_moderate_values(search->train, lowest) &&
           has_moderate_values(search->queries, lowest);
}

static bool start(RoutePlan *plan, const Search *search, const Kernels *kernels, Error *error)
{
    assert(search->sink);
    assert(search->train->columns == search->metric->columns);
    assert(search->queries->columns == search->metric->columns);
    size_t count = search->queries->rows;
    *plan = (RoutePlan){.state = {.search = search,
                                  .workers = parallel_workers(),
                                  .batch = metric_batch(search->metric),
                                  .pending_count = count},
                        .kernels = kernels,
                        .can_screen = search_can_screen(search)};
    SearchState *state = &plan->state;
    state->pending = ARENA_TRY(&plan->arena, uint32_t, count, error);
    state->answered = ARENA_TRY(&plan->arena, bool, count, error);
    if (!state->pending || !state->answered)
        return false;
    for (size_t query = 0; query < count; query++)
        state->pending[query] = (uint32_t)query;
    return true;
}

// Encoding a row costs as much as a few distances, or a dozen short ones, and saves nothing if most
// rows are neighbors.
static bool screening_may_pay(const SearchState *state)
{
    const Search *search = state->search;
    bool cheap = search->metric->type->fast.plain_is_cheap;
    size_t fewest =
        FEWEST_SCANNED_QUERIES + (cheap ? ROW_OVERHEAD / (search->train->columns + 8) : 0);
    return state->pending_count >= fewest &&
           search->train->rows >= FEWEST_SCANNED_ROWS + 2 * search->k;
}

static bool embed_once(RoutePlan *plan, Error *error)
{
    const Search *search = plan->state.search;
    if (plan->embedding.metric)
        return true;
    if (!embedding_fit(&plan->embedding, search->metric, search->train, &plan->arena, error))
        return false;
    if (!gap_bound_fit(&plan->gap_bound, &plan->embedding, search, &plan->arena, error))
        return false;
    if (plan->gap_bound.metric && !plan->state.forced &&
        !gap_bound_is_tight(&plan->gap_bound, search, &plan->arena))
        plan->gap_bound.metric = NULL;
    size_t pairs = search->train->rows * (plan->state.pending_count + ENCODING_QUERIES);
    if (pairs >= PROBED_PAIRS && plan->state.batch > 1)
        embedding_probe(&plan->embedding, search->train);
    return true;
}

// A bound that is not exact makes a tree prune worse, and saves it little.
static const Embedding *embedding_for(Route route, const RoutePlan *plan)
{
    const Embedding *bound = &plan->gap_bound;
    bool gains =
        route == ROUTE_BYTES || route == ROUTE_SHORTS || (route == ROUTE_TREE && bound->whole);
    return bound->metric && gains ? bound : &plan->embedding;
}

static KernelFormula formula_for(Route route, const Embedding *embedding)
{
    bool squares = embedding->formula == FLOAT_SQUARES;
    if (route == ROUTE_BYTES)
        return squares ? BYTE_SQUARES : BYTE_GAPS;
    if (route == ROUTE_SCALED_BYTES)
        return SCALED_BYTES;
    if (route == ROUTE_SHORTS)
        return squares ? SHORT_SQUARES : SHORT_GAPS;
    return route == ROUTE_TWO_PASSES ? BYTE_SQUARES : embedding->formula;
}

// The tree and the scans, which screen the rows in narrow numbers.
static bool try_screening(RoutePlan *plan, Route route, Arena *arena, Error *error)
{
    SearchState *state = &plan->state;
    if (!plan->can_screen)
        return true;
    if (!state->forced && !screening_may_pay(state))
        return true;
    if (!embed_once(plan, error))
        return false;
    const Embedding *embedding = embedding_for(route, plan);
    size_t length = embedding->numbers + MAX_LANES;
    double *origins = ARENA_TRY(arena, double, 2 * length, error);
    if (!origins)
        return false;
    Quantizer quantizer, second, *fine = route == ROUTE_TWO_PASSES ? &second : NULL;
    if (!quantizer_make(&quantizer, formula_for(route, embedding), embedding, plan->kernels,
                        origins))
        return true;
    if (fine && !quantizer_make(fine, SHORT_ROWS, embedding, plan->kernels, origins + length))
        return true;
    if (route == ROUTE_TREE) {
        if (!state->forced &&
            !tree_may_pay(&quantizer, state->search->train->rows, state->pending_count))
            return true;
        return tree_answer(state, &quantizer, arena, error);
    }
    if (!state->forced && !scan_may_pay(state, &quantizer))
        return true;
    return scan_answer(state, &quantizer, fine, arena, error);
}

static bool try_route(RoutePlan *plan, Route route, Arena *arena, Error *error)
{
    if (plan->state.pending_count == 0)
        return true;
    if (route == ROUTE_DISTINCT)
        return distinct_answer(&plan->state, &plan->distinct_route, arena, error);
    if (route == ROUTE_WARPING)
        return warping_answer(&plan->state, plan->kernels, arena, error);
    if (route == ROUTE_FORMULA)
        return formula_scan_answer(&plan->state, &plan->kernels->formula, arena, error);
    if (route == ROUTE_PLAIN)
        return plain_answer(&plan->state, arena, error);
    return try_screening(plan, route, arena, error);
}

// Tries the route, and takes the queries that it answered off the pending list.
static bool take_route(RoutePlan *plan, Route route, size_t *answered, Error *error)
{
    SearchState *state = &plan->state;
    Arena arena = {0};
    state->route = route;
    bool done = try_route(plan, route, &arena, error);
    arena_free(&arena);
    size_t left = 0;
    for (size_t i = 0; i < state->pending_count; i++)
        if (!state->answered[state->pending[i]])
            state->pending[left++] = state->pending[i];
    *answered = state->pending_count - left;
    state->pending_count = left;
    return done && progress_check(state->search->progress, error);
}

static const char tree_route_name[] = "k-d tree";

bool search_took_tree(const char *route_taken)
{
    return route_taken == tree_route_name;
}

static const char *route_name(Route route, const RoutePlan *plan)
{
    const Embedding *embedding = &plan->embedding;
    switch (route) {
    case ROUTE_DISTINCT:
        return plan->distinct_route;
    case ROUTE_WARPING:
        return "warping scan";
    case ROUTE_FORMULA:
        return "formula scan";
    case ROUTE_TREE:
        return tree_route_name;
    case ROUTE_TWO_PASSES:
        return "8-bit and 16-bit scan";
    case ROUTE_BYTES:
    case ROUTE_SCALED_BYTES:
    case ROUTE_SHORTS:
        if (embedding->numbers == 0)
            return "category scan";
        return route == ROUTE_SHORTS ? "16-bit scan" : "8-bit scan";
    case ROUTE_FLOATS:
    case ROUTE_MANY_NEIGHBORS:
        return "float scan";
    default:
        return "plain";
    }
}

static bool take_all_routes(RoutePlan *plan, const char **route_taken, Error *error)
{
    size_t most_answered = 0;
    for (Route route = 0; route < ROUTE_COUNT; route++) {
        size_t answered;
        if (!take_route(plan, route, &answered, error))
            return false;
        if (answered > most_answered) {
            most_answered = answered;
            *route_taken = route_name(route, plan);
        }
    }
    return true;
}

bool search_run(const Search *search, const char **route_taken, Error *error)
{
    RoutePlan plan;
    *route_taken = "plain";
    bool done = start(&plan, search, kernels_choose(), error);
    if (done)
        done = take_all_routes(&plan, route_taken, error);
    arena_free(&plan.arena);
    return done;
}

bool search_by(const Search *search, Route route, const Kernels *kernels, size_t *answered,
               Error *error)
{
    RoutePlan plan;
    size_t rest;
    bool done = start(&plan, search, kernels, error);
    plan.state.forced = true;
    if (done)
        done = take_route(&plan, route, answered, error);
    if (done)
        done = take_route(&plan, ROUTE_PLAIN, &rest, error);
    arena_free(&plan.arena);
    return done;
}
