// Any text is refused with a place inside it, or is a formula that gives the same bits in every
// instruction set as on one pair of rows.
#include "knnlab/core/metric/formula.h"
#include "core/search/simd/kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 3, COLUMNS = 4 };

static const double VALUES[ROWS * COLUMNS] = {1, 0, 2.5, 2.5, 0.25, 0, -3, 7, 1e300, 1e-310, 1, 0};

static void check_kernel(const Metric *metric, const Matrix *rows, const FormulaKernel *kernel,
                         Arena *arena)
{
    const FormulaProgram *program = metric->program;
    FormulaMemory memory = {.query_count = ROWS, .sorting = ARENA_NEW(arena, Neighbor, COLUMNS)};
    for (Dependence frame = ON_QUERY; frame <= ON_BOTH; frame++)
        memory.frames[frame] =
            ARENA_NEW(arena, double, program->stages[frame].lines * kernel->rows);
    formula_load(program, kernel, ON_QUERY, rows, 0, &memory);
    formula_load(program, kernel, ON_TRAINING, rows, 0, &memory);
    const double *values = formula_measure(program, kernel, &memory);
    for (size_t query = 0; query < ROWS; query++, values += kernel->rows) {
        for (size_t row = 0; row < ROWS; row++) {
            double alone = metric_distance(metric, matrix_row(rows, query), matrix_row(rows, row));
            if (isnan(alone) ? !isnan(values[row]) : alone != formula_round_to_zero(values[row]))
                abort();
        }
    }
}

static void check_formula(const MetricType *type, Arena *arena)
{
    Error error;
    Matrix rows = {.values = VALUES, .rows = ROWS, .columns = COLUMNS, .stride = COLUMNS};
    const Metric *metric = metric_fit(type, NULL, &(MetricTraining){.rows = &rows}, arena, &error);
    if (!metric)
        abort();
    const Kernels *sets[MAX_KERNEL_SETS];
    for (size_t set = 0, count = kernels_available(sets); set < count; set++)
        check_kernel(metric, &rows, &sets[set]->formula, arena);
    double parts[COLUMNS];
    if (metric_has_parts(metric))
        metric_parts(metric, VALUES, VALUES + COLUMNS, parts);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = {0};
    Error error;
    MetricType type;
    FormulaFault fault;
    const char *text = arena_copy(&arena, (const char *)bytes, size);
    if (formula_describe(&type, "fuzzed", text, &fault, &arena, &error))
        check_formula(&type, &arena);
    else if (fault.start + fault.length > strlen(text))
        abort();
    arena_free(&arena);
    return 0;
}
