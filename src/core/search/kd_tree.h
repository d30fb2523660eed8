// Builds a k-d tree, on all cores.
#ifndef KNNLAB_CORE_SEARCH_KD_TREE_H
#define KNNLAB_CORE_SEARCH_KD_TREE_H

#include "core/search/simd/kernels.h"
#include "knnlab/base/arena.h"
#include "knnlab/base/progress.h"

typedef struct {
    PointColumns points;
    const KdNode *root;
    Arena *arenas; // for the nodes, one for each worker
    size_t arena_count;
} KdTree;

// Makes room for the points, which the caller then fills in.
bool kd_tree_start(KdTree *tree, size_t count, size_t columns, Arena *arena, Error *error);
// Reorders the points, so that neighbors in the order are neighbors in space, and sets the root.
// False with an error if memory runs out or it is cancelled.
bool kd_tree_build(KdTree *tree, const TreeKernels *kernels, Progress *progress, Error *error);
// Before the arena of kd_tree_start is freed. It accepts {0}.
void kd_tree_free(KdTree *tree);

#endif
