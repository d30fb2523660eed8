// Runs a formula on the narrowest vectors. This is the definition of its value; the search runs the
// same steps on wider ones.
#include "run.h"

#define VECTOR_BYTES 16
#define BLOCK_VECTORS 1
#include "steps.h"

#include <stdlib.h>

enum { STACK_DOUBLES = 1024 };

static const FormulaKernel NARROW = {
    .rows = FORMULA_BLOCK_ROWS, .fill = fill_lanes, .run = run_formula_stage};

double formula_fold(Operation operation, const double operands[MOST_OPERANDS])
{
    return operate(operation, reals_repeat(operands[0]), reals_repeat(operands[1]),
                   reals_repeat(operands[2]))[0];
}

static int by_value(const void *left, const void *right)
{
    const Neighbor *a = left, *b = right;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

void formula_rank(const double *values, size_t count, size_t stride, Neighbor *sorting,
                  double *ranks)
{
    bool is_defined = true;
    for (uint32_t i = 0; i < count; i++) {
        sorting[i] = (Neighbor){values[i * stride], i};
        is_defined &= !isnan(sorting[i].distance);
    }
    if (is_defined)
        qsort(sorting, count, sizeof *sorting, by_value);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && sorting[end].distance == sorting[first].distance)
            end++;
        for (size_t i = first; i < end; i++)
            ranks[sorting[i].row * stride] = is_defined ? (double)(first + 1 + end) / 2 : NAN;
    }
}

void formula_load(const FormulaProgram *program, const FormulaKernel *kernel, Dependence side,
                  const Matrix *matrix, size_t first, const FormulaMemory *memory)
{
    kernel->fill(matrix, first, program->columns, memory->frames[side]);
    FormulaMemory once = *memory;
    once.query_count = 1;
    kernel->run(&program->stages[side], &once);
}

// `room` has space for every frame, and then for the sorting.
static const double *run_in(const FormulaProgram *program, const double *x, const double *y,
                            double *room)
{
    FormulaMemory memory = {.query_count = 1};
    for (Dependence frame = ON_QUERY; frame <= ON_BOTH; frame++) {
        memory.frames[frame] = room;
        room += program->stages[frame].lines * NARROW.rows;
    }
    memory.sorting = (Neighbor *)room;
    formula_load(program, &NARROW, ON_QUERY, &(Matrix){.values = x, .rows = 1}, 0, &memory);
    formula_load(program, &NARROW, ON_TRAINING, &(Matrix){.values = y, .rows = 1}, 0, &memory);
    return formula_measure(program, &NARROW, &memory);
}

void formula_run(const FormulaProgram *program, const double *x, const double *y, double *values)
{
    size_t doubles = program->columns * sizeof(Neighbor) / sizeof(double);
    for (Dependence frame = ON_QUERY; frame <= ON_BOTH; frame++)
        doubles += program->stages[frame].lines * NARROW.rows;
    double stack[STACK_DOUBLES];
    double *room = doubles <= STACK_DOUBLES ? stack : malloc(doubles * sizeof *room);
    const double *result = room ? run_in(program, x, y, room) : NULL;
    for (size_t i = 0; i < (program->result.per_feature ? program->columns : 1); i++)
        values[i] = result ? result[i * NARROW.rows] : NAN;
    if (room != stack)
        free(room);
}
