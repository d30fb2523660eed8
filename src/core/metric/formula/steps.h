// The one source of the code that runs a formula's steps. The includer defines VECTOR_BYTES, and
// BLOCK_VECTORS, the vectors in a line. It gets fill_lanes, run_formula_stage and
// FORMULA_BLOCK_ROWS.
#ifndef KNNLAB_CORE_METRIC_FORMULA_STEPS_H
#define KNNLAB_CORE_METRIC_FORMULA_STEPS_H

#include "program.h"
#include "reals.h"

#include <assert.h>

#ifndef UNROLLED
#define UNROLLED _Pragma("GCC unroll 16")
#endif

enum { FORMULA_BLOCK_ROWS = BLOCK_VECTORS * REAL_LANES };
enum { MOST_COUNTED_RANKS = 256 }; // more are found sooner by sorting

static const double ROUNDING_OF_TOTALS = 2e-14;

// Turns a square's rows into its columns, by dealing its numbers into two piles again and again.
INLINE void transpose(Reals square[REAL_LANES])
{
    UNROLLED for (int piles = 1; piles < REAL_LANES; piles *= 2)
    {
        Reals dealt[REAL_LANES];
        UNROLLED for (size_t i = 0; i < REAL_LANES / 2; i++)
        {
            Reals a = square[2 * i], b = square[2 * i + 1];
            dealt[i] = __builtin_shufflevector(a, b, EVERY_OTHER_LANE(0));
            dealt[REAL_LANES / 2 + i] = __builtin_shufflevector(a, b, EVERY_OTHER_LANE(1));
        }
        UNROLLED for (size_t i = 0; i < REAL_LANES; i++) square[i] = dealt[i];
    }
}

// Copies a block of rows to their lanes, a square at a time.
static void fill_lanes(const Matrix *matrix, size_t first, size_t columns, double *frame)
{
    for (size_t lane = 0; lane < FORMULA_BLOCK_ROWS; lane += REAL_LANES) {
        const double *rows[REAL_LANES], *later[REAL_LANES];
        UNROLLED for (size_t i = 0; i < REAL_LANES; i++)
        {
            size_t row = first + lane + i;
            rows[i] = matrix_row(matrix, least(row, matrix->rows - 1));
            later[i] = matrix_row(matrix, least(row + FORMULA_BLOCK_ROWS, matrix->rows - 1));
        }
        size_t column = 0;
        for (; column + REAL_LANES <= columns; column += REAL_LANES) {
            Reals square[REAL_LANES];
            UNROLLED for (size_t i = 0; i < REAL_LANES; i++)
            {
                square[i] = *(const Reals *)(rows[i] + column);
                __builtin_prefetch(later[i] + column); // the processor does not foresee so many
            }
            transpose(square);
            UNROLLED for (size_t i = 0; i < REAL_LANES; i++) *
                (Reals *)(frame + (column + i) * FORMULA_BLOCK_ROWS + lane) = square[i];
        }
        for (; column < columns; column++)
            UNROLLED for (size_t i = 0; i < REAL_LANES; i++)
                frame[column * FORMULA_BLOCK_ROWS + lane + i] = rows[i][column];
    }
}

INLINE Reals truth_value(RealBits test, Reals a, Reals b)
{
    return reals_if_defined(a, reals_if_defined(b, reals_where(test, reals_repeat(1))));
}

// Whatever is undefined stays so, except in the branch that `if` does not take and beside a 0 that
// multiplies it or that it divides.
INLINE Reals operate(Operation operation, Reals a, Reals b, Reals c)
{
    switch (operation) {
    case OPERATION_NEGATE:
        return -a;
    case OPERATION_ABS:
        return reals_abs(a);
    case OPERATION_SQUARE:
        return a * a;
    case OPERATION_SQRT:
        return reals_sqrt(a);
    case OPERATION_LOG:
        return reals_log(a);
    case OPERATION_EXP:
        return reals_exp(a);
    case OPERATION_ADD:
        return a + b;
    case OPERATION_SUBTRACT:
        return a - b;
    case OPERATION_SUBTRACT_FROM:
        return b - a;
    case OPERATION_SUBTRACT_TOTALS:
        return reals_where(~(RealBits)(reals_abs(a - b) < reals_abs(a) * ROUNDING_OF_TOTALS),
                           a - b);
    case OPERATION_GAP:
        return reals_abs(a - b);
    case OPERATION_SQUARED_GAP:
        return (a - b) * (a - b);
    case OPERATION_MULTIPLY:
        return reals_multiply(a, b);
    case OPERATION_MULTIPLY_FINITE:
        return a * b;
    case OPERATION_DIVIDE:
        return reals_where((RealBits)(a != 0), a / b);
    case OPERATION_WHOLE_POWER:
        return reals_whole_power(a, b[0]);
    case OPERATION_MIN:
        return reals_if_defined(a, reals_min(a, b));
    case OPERATION_MAX:
        return reals_if_defined(a, reals_max(a, b));
    case OPERATION_MIN_DEFINED:
        return reals_min(a, b);
    case OPERATION_MAX_DEFINED:
        return reals_max(a, b);
    case OPERATION_LESS:
        return truth_value((RealBits)(a < b), a, b);
    case OPERATION_AT_MOST:
        return truth_value((RealBits)(a <= b), a, b);
    case OPERATION_EQUAL:
        return truth_value((RealBits)(a == b), a, b);
    case OPERATION_UNEQUAL:
        return truth_value((RealBits)(a != b), a, b);
    case OPERATION_LESS_DEFINED:
        return reals_where((RealBits)(a < b), reals_repeat(1));
    case OPERATION_EQUAL_DEFINED:
        return reals_where((RealBits)(a == b), reals_repeat(1));
    case OPERATION_UNEQUAL_DEFINED:
        return reals_where((RealBits)(a != b), reals_repeat(1));
    case OPERATION_IF:
        return reals_if_defined(a, reals_choose((RealBits)(a != 0), b, c));
    default:
        return a;
    }
}

// Where an operand's next line is.
typedef struct {
    const double *line;
    size_t stride;
    size_t query_stride; // from one query's first line to the next one's
    bool is_shared;
    bool is_merged; // as in FormulaOperand
    Operation merged;
    const double *query; // its next value
} OperandReader;

INLINE OperandReader start_reading(const FormulaOperand *operand, const FormulaMemory *memory)
{
    if (operand->frame == ON_NOTHING)
        return (OperandReader){.line = &operand->number, .is_shared = true};
    OperandReader reader = {.line = formula_line(operand, FORMULA_BLOCK_ROWS, memory),
                            .stride = operand->per_feature ? FORMULA_BLOCK_ROWS : 0,
                            .is_shared = operand->is_shared};
    if (operand->is_shared) {
        reader.line += memory->query;
        reader.query_stride = 1;
    } else if (operand->frame == ON_BOTH) {
        reader.query_stride = FORMULA_BLOCK_ROWS;
    }
    return reader;
}

INLINE OperandReader for_later_query(OperandReader reader, size_t later)
{
    reader.line += later * reader.query_stride;
    if (reader.is_merged)
        reader.query += later;
    return reader;
}

INLINE void start_merging(OperandReader *reader, const FormulaOperand *operand,
                          const FormulaMemory *memory)
{
    reader->is_merged = operand->is_merged;
    reader->merged = operand->merged;
    reader->query =
        memory->frames[ON_QUERY] + operand->query_line * FORMULA_BLOCK_ROWS + memory->query;
}

#define MERGED_CASE(name)                                                                          \
    case OPERATION_##name:                                                                         \
        UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) values[v] =                               \
            operate(OPERATION_##name, query, values[v], query);                                    \
        break;

INLINE void merge_line(OperandReader *reader, Reals values[BLOCK_VECTORS])
{
    Reals query = reals_repeat(*reader->query);
    switch (reader->merged) {
        MERGED_CASE(ADD)
        MERGED_CASE(SUBTRACT)
        MERGED_CASE(SUBTRACT_FROM)
        MERGED_CASE(GAP)
        MERGED_CASE(SQUARED_GAP)
        MERGED_CASE(MULTIPLY)
        MERGED_CASE(MULTIPLY_FINITE)
        MERGED_CASE(MIN_DEFINED)
        MERGED_CASE(MAX_DEFINED)
    default:
        break;
    }
    reader->query += FORMULA_BLOCK_ROWS;
}

INLINE void read_line(OperandReader *reader, Reals values[BLOCK_VECTORS])
{
    if (reader->is_shared) {
        Reals shared = reals_repeat(*reader->line);
        UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) values[v] = shared;
    } else {
        UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) values[v] =
            ((const Reals *)reader->line)[v];
    }
    reader->line += reader->stride;
    if (reader->is_merged)
        merge_line(reader, values);
}

INLINE double *result_of(const FormulaStep *step, const FormulaMemory *memory)
{
    return formula_line(&step->result, FORMULA_BLOCK_ROWS, memory);
}

// Which of a step's first two operands have one value for all lanes.
typedef struct {
    bool first, second;
    bool merges; // one of them is worked out as it is read
} Sharing;

INLINE Sharing sharing_of(const FormulaStep *step)
{
    const FormulaOperand *a = &step->operands[0], *b = &step->operands[1];
    return (Sharing){.first = a->is_shared || a->frame == ON_NOTHING,
                     .second = b->is_shared || b->frame == ON_NOTHING};
}

// With a constant operation and reduction this is one tight loop, whose totals stay in registers.
INLINE void run_lines(Operation operation, Reduction reduction, OperandReader first,
                      OperandReader second, OperandReader third, size_t count, Reals *result)
{
    Reals totals[BLOCK_VECTORS];
    UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) totals[v] =
        reals_repeat(reduction == REDUCTION_MAX ? -INFINITY : 0);
    for (size_t line = 0; line < count; line++) {
        Reals a[BLOCK_VECTORS], b[BLOCK_VECTORS], c[BLOCK_VECTORS];
        read_line(&first, a);
        read_line(&second, b);
        read_line(&third, c);
        UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++)
        {
            Reals value = operate(operation, a[v], b[v], c[v]);
            if (reduction == REDUCTION_SUM)
                totals[v] += value;
            else if (reduction == REDUCTION_MAX)
                totals[v] = reals_if_defined(value, reals_max(value, totals[v]));
            else
                result[line * BLOCK_VECTORS + v] = value;
        }
    }
    if (reduction == REDUCTION_NONE)
        return;
    UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) result[v] = totals[v];
}

INLINE void run_loop(Operation operation, Reduction reduction, Sharing sharing,
                     const FormulaStep *step, const FormulaMemory *memory)
{
    OperandReader first = start_reading(&step->operands[0], memory);
    OperandReader second = start_reading(&step->operands[1], memory);
    OperandReader third = start_reading(&step->operands[2], memory);
    first.is_shared = sharing.first;
    second.is_shared = sharing.second;
    if (sharing.merges) {
        start_merging(&first, &step->operands[0], memory);
        start_merging(&second, &step->operands[1], memory);
    }
    Reals *result = (Reals *)result_of(step, memory);
    size_t lines = step->count, queries = memory->query_count;
    for (size_t i = 0; i < queries; i++)
        run_lines(operation, reduction, for_later_query(first, i), for_later_query(second, i),
                  for_later_query(third, i), lines, result + i * BLOCK_VECTORS);
}

INLINE void run_operation(Operation operation, Sharing sharing, const FormulaStep *step,
                          const FormulaMemory *memory)
{
    if (step->reduction == REDUCTION_SUM)
        run_loop(operation, REDUCTION_SUM, sharing, step, memory);
    else
        run_loop(operation, REDUCTION_NONE, sharing, step, memory);
}

// Where the operation is cheap, asking on each line which operand is shared would cost as much
// again. Here the compiler knows the answer in each branch, and makes a loop for it.
INLINE void run_cheap_operation(Operation operation, const FormulaStep *step,
                                const FormulaMemory *memory)
{
    Sharing sharing = sharing_of(step);
    if (sharing.first && !sharing.second)
        run_operation(operation, (Sharing){.first = true}, step, memory);
    else if (!sharing.first && sharing.second)
        run_operation(operation, (Sharing){.second = true}, step, memory);
    else if (!sharing.first)
        run_operation(operation, (Sharing){0}, step, memory);
    else
        run_operation(operation, sharing, step, memory);
}

static void run_merging(const FormulaStep *step, const FormulaMemory *memory)
{
    Sharing sharing = sharing_of(step);
    sharing.merges = true;
    if (step->operation == OPERATION_DIVIDE)
        run_operation(OPERATION_DIVIDE, sharing, step, memory);
    else
        run_operation(OPERATION_MULTIPLY, sharing, step, memory);
}

// The rule that 0 times anything is 0 changes a sum only where it would be undefined without it.
// So a sum of the query's values times a training row's is first tried without the rule.
static bool try_dot_product(const FormulaStep *step, const FormulaMemory *memory)
{
    if (step->operands[0].frame == ON_BOTH || step->operands[1].frame == ON_BOTH ||
        step->result.frame != ON_BOTH)
        return false;
    run_cheap_operation(OPERATION_MULTIPLY_FINITE, step, memory);
    const Reals *totals = (const Reals *)result_of(step, memory);
    RealBits is_defined = ~(RealBits){0};
    for (size_t v = 0; v < memory->query_count * BLOCK_VECTORS; v++)
        is_defined &= (RealBits)(totals[v] >= -INFINITY);
    return reals_all(is_defined);
}

// A logarithm is a long chain of operations. Cut in two, the chains of many vectors overlap.
static void take_logs(const Reals *values, size_t count, Reals *logs)
{
    enum { BATCH = 32 };
    for (size_t first = 0; first < count; first += BATCH) {
        Reals ratios[BATCH], twos[BATCH];
        RealBits are_normal = ~(RealBits){0};
        size_t taken = least(BATCH, count - first);
        for (size_t i = 0; i < taken; i++) {
            are_normal &= reals_are_normal(values[first + i]);
            ratios[i] = reals_log_ratio(values[first + i], &twos[i]);
        }
        if (reals_all(are_normal)) {
            for (size_t i = 0; i < taken; i++)
                logs[first + i] = reals_log_series(ratios[i], twos[i]);
            continue;
        }
        for (size_t i = 0; i < taken; i++) {
            Reals value = values[first + i];
            logs[first + i] = reals_all(reals_are_normal(value))
                                  ? reals_log_series(ratios[i], twos[i])
                                  : reals_log(value);
        }
    }
}

// A sum of logarithms is one logarithm of a product, whose powers of two are counted apart so that
// it cannot overflow. A factor that is not an ordinary number adds its own logarithm.
static void run_sum_of_logs(const FormulaStep *step, const FormulaMemory *memory)
{
    OperandReader reader = start_reading(&step->operands[0], memory);
    Reals products[BLOCK_VECTORS], twos[BLOCK_VECTORS] = {0}, others[BLOCK_VECTORS] = {0};
    UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) products[v] = reals_repeat(1);
    for (size_t line = 0; line < step->count; line++) {
        Reals factors[BLOCK_VECTORS];
        read_line(&reader, factors);
        UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++)
        {
            Reals factor = factors[v], k;
            RealBits is_ordinary = (RealBits)(factor > 1e-300) & (RealBits)(factor < 1e300);
            if (!reals_all(is_ordinary)) {
                others[v] += reals_where(~is_ordinary, reals_log(factor));
                factor = reals_choose(is_ordinary, factor, reals_repeat(1));
            }
            products[v] = reals_mantissa(products[v] * factor, &k);
            twos[v] += k;
        }
    }
    Reals *result = (Reals *)result_of(step, memory);
    UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) result[v] =
        reals_log_of_normal(products[v], -twos[v]) + others[v];
}

// A rank lies as far above the middle as half the smaller values less half the larger ones. Those
// are counted as integers, in the lowest bits of ROUNDING_SHIFT.
static void count_ranks(const Reals *values, size_t count, Reals *ranks)
{
    for (size_t line = 0; line < count; line++) {
        RealBits lead[BLOCK_VECTORS];
        Reals own[BLOCK_VECTORS];
        UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++)
        {
            lead[v] = (RealBits)reals_repeat(ROUNDING_SHIFT);
            own[v] = values[line * BLOCK_VECTORS + v];
        }
        for (size_t earlier = 0; earlier < line * BLOCK_VECTORS; earlier += BLOCK_VECTORS) {
            UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++)
            {
                Reals other = values[earlier + v];
                RealBits step = (RealBits)(own[v] < other) - (RealBits)(own[v] > other);
                lead[v] += step;
                ranks[earlier + v] = (Reals)((RealBits)ranks[earlier + v] - step);
            }
        }
        UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) ranks[line * BLOCK_VECTORS + v] =
            (Reals)lead[v];
    }
    for (size_t v = 0; v < BLOCK_VECTORS; v++) {
        Reals middle = reals_repeat((double)(count + 1) / 2);
        for (size_t i = v; i < count * BLOCK_VECTORS; i += BLOCK_VECTORS)
            middle = reals_if_defined(values[i], middle);
        for (size_t i = v; i < count * BLOCK_VECTORS; i += BLOCK_VECTORS)
            ranks[i] = middle + (ranks[i] - ROUNDING_SHIFT) * 0.5;
    }
}

static void run_ranking(const FormulaStep *step, const FormulaMemory *memory)
{
    const double *values = start_reading(&step->operands[0], memory).line;
    if (step->count <= MOST_COUNTED_RANKS) {
        count_ranks((const Reals *)values, step->count, (Reals *)result_of(step, memory));
        return;
    }
    for (size_t lane = 0; lane < FORMULA_BLOCK_ROWS; lane++)
        formula_rank(values + lane, step->count, FORMULA_BLOCK_ROWS, memory->sorting,
                     result_of(step, memory) + lane);
}

#define OPERATION_CASE(name)                                                                       \
    case OPERATION_##name:                                                                         \
        run_operation(OPERATION_##name, sharing_of(step), step, memory);                           \
        break;

#define CHEAP_CASE(name)                                                                           \
    case OPERATION_##name:                                                                         \
        run_cheap_operation(OPERATION_##name, step, memory);                                       \
        break;

static void run_formula_step(const FormulaStep *step, const FormulaMemory *memory)
{
    if (step->operands[0].is_merged || step->operands[1].is_merged) {
        run_merging(step, memory);
        return;
    }
    if (step->reduction == REDUCTION_MAX && step->operation == OPERATION_GAP) {
        run_loop(OPERATION_GAP, REDUCTION_MAX, sharing_of(step), step, memory);
        return;
    }
    if (step->reduction == REDUCTION_MAX) {
        run_loop(OPERATION_COPY, REDUCTION_MAX, sharing_of(step), step, memory);
        return;
    }
    if (step->reduction == REDUCTION_SUM && step->operation == OPERATION_LOG) {
        run_sum_of_logs(step, memory);
        return;
    }
    if (step->operation == OPERATION_LOG) {
        take_logs((const Reals *)start_reading(&step->operands[0], memory).line,
                  step->count * memory->query_count * BLOCK_VECTORS,
                  (Reals *)result_of(step, memory));
        return;
    }
    if (step->reduction == REDUCTION_SUM && step->operation == OPERATION_MULTIPLY &&
        try_dot_product(step, memory))
        return;
    switch (step->operation) {
        OPERATION_CASE(COPY)
        OPERATION_CASE(NEGATE)
        OPERATION_CASE(ABS)
        OPERATION_CASE(SQUARE)
        OPERATION_CASE(SQRT)
        OPERATION_CASE(EXP)
        CHEAP_CASE(ADD)
        CHEAP_CASE(SUBTRACT)
        OPERATION_CASE(SUBTRACT_TOTALS)
        CHEAP_CASE(GAP)
        CHEAP_CASE(SQUARED_GAP)
        OPERATION_CASE(MULTIPLY)
        CHEAP_CASE(MULTIPLY_FINITE)
        OPERATION_CASE(DIVIDE)
        OPERATION_CASE(WHOLE_POWER)
        OPERATION_CASE(MIN)
        OPERATION_CASE(MAX)
        CHEAP_CASE(MIN_DEFINED)
        CHEAP_CASE(MAX_DEFINED)
        OPERATION_CASE(LESS)
        OPERATION_CASE(AT_MOST)
        OPERATION_CASE(EQUAL)
        OPERATION_CASE(UNEQUAL)
        CHEAP_CASE(LESS_DEFINED)
        CHEAP_CASE(EQUAL_DEFINED)
        CHEAP_CASE(UNEQUAL_DEFINED)
        OPERATION_CASE(IF)
    default:
        assert(step->operation == OPERATION_RANK);
        run_ranking(step, memory);
    }
}

// Joined steps run for one query after another, and any other step for all queries at once.
static void run_formula_stage(const FormulaStage *stage, const FormulaMemory *memory)
{
    for (size_t first = 0, end = 1; first < stage->count; first = end++) {
        while (end < stage->count && stage->steps[end - 1].joins_next)
            end++;
        FormulaMemory part = *memory;
        if (end - first > 1)
            part.query_count = 1;
        for (; part.query < memory->query + memory->query_count; part.query += part.query_count)
            for (size_t i = first; i < end; i++)
                run_formula_step(&stage->steps[i], &part);
    }
}

#endif
