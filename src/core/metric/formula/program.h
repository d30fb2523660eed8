// A compiled formula: steps that each apply one operation to a block of rows, one row in each
// vector lane. Sums run over the columns in order, so no lane width changes a bit of the answer.
//
// Values live in three frames: what depends on the queries alone, on the training rows alone, and
// on both. A frame is an array of lines, and a line has one double for each row of the block.
// A total that depends on both has a line for each query of a batch, so that one step serves them
// all.
#ifndef KNNLAB_CORE_METRIC_FORMULA_PROGRAM_H
#define KNNLAB_CORE_METRIC_FORMULA_PROGRAM_H

#include "knnlab/base/arena.h"
#include "knnlab/core/metric/matrix.h"

#include <stdbool.h>

enum { MOST_OPERANDS = 3 };
enum { FORMULA_BATCH = 8 }; // queries

typedef enum {
    OPERATION_NUMBER, // these two take no step
    OPERATION_ROW,
    OPERATION_COPY,
    OPERATION_NEGATE,
    OPERATION_ABS,
    OPERATION_SQUARE,
    OPERATION_SQRT,
    OPERATION_LOG,
    OPERATION_EXP,
    OPERATION_RANK,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_SUBTRACT_FROM,   // b - a
    OPERATION_SUBTRACT_TOTALS, // gives 0 where the two differ by rounding alone
    OPERATION_GAP,             // abs(a - b)
    OPERATION_SQUARED_GAP,
    OPERATION_MULTIPLY,
    OPERATION_MULTIPLY_FINITE, // neither factor can be infinite or undefined
    OPERATION_DIVIDE,
    OPERATION_WHOLE_POWER, // b is a constant whole number
    OPERATION_MIN,
    OPERATION_MAX,
    OPERATION_MIN_DEFINED, // in these two, a cannot be undefined
    OPERATION_MAX_DEFINED,
    OPERATION_LESS,
    OPERATION_AT_MOST,
    OPERATION_EQUAL,
    OPERATION_UNEQUAL,
    OPERATION_LESS_DEFINED, // in these three, neither operand can be undefined
    OPERATION_EQUAL_DEFINED,
    OPERATION_UNEQUAL_DEFINED,
    OPERATION_IF,
} Operation;

typedef enum { REDUCTION_NONE, REDUCTION_SUM, REDUCTION_MAX } Reduction;

// The rows that a value depends on, as bits. It is also the index of the value's frame.
typedef enum { ON_NOTHING, ON_QUERY, ON_TRAINING, ON_BOTH, DEPENDENCE_COUNT } Dependence;

typedef struct {
    Dependence frame;
    size_t line;      // its first in that frame
    bool per_feature; // it has a line for each column
    bool is_shared;   // one value serves all lanes: a constant, or the query at hand
    double number;    // a constant's value
    // A cheap operation may be done as the operand is read. Its a is the query's values from
    // `query_line` on, and its b is the lines above.
    bool is_merged;
    Operation merged;
    size_t query_line;
} FormulaOperand;

typedef struct {
    Operation operation;
    Reduction reduction;
    size_t count; // of lines that it reads: 1, or the number of columns
    FormulaOperand operands[MOST_OPERANDS], result;
    // A later step needs values for each feature, and the frame holds those of one query only.
    bool joins_next;
} FormulaStep;

// The steps that fill one frame. The first lines of a frame of rows are the rows themselves.
typedef struct {
    FormulaStep *steps;
    size_t count;
    size_t lines;
} FormulaStage;

typedef struct FormulaProgram {
    FormulaStage stages[DEPENDENCE_COUNT];
    size_t columns;
    FormulaOperand result;
    size_t cost; // rough steps for each column of a pair of rows
    // Only in a screened program. Pairs of a query's and a training row's value, whose products add
    // up to at most the formula's value, or its square if it `is_root`. See products.c.
    FormulaOperand *factors;
    size_t factor_count;
    bool is_root;
} FormulaProgram;

// That bound holds where all values in the two rows' frames are 0, or between these in size.
static const double LEAST_MODERATE = 0x1p-60, MOST_MODERATE = 0x1p50;

typedef struct {
    double *frames[DEPENDENCE_COUNT];
    size_t query, query_count; // the lanes at hand in the frame of queries; all in one batch
    Neighbor *sorting;         // room for one row, to rank it in
} FormulaMemory;

// steps.h, as compiled for one instruction set.
typedef struct {
    size_t rows; // in a block
    void (*fill)(const Matrix *matrix, size_t first, size_t columns, double *frame);
    void (*run)(const FormulaStage *stage, const FormulaMemory *memory);
    // The rest is for the search alone.
    // A bit for each value of the line that is at most `reach`, or undefined.
    uint32_t (*find_within)(const double *line, double reach);
    // Copies one side's factors to lines of floats. False if the frame is not moderate.
    bool (*pack)(const FormulaProgram *program, Dependence side, const FormulaMemory *memory,
                 float *lines);
    // A bit for each query of a batch whose dot product with some row is below its limit.
    uint32_t (*screen)(const float *queries, const float *rows, size_t lines, const float *limits);
} FormulaKernel;

// Fills the frame of queries or of training rows, from a block of the matrix that starts at row
// `first`. Lanes past the last row repeat it.
void formula_load(const FormulaProgram *program, const FormulaKernel *kernel, Dependence side,
                  const Matrix *matrix, size_t first, const FormulaMemory *memory);

// The first line that a value has for the first query at hand. It must not be a constant.
static inline double *formula_line(const FormulaOperand *place, size_t rows,
                                   const FormulaMemory *memory)
{
    bool per_query = place->frame == ON_BOTH && !place->per_feature;
    return memory->frames[place->frame] +
           (place->line + (per_query ? memory->query % FORMULA_BATCH : 0)) * rows;
}

// The formula's values to the block of training rows: a line for each query at hand.
static inline const double *formula_measure(const FormulaProgram *program,
                                            const FormulaKernel *kernel,
                                            const FormulaMemory *memory)
{
    kernel->run(&program->stages[ON_BOTH], memory);
    return formula_line(&program->result, kernel->rows, memory);
}

// Such a value as a distance: one that rounding has taken just below 0 is 0.
static inline double formula_round_to_zero(double value)
{
    return value <= 0 && value > -1e-12 ? 0 : value;
}

// Gives each of `count` values, `stride` apart, its rank from 1; equal ones share the mean rank.
void formula_rank(const double *values, size_t count, size_t stride, Neighbor *sorting,
                  double *ranks);
// One operation on constants.
double formula_fold(Operation operation, const double operands[MOST_OPERANDS]);

#endif
