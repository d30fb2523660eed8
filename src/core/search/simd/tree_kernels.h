// The layout of a k-d tree, and the inner loops that build and walk it. kernels.h includes this.
#ifndef KNNLAB_CORE_SEARCH_SIMD_TREE_KERNELS_H
#define KNNLAB_CORE_SEARCH_SIMD_TREE_KERNELS_H

enum {
    FANOUT = 16,    // the most children that a node has
    LEAF_ROWS = 32, // the most rows in a leaf
    MOST_TREE_LEVELS = 128,
    MOST_SORTED_HITS = 96,
};

// Stored column by column. A category takes a float of its own.
typedef struct {
    size_t count, columns;
    size_t stride; // from one column to the next, with room for LEAF_ROWS after the last point
    float *values;
    uint32_t *rows; // the row that each point stands for
} PointColumns;

// A leaf, which is a run of points, or else a node.
typedef struct {
    const struct KdNode *node;
    uint32_t first, count;
} KdChild;

typedef struct KdNode {
    KdChild children[FANOUT];
    size_t count;
    // The tight box around each child: for each column, FANOUT lows and then FANOUT highs.
    _Alignas(64) float sides[];
} KdNode;

typedef struct {
    float low, high;
} FloatRange;

// One query's way through a tree. The slot of a hit is its row.
typedef struct {
    const RowFormat *format;
    const PointColumns *points;
    const KdNode *root;
    const float *query;
    Hits *hits;
    const uint32_t *due; // at this count of hits, `review` must make room for LEAF_ROWS more
    void (*review)(void *context);
    void *context;
    size_t visits; // to nodes and leaves
} Walk;

// These read up to MAX_LANES items past the end of an array, and ignore them.
typedef struct {
    // Of the values in every `step`-th vector.
    FloatRange (*range)(const float *values, size_t count, size_t step);
    // Moves the 32-bit items whose key is up to `pivot` to the front, and returns how many they
    // are. The items may be the keys. `scratch` holds 2 * (count + MAX_LANES) of them.
    size_t (*partition)(const float *keys, float pivot, void *items, size_t count,
                        uint32_t *scratch);
    void (*walk)(Walk *walk);
    // By score, then slot. There are at most MOST_SORTED_HITS.
    void (*sort)(Hits *hits);
} TreeKernels;

#endif
