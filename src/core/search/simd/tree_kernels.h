// The layout of a k-d tree, and the inner loops that build and walk it. kernels.h includes this.
#ifndef KNNLAB_CORE_SEARCH_SIMD_TREE_KERNELS_H
#define KNNLAB_CORE_SEARCH_SIMD_TREE_KERNELS_H

enum {
    FANOUT = 16,    // the most children that a node has
    LEAF_ROWS = 48, // the most rows in a leaf
    PACKET_QUERIES = 16,
    MOST_TREE_COLUMNS = 64,
    MOST_SORTED_HITS = 128, // a power of two
};

// Stored column by column. A category takes a float of its own.
typedef struct {
    size_t count, columns;
    size_t stride; // from one column to the next, with room for LEAF_ROWS after the last point
    float *values;
    uint32_t *rows; // the row that each point stands for; they lie where one more column would
} PointColumns;

// A leaf, which is a run of points, or else a node.
typedef struct {
    const struct KdNode *node;
    uint32_t first, count;
} KdChild;

typedef struct KdNode {
    KdChild children[FANOUT];
    size_t count;
    uint32_t leaves, nodes; // a bit for each child of that kind
    // The tight box around each child: for each column, FANOUT lows and then FANOUT highs.
    _Alignas(64) float sides[];
} KdNode;

typedef struct {
    float low, high;
} FloatRange;

// The way of a packet of queries through a tree. The slot of a hit is its row.
typedef struct Walk {
    _Alignas(64) float queries[MOST_TREE_COLUMNS * PACKET_QUERIES]; // column by column
    // At one node: each pair of a query and a leaf, as query * FANOUT + child, and its scores.
    uint32_t pairs[PACKET_QUERIES * FANOUT];
    int32_t scores[PACKET_QUERIES * FANOUT][LEAF_ROWS];
    Hits *hits[PACKET_QUERIES];
    // At this count of hits, `review` must make room for LEAF_ROWS more. It may lower the limit.
    uint32_t dues[PACKET_QUERIES];
    void (*review)(struct Walk *walk, size_t query);
    void *context;
    const RowFormat *format;
    const PointColumns *points;
    size_t visits; // by a query to a node or a leaf
} Walk;

// These read up to MAX_LANES items past the end of an array, and ignore them.
typedef struct {
    // Of the values in every `step`-th vector.
    FloatRange (*range)(const float *values, size_t count, size_t step);
    // In a run of more than LEAF_ROWS points, moves those that are up to `pivot` in a column to the
    // front, and returns how many they are.
    size_t (*partition)(const PointColumns *points, size_t first, size_t count, size_t column,
                        float pivot);
    void (*walk)(Walk *walk, const KdNode *root, uint32_t queries); // a bit for each
    // Sorts up to MOST_SORTED_HITS by their scores, which it rounds down to a multiple of that.
    void (*sort)(Hits *hits);
} TreeKernels;

#endif
