// Walks a tree for one query, nearest box first. A box is scored by its point nearest to the query,
// which no row in it can beat; a row is a box with no size. One pass scores all the children of a
// node, or all the rows of a leaf.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_WALK_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_WALK_H

#include "kernel_terms.h"

enum { FAN_VECTORS = FANOUT / LANES, LEAF_VECTORS = LEAF_ROWS / LANES };

#define EACH_VECTOR(v, count) UNROLLED for (size_t v = 0; (v) < (count); (v)++)

typedef struct {
    const float *lows, *highs; // the same for rows
    size_t stride;             // from one column to the next
    size_t vectors;
    bool are_rows;
} Boxes;

INLINE Floats side(const float *sides, size_t at, size_t v)
{
    return (Floats)load(sides + at + v * LANES);
}

INLINE Floats query_value(const Walk *walk, size_t column)
{
    uint32_t word;
    memcpy(&word, walk->query + column, sizeof word);
    return (Floats)repeat(word);
}

INLINE Floats nearest_point(Boxes boxes, size_t at, size_t v, Floats y)
{
    Floats low = side(boxes.lows, at, v);
    return boxes.are_rows ? low : floats_min(floats_max(y, low), side(boxes.highs, at, v));
}

INLINE void score_boxes(KernelFormula formula, const Walk *walk, Boxes boxes, Uints *scores)
{
    const RowFormat *format = walk->format;
    size_t numbers = format->number_words, columns = walk->points->columns;
    Floats totals[LEAF_VECTORS];
    EACH_VECTOR (v, boxes.vectors) {
        scores[v] = (Uints){0};
        totals[v] = (Floats){0} + TINY;
    }
    if (takes_categories(formula) && numbers < columns) {
        for (size_t column = numbers; column < columns; column++) {
            Floats y = query_value(walk, column);
            EACH_VECTOR (v, boxes.vectors)
                scores[v] -= (Uints)(nearest_point(boxes, column * boxes.stride, v, y) != y);
        }
        EACH_VECTOR (v, boxes.vectors)
            scores[v] = weigh_categories(formula, scores[v], format->code_weight);
    }
    for (size_t column = 0, at = 0; column < numbers; column++, at += boxes.stride) {
        Floats y = query_value(walk, column);
        EACH_VECTOR (v, boxes.vectors) {
            scores[v] = (Uints)add_term(formula, format->power, (Floats)scores[v],
                                        nearest_point(boxes, at, v, y), y);
            totals[v] += floats_max(floats_abs(side(boxes.lows, at, v) + y),
                                    floats_abs(side(boxes.highs, at, v) + y));
        }
    }
    if (formula == FLOAT_BRAYCURTIS)
        EACH_VECTOR (v, boxes.vectors)
            scores[v] = (Uints)((Floats)scores[v] / totals[v]);
}

INLINE void visit_leaf(KernelFormula formula, Walk *walk, KdChild leaf)
{
    const PointColumns *points = walk->points;
    const float *values = points->values + leaf.first;
    Uints scores[LEAF_VECTORS];
    score_boxes(formula, walk, (Boxes){values, values, points->stride, LEAF_VECTORS, true}, scores);
    Hits hits = *walk->hits;
    const uint32_t *rows = points->rows + leaf.first;
    uint64_t present = ((uint64_t)1 << leaf.count) - 1;
    size_t count = hits.count;
    EACH_VECTOR (v, LEAF_VECTORS) {
        uint32_t within = ~lanes_above((Ints)scores[v], (Ints)repeat((uint32_t)hits.limit)) &
                          (uint32_t)(present >> (v * LANES)) & ((1U << LANES) - 1);
        store_chosen(hits.scores + count, scores[v], within);
        count += store_chosen(hits.slots + count, load(rows + v * LANES), within);
    }
    walk->hits->count = (uint32_t)count;
    if (count >= *walk->due)
        walk->review(walk->context);
}

// A node's children that are still to be seen. The low bits of a key say which child it is, and
// the rest is its score rounded down.
typedef struct {
    const KdNode *node;
    Ints keys[FAN_VECTORS];
} OpenNode;

INLINE void open_node(KernelFormula formula, const Walk *walk, const KdNode *node, OpenNode *open)
{
    Uints scores[FAN_VECTORS];
    Boxes boxes = {node->sides, node->sides + FANOUT, (size_t)2 * FANOUT, FAN_VECTORS, false};
    score_boxes(formula, walk, boxes, scores);
    open->node = node;
    EACH_VECTOR (v, FAN_VECTORS) {
        Ints children = lane_numbers() + (int32_t)(v * LANES);
        open->keys[v] = ((Ints)scores[v] & -FANOUT) | children |
                        ((children >= (int32_t)node->count) & NO_LIMIT);
    }
}

// Takes the nearest child off the list; NULL if none is left within the limit.
INLINE const KdChild *next_child(OpenNode *open, int32_t limit)
{
    int32_t best = NO_LIMIT;
    int32_t *keys = (int32_t *)open->keys;
    for (int i = 0; i < FANOUT; i++)
        best = keys[i] < best ? keys[i] : best;
    EACH_VECTOR (v, FAN_VECTORS)
        open->keys[v] |= (open->keys[v] == best) & NO_LIMIT;
    if (best == NO_LIMIT || (best & -FANOUT) > limit)
        return NULL;
    return &open->node->children[best & (FANOUT - 1)];
}

INLINE void walk_with(KernelFormula formula, Walk *walk)
{
    OpenNode path[MOST_TREE_LEVELS];
    open_node(formula, walk, walk->root, path);
    for (size_t depth = 1; depth > 0;) {
        const KdChild *child = next_child(&path[depth - 1], walk->hits->limit);
        if (!child) {
            depth--;
            continue;
        }
        walk->visits++;
        if (child->node)
            open_node(formula, walk, child->node, &path[depth++]);
        else
            visit_leaf(formula, walk, *child);
    }
}

static void walk_tree(Walk *walk)
{
    switch (walk->format->formula) {
        FLOAT_CASES(walk_with, walk)
    default:
        break;
    }
}

// A hit's place is the number of hits that come before it. Counting them takes no branch.
static void sort_hits(Hits *hits)
{
    size_t count = hits->count;
    int32_t scores[MOST_SORTED_HITS], slots[MOST_SORTED_HITS], places[MOST_SORTED_HITS];
    for (size_t i = 0; i < count; i += LANES) {
        Ints own_scores = (Ints)load(hits->scores + i), own_slots = (Ints)load(hits->slots + i);
        Ints before = {0};
        for (size_t other = 0; other < count; other++)
            before -= own_scores - (own_slots > (int32_t)hits->slots[other]) > hits->scores[other];
        memcpy(scores + i, &own_scores, sizeof own_scores);
        memcpy(slots + i, &own_slots, sizeof own_slots);
        memcpy(places + i, &before, sizeof before);
    }
    for (size_t i = 0; i < count; i++) {
        hits->scores[places[i]] = scores[i];
        hits->slots[places[i]] = (uint32_t)slots[i];
    }
}

#endif
