// Walks a tree for a packet of queries that are near each other, nearest box first. A box is scored
// by its point nearest to a query, which no row in it can beat; a row is a box with no size. At a
// node the lanes hold the queries, and at a leaf the rows.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_WALK_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_WALK_H

#include "kernel_split.h"

enum {
    PACKET_VECTORS = PACKET_QUERIES / LANES,
    LEAF_VECTORS = LEAF_ROWS / LANES,
    MOST_VECTORS = 32 / LANES
};

enum { INFINITE_SCORE = 0x7F800000 }; // the bits of that float, which no score reaches

#define EACH_VECTOR(v, count) UNROLLED for (size_t v = 0; (v) < (count); (v)++)

// One box and a packet of queries, or the rows of a leaf and one query.
typedef struct {
    const float *lows, *highs; // the same for rows
    size_t stride;             // from one of their columns to the next
    const float *queries;
    bool are_rows;
} Pairing;

typedef struct {
    Floats low, high, query, nearest;
} ColumnLanes;

INLINE Floats lanes_at(const float *values, size_t v, bool repeated)
{
    uint32_t word;
    memcpy(&word, values, sizeof word);
    return (Floats)(repeated ? repeat(word) : load(values + v * LANES));
}

INLINE ColumnLanes column_lanes(Pairing pairs, size_t column, size_t v)
{
    Floats low = lanes_at(pairs.lows + column * pairs.stride, v, !pairs.are_rows);
    Floats high = lanes_at(pairs.highs + column * pairs.stride, v, !pairs.are_rows);
    Floats query = lanes_at(pairs.queries + column * PACKET_QUERIES, v, pairs.are_rows);
    return (ColumnLanes){low, high, query,
                         pairs.are_rows ? low : floats_min(floats_max(query, low), high)};
}

INLINE void score_pairs(KernelFormula formula, const RowFormat *format, size_t columns,
                        Pairing pairs, Uints *scores)
{
    size_t numbers = format->number_words;
    size_t vectors = pairs.are_rows ? LEAF_VECTORS : PACKET_VECTORS;
    Floats totals[MOST_VECTORS];
    EACH_VECTOR (v, vectors) {
        scores[v] = (Uints){0};
        totals[v] = (Floats){0} + TINY;
    }
    if (takes_categories(formula) && numbers < columns) {
        for (size_t column = numbers; column < columns; column++)
            EACH_VECTOR (v, vectors) {
                ColumnLanes lanes = column_lanes(pairs, column, v);
                scores[v] -= (Uints)(lanes.nearest != lanes.query);
            }
        EACH_VECTOR (v, vectors)
            scores[v] = weigh_categories(formula, scores[v], format->code_weight);
    }
    for (size_t column = 0; column < numbers; column++)
        EACH_VECTOR (v, vectors) {
            ColumnLanes lanes = column_lanes(pairs, column, v);
            scores[v] = (Uints)add_term(formula, format->power, (Floats)scores[v], lanes.nearest,
                                        lanes.query);
            totals[v] += floats_max(floats_abs(lanes.low + lanes.query),
                                    floats_abs(lanes.high + lanes.query));
        }
    if (formula == FLOAT_BRAYCURTIS)
        EACH_VECTOR (v, vectors)
            scores[v] = (Uints)((Floats)scores[v] / totals[v]);
}

// `queries` has a bit for each that is to see the leaf.
INLINE void visit_leaf(KernelFormula formula, Walk *walk, KdChild leaf, uint32_t queries)
{
    const RowFormat format = *walk->format;
    const PointColumns points = *walk->points;
    const float *values = points.values + leaf.first;
    const uint32_t *rows = points.rows + leaf.first;
    uint32_t present = UINT32_MAX >> (32 - leaf.count);
    for (; queries; queries &= queries - 1) {
        size_t query = (size_t)__builtin_ctz(queries);
        Uints scores[LEAF_VECTORS];
        score_pairs(formula, &format, points.columns,
                    (Pairing){values, values, points.stride, walk->queries + query, true}, scores);
        Ints limit = (Ints)repeat((uint32_t)walk->limits[query]);
        uint32_t beyond = 0;
        EACH_VECTOR (v, LEAF_VECTORS)
            beyond |= lanes_above((Ints)scores[v], limit) << (v * LANES);
        uint32_t within = present & ~beyond;
        if (!within)
            continue;
        Hits hits = *walk->hits[query];
        size_t count = hits.count;
        EACH_VECTOR (v, LEAF_VECTORS) {
            uint32_t chosen = within >> (v * LANES) & ((1U << LANES) - 1);
            store_chosen(hits.scores + count, scores[v], chosen);
            count += store_chosen(hits.slots + count, load(rows + v * LANES), chosen);
        }
        walk->hits[query]->count = (uint32_t)count;
        if (count >= walk->dues[query])
            walk->review(walk, query);
    }
}

typedef struct {
    Uints scores[FANOUT][PACKET_VECTORS];
    // The low bits of a key say which child it is, and the rest is its best score within a limit.
    int32_t keys[FANOUT];
} OpenNode;

INLINE int32_t lanes_min(Ints values)
{
    UNROLLED
    for (int width = LANES / 2; width > 0; width /= 2)
        values = (Ints)sums_min((Floats)values, swap_lanes((Floats)values, width));
    return values[0];
}

INLINE void open_node(KernelFormula formula, const Walk *walk, const KdNode *node, OpenNode *open)
{
    const RowFormat format = *walk->format;
    size_t columns = walk->points->columns;
    const Uints infinite = repeat(INFINITE_SCORE);
    for (size_t child = 0; child < FANOUT; child++)
        open->keys[child] = NO_LIMIT;
    for (size_t child = 0; child < node->count; child++) {
        const float *lows = node->sides + child;
        Uints scores[PACKET_VECTORS];
        score_pairs(formula, &format, columns,
                    (Pairing){lows, lows + FANOUT, (size_t)2 * FANOUT, walk->queries, false},
                    scores);
        Floats best = (Floats)infinite;
        EACH_VECTOR (v, PACKET_VECTORS) {
            open->scores[child][v] = scores[v];
            Ints is_beyond = (Ints)scores[v] > (Ints)load(walk->limits + v * LANES);
            best = sums_min(best, (Floats)choose((Uints)is_beyond, infinite, scores[v]));
        }
        open->keys[child] = (lanes_min((Ints)best) & -FANOUT) | (int32_t)child;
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
    return best < INFINITE_SCORE;
}

static void walk_tree(Walk *walk, const KdNode *node);

INLINE void walk_with(KernelFormula formula, Walk *walk, const KdNode *node)
{
    OpenNode open;
    open_node(formula, walk, node, &open);
    for (size_t child; next_child(&open, &child);) {
        uint32_t beyond = 0;
        EACH_VECTOR (v, PACKET_VECTORS)
            beyond |= lanes_above((Ints)open.scores[child][v], (Ints)load(walk->limits + v * LANES))
                      << (v * LANES);
        uint32_t queries = ~beyond & (UINT32_MAX >> (32 - PACKET_QUERIES));
        walk->visits += (size_t)__builtin_popcount(queries);
        if (!node->children[child].node)
            visit_leaf(formula, walk, node->children[child], queries);
        else if (queries)
            walk_tree(walk, node->children[child].node);
    }
}

static void walk_tree(Walk *walk, const KdNode *node)
{
    switch (walk->format->formula) {
        FLOAT_CASES(walk_with, walk, node)
    default:
        break;
    }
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
