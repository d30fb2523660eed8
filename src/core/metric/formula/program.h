// A compiled formula: steps that each apply one operation to a block of rows, one row in each
// vector lane. Sums run over the columns in order, so no lane width changes a bit of the answer.
//
// Values live in three frames: what depends on the queries alone, on the training rows alone, and
// on both. A frame is an array of lines, and a line has one double for each row of the block.
#ifndef KNNLAB_CORE_METRIC_FORMULA_PROGRAM_H
#define KNNLAB_CORE_METRIC_FORMULA_PROGRAM_H

#include "knnlab/base/arena.h"
#include "knnlab/core/metric/matrix.h"

#include <stdbool.h>

enum { MOST_OPERANDS = 3, MOST_FORMULA_ROWS = 32 }; // in a block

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
    // The tree that it came from, and where a later stage finds each node that it reads.
    const struct FormulaNode *nodes, *root;
    FormulaOperand *places;
} FormulaProgram;

typedef struct {
    double *frames[DEPENDENCE_COUNT];
    size_t query;      // its lane in the frame of queries
    Neighbor *sorting; // room for one row, to rank it in
} FormulaMemory;

// steps.h, as compiled for one instruction set.
typedef struct {
    size_t rows; // in a block
    void (*run)(const FormulaStage *stage, const FormulaMemory *memory);
} FormulaKernel;

// Gives `memory` a block's room for each frame.
bool formula_allocate(const FormulaProgram *program, const FormulaKernel *kernel,
                      FormulaMemory *memory, Arena *arena, Error *error);

// Fills the frame of queries or of training rows, from a block of the matrix that starts at row
// `first`. Lanes past the last row repeat it.
void formula_load(const FormulaProgram *program, const FormulaKernel *kernel, Dependence side,
                  const Matrix *matrix, size_t first, const FormulaMemory *memory);

// The same from a list of the matrix's rows, which are at most a block.
void formula_load_rows(const FormulaProgram *program, const FormulaKernel *kernel, Dependence side,
                       const Matrix *matrix, const uint32_t *rows, size_t count,
                       const FormulaMemory *memory);

// The line that a value has for this column. It must not be a constant.
static inline double *formula_line(const FormulaOperand *place, size_t column,
                                   const FormulaKernel *kernel, const FormulaMemory *memory)
{
    return memory->frames[place->frame] +
           (place->line + (place->per_feature ? column : 0)) * kernel->rows;
}

// The formula's values from the query at hand to the block of training rows.
static inline const double *formula_measure(const FormulaProgram *program,
                                            const FormulaKernel *kernel,
                                            const FormulaMemory *memory)
{
    kernel->run(&program->stages[ON_BOTH], memory);
    return formula_line(&program->result, 0, kernel, memory);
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
