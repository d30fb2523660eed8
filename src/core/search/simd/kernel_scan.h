// Scores every pair of a few queries and many rows, the way BLIS multiplies matrices.
//
// A panel stores word 0 of its PANEL_ROWS rows, then word 1, and so on, so each lane of a vector
// follows one row. A tile is the sums of TILE_QUERIES queries against one panel. It stays in
// registers, and each word that is loaded serves a whole row or column of it.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_SCAN_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_SCAN_H

#include "kernel_terms.h"

enum { PANEL_VECTORS = 2, PANEL_ROWS = PANEL_VECTORS * LANES, HELD_TILES = 16 };

typedef Uints Tile[TILE_QUERIES][PANEL_VECTORS];

#define EACH_SUM(q, v)                                                                             \
    UNROLLED for (size_t q = 0; (q) < TILE_QUERIES; (q)++)                                         \
        UNROLLED for (size_t v = 0; (v) < PANEL_VECTORS; (v)++)

typedef struct {
    const uint32_t *panel, *queries;
    size_t words; // of one row
} Operands;

INLINE Uints row_words(Operands in, size_t v, size_t word)
{
    return load(in.panel + word * PANEL_ROWS + v * LANES);
}

INLINE Uints query_word(Operands in, size_t q, size_t word)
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
            equal[q][v] = (Uints){0};
        for (size_t word = first; word < end; word++)
            EACH_SUM (q, v) {
                Uchars same =
                    (Uchars)((Uchars)row_words(in, v, word) == (Uchars)query_word(in, q, word));
                equal[q][v] = (Uints)((Uchars)equal[q][v] - same);
            }
        EACH_SUM (q, v) {
            Uints matches = add_halves(byte_products((Uchars)equal[q][v], (Uchars){0} + 1));
            tile[q][v] += 4 * (uint32_t)(end - first) - matches;
        }
        first = end;
    }
}

// See kernel_round.h for what is stored. Sums may wrap on the way; the whole does not.
INLINE void add_shorts(KernelFormula formula, Tile tile, Operands in, size_t count)
{
    EACH_SUM (q, v)
        tile[q][v] += row_words(in, v, 0);
    for (size_t word = 1; word <= count; word++)
        EACH_SUM (q, v) {
            Shorts x = (Shorts)row_words(in, v, word), y = (Shorts)query_word(in, q, word);
            tile[q][v] = formula == SHORT_GAPS
                             ? add_short_products(tile[q][v], shorts_min(x, y), (Shorts){0} - 2)
                             : add_short_products(tile[q][v], x, y);
        }
}

#ifdef VECTOR_DOT
INLINE void add_byte_squares(Tile tile, Operands in, size_t norm_words)
{
    EACH_SUM (q, v)
        tile[q][v] += row_words(in, v, 0);
    for (size_t word = norm_words; word < in.words; word++)
        EACH_SUM (q, v)
            tile[q][v] = add_byte_products(tile[q][v], (Uchars)row_words(in, v, word),
                                           (Uchars)query_word(in, q, word));
}
#else
// Here a segment's sum does wrap if the rows are far apart. That only lowers the score.
INLINE void add_byte_squares(Tile tile, Operands in, size_t segments)
{
    for (size_t segment = 0; segment < segments; segment++) {
        size_t word = segments + segment * SEGMENT_WORDS,
               end = least(word + SEGMENT_WORDS, in.words);
        Halves sums[TILE_QUERIES][PANEL_VECTORS];
        EACH_SUM (q, v)
            sums[q][v] = (Halves)row_words(in, v, segment) + (Halves)query_word(in, q, segment);
        do
            EACH_SUM (q, v)
                sums[q][v] +=
                    byte_products((Uchars)row_words(in, v, word), (Uchars)query_word(in, q, word));
        while (++word < end);
        EACH_SUM (q, v)
            tile[q][v] += add_halves(sums[q][v]);
    }
}
#endif

// The bytes' products are exact. Floats then bring them to the steps of the two rows.
INLINE void score_scaled_bytes(Tile tile, Operands in)
{
    EACH_SUM (q, v)
        tile[q][v] = query_word(in, q, SCALED_OFFSET);
    add_byte_squares(tile, in, SCALED_WORDS);
    EACH_SUM (q, v) {
        Floats steps =
            (Floats)row_words(in, v, SCALED_STEP) * (Floats)query_word(in, q, SCALED_STEP);
        Floats norms =
            (Floats)row_words(in, v, SCALED_NORM) + (Floats)query_word(in, q, SCALED_NORM);
        Floats sum = multiply_add(__builtin_convertvector((Ints)tile[q][v], Floats), steps, norms);
        tile[q][v] = (Uints)floats_max(sum, (Floats){0});
    }
}

// The instruction takes eight bytes of a row at once. So these words come in pairs, those of the
// even rows before those of the odd rows, whose sums belong one lane higher.
INLINE void add_byte_gaps(Tile tile, Operands in, size_t count)
{
    for (size_t word = 0; word < count; word += 2)
        EACH_SUM (q, v) {
            uint64_t eight;
            memcpy(&eight, in.queries + q * in.words + word, sizeof eight);
            Uchars query = (Uchars)((Longs){0} + eight);
            Longs even = byte_gaps((Uchars)row_words(in, v, word), query);
            Longs odd = byte_gaps((Uchars)row_words(in, v, word + 1), query);
            tile[q][v] += (Uints)(even | odd << 32);
        }
}

INLINE void add_floats(KernelFormula formula, float power, Tile tile, Operands in, size_t count)
{
    for (size_t word = 0; word < count; word++)
        EACH_SUM (q, v)
            tile[q][v] =
                (Uints)add_term(formula, power, (Floats)tile[q][v], (Floats)row_words(in, v, word),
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
        tile[q][v] = (Uints)((Floats)tile[q][v] / totals[q][v]);
}

// The part of a score that is the same for all rows.
INLINE uint32_t query_part(KernelFormula formula, const RowFormat *format, const uint32_t *query)
{
    if (formula == BYTE_SQUARES && !HAS_DOT_PRODUCT)
        return (uint32_t)format->norm_words << 16; // what flipping the halves' signs took
    return is_integer(formula) && formula != BYTE_GAPS ? query[0] : 0;
}

// Leaves in the tile each score, with its query's start in place of the query_part.
INLINE void score_tile(KernelFormula formula, const RowFormat *format, Tile tile, Operands in,
                       const Uints *starts)
{
    size_t count = format->number_words;
    EACH_SUM (q, v)
        tile[q][v] = (Uints){0};
    if (takes_categories(formula) && format->code_words > 0) {
        count_unequal(tile, in, format->norm_words + count);
        EACH_SUM (q, v)
            tile[q][v] = weigh_categories(formula, tile[q][v], format->code_weight);
    }
    if (formula == SCALED_BYTES)
        score_scaled_bytes(tile, in);
    if (is_float(formula))
        add_floats(formula, format->power, tile, in, count);
    if (formula == FLOAT_BRAYCURTIS)
        divide_by_totals(tile, in, count);
    EACH_SUM (q, v)
        tile[q][v] += starts[q];
    if (formula == BYTE_GAPS)
        add_byte_gaps(tile, in, count);
    if (formula == BYTE_SQUARES)
        add_byte_squares(tile, in, HAS_DOT_PRODUCT ? 1 : format->norm_words);
    if (formula == SHORT_GAPS || formula == SHORT_SQUARES)
        add_shorts(formula, tile, in, count);
}

// Tiles that have a hit. Setting every tile down here, and keeping only those, takes no branch.
typedef struct {
    Tile tiles[HELD_TILES];
    size_t slots[HELD_TILES];
} HitTiles;

// Lists the vectors that have a hit, again with no branch, and then appends their hits.
static void record_tiles(const HitTiles *held, size_t count, Hits *hits)
{
    enum { TILE_VECTORS = TILE_QUERIES * PANEL_VECTORS };
    const Ints *vectors = (const Ints *)held->tiles;
    uint32_t lanes[HELD_TILES * TILE_VECTORS], with_hits[HELD_TILES * TILE_VECTORS];
    UNROLLED
    for (size_t at = 0; at < count * TILE_VECTORS; at++)
        lanes[at] = lanes_above((Ints){0}, vectors[at]);
    size_t listed = 0;
    for (uint32_t at = 0; at < count * TILE_VECTORS; at += LANES)
        listed += store_chosen(with_hits + listed, (Uints)lane_numbers() + at,
                               lanes_above((Ints)load(lanes + at), (Ints){0}));
    for (size_t i = 0; i < listed; i++) {
        size_t at = with_hits[i];
        Hits *own = &hits[at % TILE_VECTORS / PANEL_VECTORS], was = *own;
        uint32_t bits = lanes[at];
        uint32_t slot = (uint32_t)(held->slots[at / TILE_VECTORS] + at % PANEL_VECTORS * LANES);
        store_chosen(was.scores + was.count, (Uints)vectors[at] - ~(uint32_t)was.limit, bits);
        own->count = was.count + (uint32_t)store_chosen(was.slots + was.count,
                                                        (Uints)lane_numbers() + slot, bits);
    }
}

// Sums start from -1 - limit. So just the hits are negative, and an OR finds if there are any.
INLINE void scan_with(KernelFormula formula, RowFormat format, const uint32_t *panels, size_t first,
                      size_t end, const uint32_t *queries, Hits *hits)
{
    size_t words = format.norm_words + format.number_words + format.code_words;
    Uints starts[TILE_QUERIES];
    UNROLLED
    for (size_t q = 0; q < TILE_QUERIES; q++)
        starts[q] =
            repeat(~(uint32_t)hits[q].limit + query_part(formula, &format, queries + q * words));
    for (size_t slot = first; slot < end;) {
        HitTiles held;
        size_t count = 0;
        for (; slot < end && count < HELD_TILES; slot += PANEL_ROWS) {
            Tile tile;
            score_tile(formula, &format, tile, (Operands){panels + slot * words, queries, words},
                       starts);
            Uints any = {0};
            EACH_SUM (q, v) {
                any |= tile[q][v];
                held.tiles[count][q][v] = tile[q][v];
            }
            held.slots[count] = slot;
            count += lanes_above((Ints){0}, (Ints)any) != 0;
        }
        record_tiles(&held, count, hits);
    }
}

static void scan(const RowFormat *shared, const uint32_t *panels, size_t first, size_t end,
                 const uint32_t *queries, Hits *hits)
{
    RowFormat format = *shared;
    // The commonest cases get loops in which the compiler knows more of the format.
    if (format.formula == BYTE_SQUARES && format.norm_words == 1 && !HAS_DOT_PRODUCT) {
        scan_with(BYTE_SQUARES, format, panels, first, end, queries, hits);
        return;
    }
    if (format.formula == SHORT_SQUARES && format.code_words == 0) {
        scan_with(SHORT_SQUARES, format, panels, first, end, queries, hits);
        return;
    }
    switch (format.formula) {
        FORMULA_CASE(BYTE_GAPS, scan_with, format, panels, first, end, queries, hits)
        FORMULA_CASE(BYTE_SQUARES, scan_with, format, panels, first, end, queries, hits)
        FORMULA_CASE(SHORT_GAPS, scan_with, format, panels, first, end, queries, hits)
        FORMULA_CASE(SHORT_SQUARES, scan_with, format, panels, first, end, queries, hits)
#ifdef VECTOR_DOT
        FORMULA_CASE(SCALED_BYTES, scan_with, format, panels, first, end, queries, hits)
#endif
        FLOAT_CASES(scan_with, format, panels, first, end, queries, hits)
    default:
        break;
    }
}

static void rescore(size_t words, const uint32_t *rows, const uint32_t *query, Hits *hits)
{
    Hits own = *hits;
    for (size_t i = 0; i < least(own.count, FETCH_AHEAD); i++)
        fetch(rows + own.slots[i] * words, words * sizeof *rows);
    for (size_t i = 0; i < own.count; i++) {
        if (i + FETCH_AHEAD < own.count)
            fetch(rows + own.slots[i + FETCH_AHEAD] * words, words * sizeof *rows);
        const uint32_t *row = rows + own.slots[i] * words;
        Uints sums = {0};
        for (size_t word = 0; word < words; word += LANES) {
            Shorts gaps = (Shorts)load(row + word) - (Shorts)load(query + word);
            sums += short_products(gaps, gaps);
        }
        own.scores[i] = (int32_t)(lanes_sum(sums) & INT32_MAX); // wrapping only lowers it
    }
}

#endif
