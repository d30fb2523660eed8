// Turns a tree into steps. Each node goes to the stage of the rows that it depends on, so what
// depends on one row is not worked out again for every pair. A value's lines are used again once it
// has been read for the last time, which keeps the frames in the processor's cache.
#include "tree.h"

#include <math.h>

enum { COST_OF_SERIES = 8 }; // of log or exp, in plain steps

typedef struct {
    size_t readers; // the steps still to come that read it
    bool is_kept;   // a later stage reads it
    bool is_merged; // the step that reads it works it out
    bool is_free;   // another value may have its lines
    FormulaOperand place;
} NodePlan;

typedef struct {
    const FormulaTree *tree;
    NodePlan *plans;
    FormulaProgram *program;
} FormulaCompiler;

static NodePlan *plan_of(const FormulaCompiler *compiler, const FormulaNode *node)
{
    return &compiler->plans[node - compiler->tree->nodes];
}

static void count_readers(const FormulaCompiler *compiler, const FormulaNode *node)
{
    if (plan_of(compiler, node)->readers++ > 0)
        return;
    for (size_t i = 0; i < MOST_OPERANDS && node->operands[i]; i++) {
        plan_of(compiler, node->operands[i])->is_kept |=
            node->operands[i]->depends != node->depends;
        count_readers(compiler, node->operands[i]);
    }
}

static void merge_into_total(const FormulaCompiler *compiler, const FormulaNode *node)
{
    if (node->reduction == REDUCTION_NONE || plan_of(compiler, node)->readers == 0)
        return;
    const FormulaNode *terms = node->operands[0];
    if (node->reduction == REDUCTION_MAX && terms->operation != OPERATION_GAP)
        return;
    if (terms->operation != OPERATION_ROW && terms->operation != OPERATION_RANK)
        plan_of(compiler, terms)->is_merged = plan_of(compiler, terms)->readers == 1;
}

static FormulaOperand find_place(const FormulaCompiler *compiler, const FormulaNode *node)
{
    for (NodePlan *plan = compiler->plans; plan < plan_of(compiler, node); plan++) {
        if (plan->is_free && plan->place.frame == node->depends &&
            plan->place.per_feature == node->per_feature) {
            plan->is_free = false;
            return plan->place;
        }
    }
    FormulaStage *stage = &compiler->program->stages[node->depends];
    FormulaOperand place = {
        .frame = node->depends, .line = stage->lines, .per_feature = node->per_feature};
    stage->lines += node->per_feature ? compiler->program->columns : 1;
    return place;
}

// A row's own values are finite, and so is a test of them.
static bool is_finite(const FormulaNode *node)
{
    if (node->operation == OPERATION_EQUAL || node->operation == OPERATION_UNEQUAL)
        return is_finite(node->operands[0]) && is_finite(node->operands[1]);
    return node->operation == OPERATION_ROW ||
           (node->operation == OPERATION_NUMBER && isfinite(node->number));
}

// One operation on finite values may overflow, but cannot be undefined.
static bool is_defined(const FormulaNode *node)
{
    const FormulaNode *a = node->operands[0], *b = node->operands[1];
    switch (node->operation) {
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
    case OPERATION_GAP:
    case OPERATION_SQUARED_GAP:
    case OPERATION_MULTIPLY:
    case OPERATION_MIN:
    case OPERATION_MAX:
        return is_finite(a) && is_finite(b);
    default:
        return is_finite(node);
    }
}

static Operation cheapest_operation(const FormulaNode *node)
{
    if (node->operation == OPERATION_MULTIPLY && is_finite(node->operands[0]) &&
        is_finite(node->operands[1]))
        return OPERATION_MULTIPLY_FINITE;
    if (node->operation == OPERATION_MIN && is_defined(node->operands[0]))
        return OPERATION_MIN_DEFINED;
    if (node->operation == OPERATION_MAX && is_defined(node->operands[0]))
        return OPERATION_MAX_DEFINED;
    return node->operation;
}

static bool is_difference_of_rows(const FormulaNode *node)
{
    const FormulaNode *a = node->operands[0], *b = node->operands[1];
    if (node->operation != OPERATION_SUBTRACT || node->depends != ON_BOTH)
        return false;
    return a->per_feature && b->per_feature && a->depends != ON_BOTH && b->depends != ON_BOTH;
}

// Storing a difference takes longer than working it out, so one with a single reader is not stored.
static void merge_differences(const FormulaCompiler *compiler, const FormulaNode *node)
{
    Operation operation = cheapest_operation(node);
    bool can_subtract = operation == OPERATION_MULTIPLY || operation == OPERATION_MIN_DEFINED ||
                        operation == OPERATION_MAX_DEFINED;
    if (!can_subtract || plan_of(compiler, node)->readers == 0)
        return;
    for (size_t i = 0; i < 2; i++) {
        NodePlan *operand = plan_of(compiler, node->operands[i]);
        if (operand->readers == 1 && is_difference_of_rows(node->operands[i]))
            operand->is_merged = true;
    }
}

static FormulaOperand merged_difference(const FormulaCompiler *compiler, const FormulaNode *node)
{
    FormulaOperand a = plan_of(compiler, node->operands[0])->place;
    FormulaOperand b = plan_of(compiler, node->operands[1])->place;
    bool query_is_first = a.frame == ON_QUERY;
    FormulaOperand difference = query_is_first ? b : a;
    difference.subtraction = query_is_first ? QUERY_LESS_TRAINING : TRAINING_LESS_QUERY;
    difference.query_line = query_is_first ? a.line : b.line;
    return difference;
}

static void add_step(const FormulaCompiler *compiler, const FormulaNode *node)
{
    FormulaProgram *program = compiler->program;
    bool has_terms = node->reduction != REDUCTION_NONE;
    const FormulaNode *work =
        has_terms && plan_of(compiler, node->operands[0])->is_merged ? node->operands[0] : node;
    FormulaStep step = {.operation = cheapest_operation(work),
                        .reduction = node->reduction,
                        .count = has_terms || node->per_feature ? program->columns : 1};
    bool needs_own_lines = step.operation == OPERATION_RANK; // it reads lines after writing some
    if (needs_own_lines)
        step.result = find_place(compiler, node);
    for (size_t i = 0; i < MOST_OPERANDS && work->operands[i]; i++) {
        NodePlan *operand = plan_of(compiler, work->operands[i]);
        if (operand->is_merged) {
            step.operands[i] = merged_difference(compiler, work->operands[i]);
            continue;
        }
        step.operands[i] = operand->place;
        step.operands[i].is_shared = operand->place.frame == ON_QUERY && node->depends == ON_BOTH;
        operand->is_free = --operand->readers == 0 && !operand->is_kept;
    }
    if (!needs_own_lines)
        step.result = find_place(compiler, node);
    plan_of(compiler, node)->place = step.result;
    FormulaStage *stage = &program->stages[node->depends];
    stage->steps[stage->count++] = step;
    bool is_series = step.operation == OPERATION_LOG || step.operation == OPERATION_EXP;
    program->cost += is_series || step.operation == OPERATION_RANK ? COST_OF_SERIES : 1;
}

const FormulaProgram *formula_compile(const FormulaTree *tree, const FormulaNode *result,
                                      size_t columns, Arena *arena)
{
    FormulaProgram *program = ARENA_NEW(arena, FormulaProgram, 1);
    FormulaCompiler compiler = {tree, ARENA_NEW(arena, NodePlan, tree->count), program};
    program->columns = columns;
    program->stages[ON_QUERY].lines = program->stages[ON_TRAINING].lines = columns;
    for (Dependence frame = ON_QUERY; frame <= ON_BOTH; frame++)
        program->stages[frame].steps = ARENA_NEW(arena, FormulaStep, tree->count);
    count_readers(&compiler, result);
    for (size_t i = 0; i < tree->count; i++) {
        merge_into_total(&compiler, &tree->nodes[i]);
        merge_differences(&compiler, &tree->nodes[i]);
    }
    for (size_t i = 0; i < tree->count; i++) {
        const FormulaNode *node = &tree->nodes[i];
        NodePlan *plan = &compiler.plans[i];
        if (node->operation == OPERATION_NUMBER || node->operation == OPERATION_ROW)
            plan->place = (FormulaOperand){
                .frame = node->depends, .per_feature = node->per_feature, .number = node->number};
        else if (plan->readers > 0 && !plan->is_merged)
            add_step(&compiler, node);
    }
    program->result = plan_of(&compiler, result)->place;
    return program;
}
