// Exact nearest-neighbor search. Whichever route runs, the answer is that of the plain one.
#ifndef KNNLAB_CORE_SEARCH_SEARCH_H
#define KNNLAB_CORE_SEARCH_SEARCH_H

#include "knnlab/base/progress.h"
#include "knnlab/core/metric/metric.h"

// Distances this close, relatively, are tied: 0.3 - 0.2 and 0.2 - 0.1 are equal on paper.
#define TIE_TOLERANCE 1e-9

// Gets one query's neighbors, by distance and then row; the array is gone after the call.
// It is called once per query, from several threads, with `worker` as in parallel_for.
typedef void NeighborSink(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                          size_t count);

// Hears of a query's likely neighbors some time before the sink, to prefetch what that will read.
typedef void NeighborHint(void *context, size_t query, const uint32_t *rows, size_t count);

typedef struct {
    const Matrix *train, *queries;
    const Metric *metric;
    // The neighbors are all rows no farther than D * (1 + TIE_TOLERANCE), where D is the k-th
    // smallest distance or, when k is 0, the radius.
    size_t k;
    double radius;
    const uint32_t *left_out; // for each query, a training row that it must not see; or NULL
    NeighborSink *sink;
    NeighborHint *hint; // or NULL
    void *context;
    Progress *progress; // already planned; it advances by one for each query
} Search;

// `route_taken` receives a literal that names the way taken, such as "k-d tree".
bool search_run(const Search *search, const char **route_taken, Error *error);
// Whether that way was the tree, on which more queries cost little however many rows there are.
bool search_took_tree(const char *route_taken);

#endif
