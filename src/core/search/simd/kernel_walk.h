// Walks a tree for one query, nearest box first. A box is scored by its point nearest to the query,
// which no row in it can beat; a row is a box with no size. One vector pass scores FAN of either.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_WALK_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_WALK_H

#include "kernel_terms.h"

enum { FAN_VECTORS = FAN / LANES };

#define EACH_VECTOR(v) UNROLLED for (size_t v = 0; (v) < FAN_VECTORS; (v)++)

typedef struct {
    const float *lows, *highs; // the same for rows
    bool are_rows;
} Boxes;

INLINE Floats side(const float *sides, size_t column, size_t v)
{
    return (Floats)load(sides + column * FAN + v * LANES);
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

INLINE void score_boxes(Formula formula, const Walk *walk, Boxes boxes, Words scores[FAN_VECTORS])
{
    const Recipe *recipe = &walk->tree->recipe;
    size_t numbers = recipe->number_words, columns = walk->tree->columns;
    Floats totals[FAN_VECTORS];
    EACH_VECTOR (v) {
        scores[v] = (Words){0};
        totals[v] = (Floats){0} + TINY;
    }
    if (takes_categories(formula) && numbers < columns) {
        for (size_t column = numbers; column < columns; column++) {
            Floats y = query_value(walk, column);
            EACH_VECTOR (v)
                scores[v] -= (Words)(nearest_point(boxes, column, v, y) != y);
        }
        EACH_VECTOR (v)
            scores[v] = weigh_categories(formula, scores[v], recipe->code_weight);
    }
    for (size_t column = 0; column < numbers; column++) {
        Floats y = query_value(walk, column);
        EACH_VECTOR (v) {
            scores[v] = (Words)add_term(formula, recipe->power, (Floats)scores[v],
                                        nearest_point(boxes, column, v, y), y);
            totals[v] += floats_max(floats_abs(side(boxes.lows, column, v) + y),
                                    floats_abs(side(boxes.highs, column, v) + y));
        }
    }
    if (formula == FLOAT_BRAYCURTIS)
        EACH_VECTOR (v)
            scores[v] = (Words)((Floats)scores[v] / totals[v]);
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

// Scores a group of FAN items, and returns a bit for each that exists and is within the limit.
INLINE uint32_t score_group(Formula formula, Walk *walk, size_t level, size_t group,
                            int32_t each[FAN])
{
    const Tree *tree = walk->tree;
    size_t start = group * FAN * tree->columns;
    Words scores[FAN_VECTORS];
    Boxes boxes = {tree->lows[level] + start, tree->highs[level] + start, level == 0};
    score_boxes(formula, walk, boxes, scores);
    uint32_t above = 0;
    EACH_VECTOR (v) {
        memcpy(each + v * LANES, &scores[v], sizeof scores[v]);
        above |= lanes_above((Ints)scores[v], (Ints)repeat((uint32_t)walk->hits->limit))
                 << (v * LANES);
    }
    walk->visits++;
    return ~above & ((1U << least(tree->counts[level] - group * FAN, FAN)) - 1);
}

// A node's children that are still to be seen. The low bits of a key say which child it is, and
// the rest is its score rounded down.
typedef struct {
    size_t group;
    int32_t keys[FAN];
} Agenda;

INLINE void open_node(Formula formula, Walk *walk, size_t level, size_t group, Agenda *agenda)
{
    static const int32_t CHILDREN[FAN] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int32_t scores[FAN];
    score_group(formula, walk, level, group, scores);
    int32_t present = (int32_t)least(walk->tree->counts[level] - group * FAN, FAN);
    agenda->group = group;
    for (int child = 0; child < FAN; child++)
        agenda->keys[child] =
            (scores[child] & -FAN) | CHILDREN[child] | (CHILDREN[child] < present ? 0 : NO_LIMIT);
}

// Takes the nearest child off the agenda; false if none is left within the limit.
INLINE bool next_child(Agenda *agenda, int32_t limit, size_t *child)
{
    int32_t best = NO_LIMIT;
    for (int i = 0; i < FAN; i++)
        best = agenda->keys[i] < best ? agenda->keys[i] : best;
    for (int i = 0; i < FAN; i++)
        agenda->keys[i] |= agenda->keys[i] == best ? NO_LIMIT : 0;
    *child = agenda->group * FAN + (size_t)(best & (FAN - 1));
    return best != NO_LIMIT && (best & -FAN) <= limit;
}

INLINE void walk_with(Formula formula, Walk *walk)
{
    Agenda agendas[MAX_TREE_LEVELS];
    size_t top = walk->tree->levels - 1, child;
    open_node(formula, walk, top, 0, &agendas[top]);
    for (size_t level = top; level <= top;) {
        if (!next_child(&agendas[level], walk->hits->limit, &child)) {
            level++;
        } else if (level > 1) {
            level--;
            open_node(formula, walk, level, child, &agendas[level]);
        } else {
            int32_t scores[FAN];
            uint32_t bits = score_group(formula, walk, 0, child, scores);
            record(walk->hits, scores, bits, child * FAN);
            if (walk->hits->count >= *walk->due)
                walk->review(walk->context);
        }
    }
}

static void walk_tree(Walk *walk)
{
    switch (walk->tree->recipe.formula) {
        FLOAT_CASES(walk_with, walk)
    default:
        break;
    }
}

#endif
