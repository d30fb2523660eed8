// One search under way. Each route answers the pending queries that it can, and leaves the rest to
// the next; the plain route comes last and answers any.
#ifndef KNNLAB_CORE_SEARCH_ROUTES_H
#define KNNLAB_CORE_SEARCH_ROUTES_H

#include "core/search/screen/quantizer.h"
#include "nearest.h"

// What all threads together may spend on candidates, however many rows tie.
enum { CANDIDATE_BYTES = 48 << 20 };

typedef enum {
    ROUTE_DISTINCT, // a search of the distinct rows alone; it must come first
    ROUTE_WARPING,
    ROUTE_TREE,
    ROUTE_BYTES,
    ROUTE_SCALED_BYTES, // each row in a step of its own
    ROUTE_TWO_PASSES,   // a scan in bytes, then shorts
    ROUTE_SHORTS,
    ROUTE_FLOATS,
    ROUTE_MANY_NEIGHBORS, // a float scan of few queries at a time, so that each has room for many
                          // neighbors
    ROUTE_FORMULA,
    ROUTE_PLAIN,
    ROUTE_COUNT,
} Route;

typedef struct {
    const Search *search;
    Route route;
    size_t workers;
    size_t batch;      // see metric_batch
    uint32_t *pending; // queries, in an order that a route may change
    size_t pending_count;
    bool *answered; // by query
    bool forced;    // a route goes on even when it does not pay
} SearchState;

// Cheap enough to ask for each row. progress_advance also draws the bar, and so is for larger
// steps.
static inline bool search_cancelled(const SearchState *state)
{
    return state->search->progress && state->search->progress->cancelled;
}

// Hands the final neighbors to the sink. The route advances the progress.
void search_deliver(SearchState *state, size_t worker, size_t query, const Nearest *nearest);

// The routes. One that leaves queries unanswered has not failed.
bool distinct_answer(SearchState *state, const char **route_taken, Arena *arena, Error *error);
bool warping_answer(SearchState *state, const Kernels *kernels, Arena *arena, Error *error);
bool tree_answer(SearchState *state, Quantizer *quantizer, Arena *arena, Error *error);
// With a `fine` quantizer, the rows that pass the first are scored again in that.
bool scan_answer(SearchState *state, Quantizer *quantizer, Quantizer *fine, Arena *arena,
                 Error *error);
bool formula_scan_answer(SearchState *state, const FormulaKernel *kernel, Arena *arena,
                         Error *error);
bool plain_answer(SearchState *state, Arena *arena, Error *error);

// Whether the metric has a fast route whose bound holds on these rows.
bool search_can_screen(const Search *search);

// Rough processor cycles for one query's scan, to choose a route by.
double scan_cycles(const Quantizer *quantizer, size_t rows);
bool scan_may_pay(const SearchState *state, const Quantizer *quantizer);
bool tree_may_pay(const Quantizer *quantizer, size_t rows, size_t queries);

// For tests: takes this route whether it pays or not, then the plain one for what it leaves.
// `answered` receives how many queries the route did answer.
bool search_by(const Search *search, Route route, const Kernels *kernels, size_t *answered,
               Error *error);

#endif
