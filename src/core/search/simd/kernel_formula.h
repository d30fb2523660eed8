// What formula_scan.c runs: a formula's steps, and the dot product that may screen for it.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNEL_FORMULA_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNEL_FORMULA_H

#include "kernels.h"
#include "vector.h"

#define BLOCK_VECTORS 4
#include "core/metric/formula/steps.h"

enum { FLOAT_LINE_VECTORS = FORMULA_BLOCK_ROWS / LANES };

static uint32_t find_within(const double *line, double reach)
{
    uint32_t bits = 0;
    UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) bits |=
        reals_passing(~(RealBits)(((const Reals *)line)[v] > reach)) << v * REAL_LANES;
    return bits;
}

static bool are_moderate(const Reals *values, size_t count)
{
    RealBits good = ~(RealBits){0};
    for (size_t i = 0; i < count; i++) {
        Reals size = reals_abs(values[i]);
        good &= (RealBits)(size <= MOST_MODERATE) &
                ((RealBits)(size >= LEAST_MODERATE) | (RealBits)(size == 0));
    }
    return reals_all(good);
}

static bool pack_factors(const FormulaProgram *program, Dependence side,
                         const FormulaMemory *memory, float *lines)
{
    if (!are_moderate((const Reals *)memory->frames[side],
                      program->stages[side].lines * BLOCK_VECTORS))
        return false;
    for (size_t i = side == ON_TRAINING; i < program->factor_count; i += 2) {
        const FormulaOperand *factor = &program->factors[i];
        size_t count = (factor->per_feature ? program->columns : 1) * FORMULA_BLOCK_ROWS;
        if (factor->frame == ON_NOTHING) {
            for (size_t lane = 0; lane < FORMULA_BLOCK_ROWS; lane++)
                lines[lane] = (float)factor->number;
        } else {
            const double *values = formula_line(factor, FORMULA_BLOCK_ROWS, memory);
            for (size_t at = 0; at < count; at++)
                lines[at] = (float)values[at];
        }
        lines += count;
    }
    return true;
}

INLINE uint32_t screen_tile(const float *queries, const float *rows, size_t lines,
                            const float *limits)
{
    Floats sums[TILE_QUERIES][FLOAT_LINE_VECTORS];
    UNROLLED for (int q = 0; q < TILE_QUERIES; q++)
        UNROLLED for (int v = 0; v < FLOAT_LINE_VECTORS; v++) sums[q][v] = (Floats){0};
    for (size_t at = 0; at < lines * FORMULA_BLOCK_ROWS; at += FORMULA_BLOCK_ROWS)
        UNROLLED for (size_t q = 0; q < TILE_QUERIES; q++)
            UNROLLED for (size_t v = 0; v < FLOAT_LINE_VECTORS; v++) sums[q][v] = multiply_add(
                queries[at + q] - (Floats){0}, (Floats)load(rows + at + v * LANES), sums[q][v]);
    uint32_t bits = 0;
    UNROLLED for (int q = 0; q < TILE_QUERIES; q++)
    {
        // Against a limit above 0, floats compare as their bits do.
        Ints lowest = (Ints)floats_min(sums[q][0], sums[q][1]);
        bits |= (uint32_t)(lanes_above((Ints)(limits[q] - (Floats){0}), lowest) != 0) << q;
    }
    return bits;
}

static uint32_t screen_batch(const float *queries, const float *rows, size_t lines,
                             const float *limits)
{
    static_assert(FLOAT_LINE_VECTORS == 2 && FORMULA_BATCH % TILE_QUERIES == 0, "the tile's shape");
    uint32_t bits = 0;
    for (int first = 0; first < FORMULA_BATCH; first += TILE_QUERIES)
        bits |= screen_tile(queries + first, rows, lines, limits + first) << first;
    return bits;
}

#endif
