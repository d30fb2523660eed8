// The inner loops, written once in kernel_*.h and compiled for each instruction set.
//
// They see rows as 32-bit words: norms, numbers, then a byte for each category. A row's score
// against a query grows with their distance. Scores compare as int32_t even when they are floats,
// because floats that are not negative sort as their bits do.
#ifndef KNNLAB_CORE_SEARCH_SIMD_KERNELS_H
#define KNNLAB_CORE_SEARCH_SIMD_KERNELS_H

#include "core/metric/formula/program.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_LANES = 16, // in any instruction set; arrays have this much room to spare at their end
    NO_LIMIT = INT32_MAX,
    // Without a dot product, BYTE_SQUARES sums so many words in 16 bits before the sum is widened,
    // and bytes go up to a top at which two products fit a short.
    SEGMENT_WORDS = 32,
    SEGMENT_TOP = 180,
};

// Those whose scores are integers come first.
typedef enum {
    BYTE_GAPS,     // sum |x - y|
    BYTE_SQUARES,  // at most half of sum (x - y)^2, plus 1 for each norm word
    SHORT_GAPS,    // sum |x - y|
    SHORT_SQUARES, // sum (x - y)^2
    SHORT_ROWS,    // the same, for `rescore` and not for `scan`
    SCALED_BYTES,  // each row in a step of its own; at most SCALED_EXCESS times sum (x - y)^2
    FLOAT_SQUARES,
    FLOAT_GAPS,
    FLOAT_LARGEST,
    FLOAT_POWERS, // roughly: at most POWER_EXCESS times too much
    FLOAT_CANBERRA,
    FLOAT_BRAYCURTIS,
} KernelFormula;

#define POWER_EXCESS 1.07
#define SCALED_EXCESS (1 + 1.0 / 64)

// The norm words of SCALED_BYTES. The last two are floats.
enum { SCALED_OFFSET, SCALED_STEP, SCALED_NORM, SCALED_WORDS };

typedef struct {
    KernelFormula formula;
    size_t norm_words, number_words, code_words;
    uint32_t code_weight; // the score of one unequal category
    float power;
} RowFormat;

static inline bool is_bytes(KernelFormula formula)
{
    return formula == BYTE_GAPS || formula == BYTE_SQUARES || formula == SCALED_BYTES;
}

static inline bool is_integer_gaps(KernelFormula formula)
{
    return formula == BYTE_GAPS || formula == SHORT_GAPS;
}

static inline bool is_integer(KernelFormula formula)
{
    return formula < SCALED_BYTES;
}

static inline bool is_float(KernelFormula formula)
{
    return formula >= FLOAT_SQUARES;
}

// What SCALED_BYTES takes off the scores of a row that rounding moved so far.
static inline double scaled_allowance(double error)
{
    return error * error * (SCALED_EXCESS / (SCALED_EXCESS - 1));
}

// The rows whose score against one query is within a limit.
typedef struct {
    int32_t limit;
    uint32_t count;
    int32_t *scores;
    uint32_t *slots; // where each row is in the packed order
} Hits;

#include "tree_kernels.h" // which needs the types above

// A series to warp others to. Each array is followed by MAX_LANES zeros.
typedef struct {
    size_t length, window;
    float *values;
    float *lows, *highs; // its envelope: the least and greatest value within the window of a step
} WarpQuery;

// Maps x to (x - origin) * scale, kept between 0 and top, and rounded.
typedef struct {
    double *origin;
    double scale, top;
} RoundingGrid;

typedef struct {
    const char *name;
    size_t panel_rows, tile_queries;
    bool multiplies_bytes; // twice as fast as shorts
    bool has_dot_product;  // so bytes have their whole range, and a row is one segment
    // Scores a tile of queries, stored one after another, against the panels from slot `first` to
    // `end`, and appends to their hits, which must have room for all and MAX_LANES more.
    void (*scan)(const RowFormat *format, const uint32_t *panels, size_t first, size_t end,
                 const uint32_t *queries, Hits *hits);
    // Scores the hits afresh, by SHORT_ROWS.
    void (*rescore)(size_t words, const uint32_t *rows, const uint32_t *query, Hits *hits);
    TreeKernels tree;
    // A score that k or more of the hits are within; unless they tie, at most k + spare are.
    int32_t (*cut)(Hits *hits, size_t k, size_t spare);
    // Drops the hits that are beyond their limit.
    void (*drop)(Hits *hits);
    // Writes the norms and numbers in bytes or shorts, and returns the length of the rounding
    // error under the formula's metric, unless the norms allow for it. On the way it fetches as
    // much of `next`.
    double (*round_row)(const RowFormat *format, const RoundingGrid *grid, const double *x,
                        const double *next, size_t count, bool is_query, uint32_t *words);

    size_t float_lanes;
    // At most the sum along any warping path. The series is padded with zeros to whole vectors.
    float (*warp_bound)(const WarpQuery *query, const float *series);
    // The least sum along a path, for float_lanes series that are stored step by step. A sum above
    // the limit may come out higher still. `scratch` has twice the room of `series`.
    void (*warp)(const WarpQuery *query, const float *series, float limit, float *scratch,
                 float *sums);
    FormulaKernel formula;
} Kernels;

// Those that this processor can run, best first. Returns how many.
enum { MAX_KERNEL_SETS = 5 };
size_t kernels_available(const Kernels *sets[MAX_KERNEL_SETS]);
// The best, unless the environment variable KNNLAB_SIMD names another of them.
const Kernels *kernels_choose(void);

// Only where the program can ask whether the processor has them.
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 11
#define HAS_AVX2_VNNI_KERNELS
#elif defined(__aarch64__) && defined(__linux__)
#define HAS_NEON_DOT_KERNELS
#endif

extern const Kernels KERNELS_BASE, KERNELS_AVX2, KERNELS_AVX2_VNNI, KERNELS_AVX512,
    KERNELS_AVX512_VNNI, KERNELS_NEON_DOT;

#endif
