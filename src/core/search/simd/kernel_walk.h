// Walks a tree for a packet of queries that are near each other, nearest node first. A box is
// scored by its point nearest to a query, which no row in it can beat; a row is a box with no size.
// Whether a box or a row is within a limit is hard to predict. So each step writes those that are
// to a list, without a branch, and the next step goes through the list.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_WALK_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_WALK_H

#include "kernel_split.h"

enum { NODE_VECTORS = FANOUT / LANES, LEAF_VECTORS = LEAF_ROWS / LANES };

#define EACH_VECTOR(v, count) UNROLLED for (size_t v = 0; (v) < (count); (v)++)

// The children of a node, or the rows of a leaf.
typedef struct {
    const float *lows, *highs; // the same for rows
    size_t stride;             // from one of their columns to the next
    bool are_rows;
} Boxes;

typedef struct {
    Floats low, high, query, nearest;
} ColumnLanes;

INLINE ColumnLanes column_lanes(Boxes boxes, const float *query, size_t column, size_t v)
{
    uint32_t word;
    memcpy(&word, query + column * PACKET_QUERIES, sizeof word);
    Floats low = (Floats)load(boxes.lows + column * boxes.stride + v * LANES);
    Floats high = (Floats)load(boxes.highs + column * boxes.stride + v * LANES);
    Floats own = (Floats)repeat(word);
    return (ColumnLanes){low, high, own,
                         boxes.are_rows ? low : floats_min(floats_max(own, low), high)};
}

INLINE void score_boxes(KernelFormula formula, const RowFormat *format, size_t columns, Boxes boxes,
                        const float *query, Uints *scores)
{
    size_t numbers = format->number_words;
    size_t vectors = boxes.are_rows ? LEAF_VECTORS : NODE_VECTORS;
    Floats totals[LEAF_VECTORS];
    EACH_VECTOR (v, vectors) {
        scores[v] = (Uints){0};
        totals[v] = (Floats){0} + TINY;
    }
    if (takes_categories(formula) && __builtin_expect(numbers < columns, false)) {
        for (size_t column = numbers; column < columns; column++)
            EACH_VECTOR (v, vectors) {
                ColumnLanes lanes = column_lanes(boxes, query, column, v);
                scores[v] -= (Uints)(lanes.nearest != lanes.query);
            }
        EACH_VECTOR (v, vectors)
            scores[v] = weigh_categories(formula, scores[v], format->code_weight);
    }
    for (size_t column = 0; column < numbers; column++)
        EACH_VECTOR (v, vectors) {
            ColumnLanes lanes = column_lanes(boxes, query, column, v);
            scores[v] = (Uints)add_term(formula, format->power, (Floats)scores[v], lanes.nearest,
                                        lanes.query);
            totals[v] += floats_max(floats_abs(lanes.low + lanes.query),
                                    floats_abs(lanes.high + lanes.query));
        }
    if (formula == FLOAT_BRAYCURTIS)
        EACH_VECTOR (v, vectors)
            scores[v] = (Uints)((Floats)scores[v] / totals[v]);
}

// Those of the lanes in `present` that score within the limit, for vector `v` of several.
INLINE uint32_t lanes_within(Uints scores, int32_t limit, uint64_t present, size_t v)
{
    uint32_t beyond = lanes_above((Ints)scores, (Ints)repeat((uint32_t)limit));
    return (uint32_t)(present >> (v * LANES)) & ((1U << LANES) - 1) & ~beyond;
}

INLINE uint64_t rows_present(KdChild leaf)
{
    return UINT64_MAX >> (64 - leaf.count);
}

// For each child that is a node: a bit for each query that must see it, and their best score.
typedef struct {
    uint32_t queries[FANOUT];
    int32_t keys[FANOUT]; // the low bits say which child it is
} OpenNode;

// Lists the leaves that each query must see in `walk->pairs`, and returns how many pairs they make.
INLINE size_t score_children(KernelFormula formula, Walk *walk, const KdNode *node,
                             uint32_t queries, OpenNode *open)
{
    const RowFormat format = *walk->format;
    const Boxes boxes = {node->sides, node->sides + FANOUT, (size_t)2 * FANOUT, false};
    size_t columns = walk->points->columns, count = 0;
    uint32_t leaves = node->leaves;
    Uints seen_by[NODE_VECTORS] = {0}, best[NODE_VECTORS];
    EACH_VECTOR (v, NODE_VECTORS)
        best[v] = (Uints)((Floats){0} + INFINITY);
    for (; queries; queries &= queries - 1) {
        uint32_t query = (uint32_t)__builtin_ctz(queries);
        int32_t limit = walk->hits[query]->limit;
        Uints scores[NODE_VECTORS];
        score_boxes(formula, &format, columns, boxes, walk->queries + query, scores);
        EACH_VECTOR (v, NODE_VECTORS) {
            seen_by[v] |= (Uints)((Ints)scores[v] <= limit) & 1U << query;
            best[v] = (Uints)sums_min((Floats)best[v], (Floats)scores[v]);
            Uints pairs = (Uints)lane_numbers() + (uint32_t)(v * LANES) + query * FANOUT;
            count +=
                store_chosen(walk->pairs + count, pairs, lanes_within(scores[v], limit, leaves, v));
        }
    }
    EACH_VECTOR (v, NODE_VECTORS) {
        Uints children = (Uints)lane_numbers() + (uint32_t)(v * LANES);
        Uints is_open = (Uints)((seen_by[v] != 0) & ((repeat(node->nodes) >> children & 1) != 0));
        Uints keys = choose(is_open, (best[v] & -(uint32_t)FANOUT) | children, repeat(NO_LIMIT));
        memcpy(open->queries + v * LANES, &seen_by[v], sizeof keys);
        memcpy(open->keys + v * LANES, &keys, sizeof keys);
    }
    return count;
}

// Keeps the pairs that have a hit, with their scores, and returns how many they are.
INLINE size_t score_leaves(KernelFormula formula, Walk *walk, const KdNode *node, size_t count)
{
    const RowFormat format = *walk->format;
    const PointColumns points = *walk->points;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t pair = walk->pairs[i], query = pair / FANOUT, within = 0;
        KdChild leaf = node->children[pair % FANOUT];
        const float *values = points.values + leaf.first;
        Uints scores[LEAF_VECTORS];
        score_boxes(formula, &format, points.columns, (Boxes){values, values, points.stride, true},
                    walk->queries + query, scores);
        int32_t limit = walk->hits[query]->limit;
        EACH_VECTOR (v, LEAF_VECTORS) {
            within |= lanes_within(scores[v], limit, rows_present(leaf), v);
            memcpy(walk->scores[kept] + v * LANES, &scores[v], sizeof scores[v]);
        }
        walk->pairs[kept] = pair;
        kept += within != 0;
    }
    return kept;
}

static void record_hits(Walk *walk, const KdNode *node, size_t count)
{
    const uint32_t *rows = walk->points->rows;
    for (size_t i = 0; i < count; i++) {
        uint32_t query = walk->pairs[i] / FANOUT;
        KdChild leaf = node->children[walk->pairs[i] % FANOUT];
        Hits *hits = walk->hits[query], own = *hits;
        size_t end = own.count;
        EACH_VECTOR (v, LEAF_VECTORS) {
            Uints scores = load(walk->scores[i] + v * LANES);
            uint32_t within = lanes_within(scores, own.limit, rows_present(leaf), v);
            store_chosen(own.scores + end, scores, within);
            end += store_chosen(own.slots + end, load(rows + leaf.first + v * LANES), within);
        }
        hits->count = (uint32_t)end;
        if (end >= walk->dues[query])
            walk->review(walk, query);
    }
}

// Takes the nearest child off the list; false if none is left.
INLINE bool next_child(OpenNode *open, size_t *child)
{
    int32_t best = NO_LIMIT;
    for (int i = 0; i < FANOUT; i++)
        best = open->keys[i] < best ? open->keys[i] : best;
    for (int i = 0; i < FANOUT; i++)
        open->keys[i] |= open->keys[i] == best ? NO_LIMIT : 0;
    *child = (size_t)(best & (FANOUT - 1));
    return best != NO_LIMIT;
}

INLINE void visit_node(KernelFormula formula, Walk *walk, const KdNode *node, uint32_t queries,
                       OpenNode *open)
{
    size_t pairs = score_children(formula, walk, node, queries, open);
    walk->visits += (size_t)__builtin_popcount(queries) + pairs;
    record_hits(walk, node, score_leaves(formula, walk, node, pairs));
}

static void walk_tree(Walk *walk, const KdNode *node, uint32_t queries)
{
    OpenNode open;
    switch (walk->format->formula) {
        FLOAT_CASES(visit_node, walk, node, queries, &open)
    default:
        return;
    }
    for (size_t child; node->nodes && next_child(&open, &child);)
        walk_tree(walk, node->children[child].node, open.queries[child]);
}

// A hit's place is the number of hits that come before it. Counting them takes no branch.
static void sort_hits(Hits *hits)
{
    enum { VECTORS = MAX_LANES / LANES };
    size_t count = hits->count;
    int32_t keys[MOST_SORTED_HITS], places[MOST_SORTED_HITS];
    uint32_t slots[MOST_SORTED_HITS];
    for (size_t i = 0; i < count; i += MAX_LANES) {
        memcpy(slots + i, hits->slots + i, MAX_LANES * sizeof *slots);
        EACH_VECTOR (v, VECTORS) {
            size_t at = i + v * LANES;
            Ints some = ((Ints)load(hits->scores + at) & -MOST_SORTED_HITS) |
                        (lane_numbers() + (int32_t)at);
            memcpy(keys + at, &some, sizeof some);
        }
    }
    for (size_t i = 0; i < count; i += MAX_LANES) {
        Ints before[VECTORS] = {0};
        _Pragma("GCC unroll 2") for (size_t other = 0; other < count; other++)
            EACH_VECTOR (v, VECTORS) before[v] -= (Ints)load(keys + i + v * LANES) > keys[other];
        EACH_VECTOR (v, VECTORS)
            memcpy(places + i + v * LANES, &before[v], sizeof before[v]);
    }
    int32_t *scores = hits->scores;
    uint32_t *sorted = hits->slots;
    for (size_t i = 0; i < count; i++) {
        scores[places[i]] = keys[i] & -MOST_SORTED_HITS;
        sorted[places[i]] = slots[i];
    }
}

#endif
