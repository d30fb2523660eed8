// One thread's way of answering queries from a k-d tree.
#ifndef KNNLAB_CORE_SEARCH_TREE_WALKER_H
#define KNNLAB_CORE_SEARCH_TREE_WALKER_H

#include "core/search/screen/shortlist.h"
#include "kd_tree.h"

typedef struct {
    Walk walk;
    Shortlist lists[PACKET_QUERIES];
    Nearest nearest;
    const Screening *screening;
    const KdNode *root;
    size_t worker;
    double usual_score; // the k-th best of the last few queries; 0 if there is none yet
    double margin;      // how far beyond that a query looks at first, in doublings of the distance
} TreeWalker;

// How many queries walk together: fewer where k is so large that memory would be short.
size_t tree_walker_packet(const SearchState *state);

// The walker must be {0}.
void tree_walker_start(TreeWalker *walker, const Screening *screening, const KdTree *tree,
                       size_t worker);
// Is fastest if each query is near the one before. It skips those that are already answered, may
// give some up, and returns how many it answered.
size_t tree_walker_answer(TreeWalker *walker, const uint32_t *queries, size_t count);
// It accepts {0}.
void tree_walker_free(TreeWalker *walker);

#endif
