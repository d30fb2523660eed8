// Scores every pair of a few queries and many rows, the way BLIS multiplies matrices.
//
// A panel stores word 0 of its PANEL_ROWS rows, then word 1, and so on, so each lane of a vector
// follows one row. A tile is the sums of TILE_QUERIES queries against one panel. It stays in
// registers, and each word that is loaded serves a whole row or column of it.
#ifndef KNNLAB_SEARCH_KERNEL_SCAN_H
#define KNNLAB_SEARCH_KERNEL_SCAN_H

#include "kernel_terms.h"

enum { PANEL_VECTORS = 2, PANEL_ROWS = PANEL_VECTORS * LANES };

typedef Words Tile[TILE_QUERIES][PANEL_VECTORS];

#define EACH_SUM(q, v)                                                                             \
    UNROLLED for (size_t q = 0; (q) < TILE_QUERIES; (q)++)                                         \
        UNROLLED for (size_t v = 0; (v) < PANEL_VECTORS; (v)++)

typedef struct {
    const uint32_t *panel, *queries;
    size_t words; // of one row
} Operands;

INLINE Words row_words(Operands in, size_t v, size_t word)
{
    return load(in.panel + word * PANEL_ROWS + v * LANES);
}

INLINE Words query_word(Operands in, size_t q, size_t word)
{
    return repeat(in.queries[q * in.words + word]);
}

// Each byte of a lane counts the matches of its own categories, and is emptied before it can wrap.
INLINE void count_unequal(Tile tile, Operands in, size_t first)
{
    while (first < in.words) {
        size_t end = least(first + UINT8_MAX, in.words);
        Tile equal;
        EACH_SUM (q, v)
            equal[q][v] = (Words){0};
        for (size_t word = first; word < end; word++)
            EACH_SUM (q, v) {
                Bytes same =
                    (Bytes)((Bytes)row_words(in, v, word) == (Bytes)query_word(in, q, word));
                equal[q][v] = (Words)((Bytes)equal[q][v] - same);
            }
        EACH_SUM (q, v) {
            Words pairs = (equal[q][v] & 0x00FF00FF) + (equal[q][v] >> 8 & 0x00FF00FF);
            tile[q][v] +=
                4 * (uint32_t)(end - first) - short_products((Shorts)pairs, (Shorts){0} + 1);
        }
        first = end;
    }
}

// A query's shorts come multiplied by -2. Sums may wrap on the way; the whole does not.
INLINE void add_short_squares(Tile tile, Operands in, size_t count)
{
    EACH_SUM (q, v)
        tile[q][v] += row_words(in, v, count - 1) + query_word(in, q, count - 1);
    for (size_t word = 0; word < count - 1; word++)
        EACH_SUM (q, v)
            tile[q][v] +=
                short_products((Shorts)row_words(in, v, word), (Shorts)query_word(in, q, word));
}

// The instruction takes eight bytes of a row at once. So these words come in pairs, those of the
// even rows before those of the odd rows, whose sums belong one lane higher.
INLINE void add_byte_gaps(Tile tile, Operands in, size_t count)
{
    for (size_t word = 0; word < count; word += 2)
        EACH_SUM (q, v) {
            uint64_t eight;
            memcpy(&eight, in.queries + q * in.words + word, sizeof eight);
            Bytes query = (Bytes)((Longs){0} + eight);
            Longs even = byte_gaps((Bytes)row_words(in, v, word), query);
            Longs odd = byte_gaps((Bytes)row_words(in, v, word + 1), query);
            tile[q][v] += (Words)(even | odd << 32);
        }
}

INLINE void add_floats(Formula formula, float power, Tile tile, Operands in, size_t count)
{
    for (size_t word = 0; word < count; word++)
        EACH_SUM (q, v)
            tile[q][v] =
                (Words)add_term(formula, power, (Floats)tile[q][v], (Floats)row_words(in, v, word),
                                (Floats)query_word(in, q, word));
}

INLINE void divide_by_totals(Tile tile, Operands in, size_t count)
{
    Floats totals[TILE_QUERIES][PANEL_VECTORS];
    EACH_SUM (q, v)
        totals[q][v] = (Floats){0} + TINY;
    for (size_t word = 0; word < count; word++)
        EACH_SUM (q, v)
            totals[q][v] +=
                floats_abs((Floats)row_words(in, v, word) + (Floats)query_word(in, q, word));
    EACH_SUM (q, v)
        tile[q][v] = (Words)((Floats)tile[q][v] / totals[q][v]);
}

INLINE void score_tile(Formula formula, const Recipe *recipe, Tile tile, Operands in)
{
    size_t count = recipe->number_words;
    EACH_SUM (q, v)
        tile[q][v] = (Words){0};
    if (count < in.words) {
        count_unequal(tile, in, count);
        EACH_SUM (q, v)
            tile[q][v] = weigh_categories(formula, tile[q][v], recipe->code_weight);
    }
    if (formula == SHORT_SQUARES)
        add_short_squares(tile, in, count);
    else if (formula == BYTE_GAPS)
        add_byte_gaps(tile, in, count);
    else
        add_floats(formula, recipe->power, tile, in, count);
    if (formula == FLOAT_BRAYCURTIS)
        divide_by_totals(tile, in, count);
}

INLINE void scan_with(Formula formula, Recipe recipe, const uint32_t *panels, size_t first,
                      size_t end, const uint32_t *queries, Hits *const *hits)
{
    size_t words = recipe.number_words + recipe.code_words;
    Ints limits[TILE_QUERIES];
    for (size_t q = 0; q < TILE_QUERIES; q++)
        limits[q] = (Ints)repeat((uint32_t)hits[q]->limit);
    for (size_t slot = first; slot < end; slot += PANEL_ROWS) {
        Tile tile;
        score_tile(formula, &recipe, tile, (Operands){panels + slot * words, queries, words});
        Ints all_above = ~(Ints){0};
        EACH_SUM (q, v)
            all_above &= (Ints)tile[q][v] > limits[q];
        if (!lanes_above(all_above, ~(Ints){0}))
            continue;
        UNROLLED
        for (size_t q = 0; q < TILE_QUERIES; q++) {
            Words scores[PANEL_VECTORS] = {tile[q][0], tile[q][1]};
            int32_t each[PANEL_ROWS];
            memcpy(each, scores, sizeof each);
            record(hits[q], each, within_limit(scores, PANEL_VECTORS, limits[q][0]), slot);
        }
    }
}

static void scan(const Recipe *recipe, const uint32_t *panels, size_t first, size_t end,
                 const uint32_t *queries, Hits *const *hits)
{
    switch (recipe->formula) {
        FORMULA_CASE(SHORT_SQUARES, scan_with, *recipe, panels, first, end, queries, hits)
        FORMULA_CASE(BYTE_GAPS, scan_with, *recipe, panels, first, end, queries, hits)
        FLOAT_CASES(scan_with, *recipe, panels, first, end, queries, hits)
    }
}

#endif
