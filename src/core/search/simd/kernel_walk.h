// Walks a tree for one query, nearest box first. A box is scored by its point nearest to the query,
// which no row in it can beat; a row is a box with no size. One vector pass scores FANOUT of
// either.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_WALK_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_WALK_H

#include "kernel_terms.h"

enum { FAN_VECTORS = FANOUT / LANES };

#define EACH_VECTOR(v) UNROLLED for (size_t v = 0; (v) < FAN_VECTORS; (v)++)

typedef struct {
    const float *lows, *highs; // the same for rows
    bool are_rows;
} Boxes;

INLINE Floats side(const float *sides, size_t column, size_t v)
{
    return (Floats)load(sides + column * FANOUT + v * LANES);
}

INLINE Floats query_value(const Walk *walk, size_t column)
{
    uint32_t word;
    memcpy(&word, walk->query + column, sizeof word);
    return (Floats)repeat(word);
}

INLINE Floats nearest_point(Boxes boxes, size_t column, size_t v, Floats y)
{
    Floats low = side(boxes.lows, column, v);
    return boxes.are_rows ? low : floats_min(floats_max(y, low), side(boxes.highs, column, v));
}

INLINE void score_boxes(KernelFormula formula, const Walk *walk, Boxes boxes,
                        Uints scores[FAN_VECTORS])
{
    const RowFormat *format = &walk->tree->format;
    size_t numbers = format->number_words, columns = walk->tree->columns;
    Floats totals[FAN_VECTORS];
    EACH_VECTOR (v) {
        scores[v] = (Uints){0};
        totals[v] = (Floats){0} + TINY;
    }
    if (takes_categories(formula) && numbers < columns) {
        for (size_t column = numbers; column < columns; column++) {
            Floats y = query_value(walk, column);
            EACH_VECTOR (v)
                scores[v] -= (Uints)(nearest_point(boxes, column, v, y) != y);
        }
        EACH_VECTOR (v)
            scores[v] = weigh_categories(formula, scores[v], format->code_weight);
    }
    for (size_t column = 0; column < numbers; column++) {
        Floats y = query_value(walk, column);
        EACH_VECTOR (v) {
            scores[v] = (Uints)add_term(formula, format->power, (Floats)scores[v],
                                        nearest_point(boxes, column, v, y), y);
            totals[v] += floats_max(floats_abs(side(boxes.lows, column, v) + y),
                                    floats_abs(side(boxes.highs, column, v) + y));
        }
    }
    if (formula == FLOAT_BRAYCURTIS)
        EACH_VECTOR (v)
            scores[v] = (Uints)((Floats)scores[v] / totals[v]);
}

INLINE void record(Hits *hits, const int32_t *scores, uint32_t bits, size_t first_slot)
{
    size_t count = hits->count;
    for (; bits; bits &= bits - 1, count++) {
        int lane = __builtin_ctz(bits);
        hits->scores[count] = scores[lane];
        hits->slots[count] = (uint32_t)first_slot + (uint32_t)lane;
    }
    hits->count = (uint32_t)count;
}

// Scores a group of FANOUT items, and returns a bit for each that exists and is within the limit.
INLINE uint32_t score_group(KernelFormula formula, Walk *walk, size_t level, size_t group,
                            int32_t each[FANOUT])
{
    const Tree *tree = walk->tree;
    size_t start = group * FANOUT * tree->columns;
    Uints scores[FAN_VECTORS];
    Boxes boxes = {tree->lows[level] + start, tree->highs[level] + start, level == 0};
    score_boxes(formula, walk, boxes, scores);
    uint32_t above = 0;
    EACH_VECTOR (v) {
        memcpy(each + v * LANES, &scores[v], sizeof scores[v]);
        above |= lanes_above((Ints)scores[v], (Ints)repeat((uint32_t)walk->hits->limit))
                 << (v * LANES);
    }
    walk->visits++;
    return ~above & ((1U << least(tree->counts[level] - group * FANOUT, FANOUT)) - 1);
}

// A node's children that are still to be seen. The low bits of a key say which child it is, and
// the rest is its score rounded down.
typedef struct {
    size_t group;
    int32_t keys[FANOUT];
} OpenNode;

INLINE void open_node(KernelFormula formula, Walk *walk, size_t level, size_t group, OpenNode *node)
{
    static const int32_t CHILDREN[FANOUT] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int32_t scores[FANOUT];
    score_group(formula, walk, level, group, scores);
    int32_t present = (int32_t)least(walk->tree->counts[level] - group * FANOUT, FANOUT);
    node->group = group;
    for (int child = 0; child < FANOUT; child++)
        node->keys[child] = (scores[child] & -FANOUT) | CHILDREN[child] |
                            (CHILDREN[child] < present ? 0 : NO_LIMIT);
}

// Takes the nearest child off the list; false if none is left within the limit.
INLINE bool next_child(OpenNode *node, int32_t limit, size_t *child)
{
    int32_t best = NO_LIMIT;
    for (int i = 0; i < FANOUT; i++)
        best = node->keys[i] < best ? node->keys[i] : best;
    for (int i = 0; i < FANOUT; i++)
        node->keys[i] |= node->keys[i] == best ? NO_LIMIT : 0;
    *child = node->group * FANOUT + (size_t)(best & (FANOUT - 1));
    return best != NO_LIMIT && (best & -FANOUT) <= limit;
}

INLINE void walk_with(KernelFormula formula, Walk *walk)
{
    OpenNode nodes[MAX_TREE_LEVELS];
    size_t top = walk->tree->levels - 1, child;
    open_node(formula, walk, top, 0, &nodes[top]);
    for (size_t level = top; level <= top;) {
        if (!next_child(&nodes[level], walk->hits->limit, &child)) {
            level++;
        } else if (level > 1) {
            level--;
            open_node(formula, walk, level, child, &nodes[level]);
        } else {
            int32_t scores[FANOUT];
            uint32_t bits = score_group(formula, walk, 0, child, scores);
            record(walk->hits, scores, bits, child * FANOUT);
            if (walk->hits->count >= *walk->due)
                walk->review(walk->context);
        }
    }
}

static void walk_tree(Walk *walk)
{
    switch (walk->tree->format.formula) {
        FLOAT_CASES(walk_with, walk)
    default:
        break;
    }
}

#endif
