// Turns a tree into steps. Each node goes to the stage of the rows that it depends on, so what
// depends on one row is not worked out again for every pair. A value's lines are used again once it
// has been read for the last time, which keeps the frames in the processor's cache.
#include "tree.h"

#include <math.h>

enum { COST_OF_DIVIDING = 3, COST_OF_SERIES = 8 }; // the second of log or exp; in plain steps

typedef struct {
    size_t readers; // the steps still to come that read it
    bool is_kept;   // a later stage reads it
    bool is_merged; // the step that reads it works it out
    bool is_free;   // another value may have its lines
} NodePlan;

typedef struct {
    const FormulaTree *tree;
    NodePlan *plans;
    FormulaOperand *places; // where each node's value is
    FormulaProgram *program;
} FormulaCompiler;

static NodePlan *plan_of(const FormulaCompiler *compiler, const FormulaNode *node)
{
    return &compiler->plans[node - compiler->tree->nodes];
}

static FormulaOperand *place_of(const FormulaCompiler *compiler, const FormulaNode *node)
{
    return &compiler->places[node - compiler->tree->nodes];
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
    for (const FormulaNode *earlier = compiler->tree->nodes; earlier < node; earlier++) {
        if (plan_of(compiler, earlier)->is_free && earlier->depends == node->depends &&
            earlier->per_feature == node->per_feature) {
            plan_of(compiler, earlier)->is_free = false;
            return *place_of(compiler, earlier);
        }
    }
    FormulaStage *stage = &compiler->program->stages[node->depends];
    FormulaOperand place = {
        .frame = node->depends, .line = stage->lines, .per_feature = node->per_feature};
    size_t totals = node->depends == ON_BOTH ? FORMULA_BATCH : 1;
    stage->lines += node->per_feature ? compiler->program->columns : totals;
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
    if (!node->operands[1] || !is_defined(node->operands[0]) || !is_defined(node->operands[1]))
        return node->operation;
    if (node->operation == OPERATION_LESS)
        return OPERATION_LESS_DEFINED;
    if (node->operation == OPERATION_EQUAL)
        return OPERATION_EQUAL_DEFINED;
    return node->operation == OPERATION_UNEQUAL ? OPERATION_UNEQUAL_DEFINED : node->operation;
}

static bool is_cheap_operation_on_rows(const FormulaNode *node)
{
    const FormulaNode *a = node->operands[0], *b = node->operands[1];
    switch (cheapest_operation(node)) {
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
    case OPERATION_GAP:
    case OPERATION_SQUARED_GAP:
    case OPERATION_MULTIPLY:
    case OPERATION_MULTIPLY_FINITE:
        break;
    case OPERATION_MIN_DEFINED:
    case OPERATION_MAX_DEFINED:
        if (is_defined(b)) // so that the two may change places
            break;
        return false;
    default:
        return false;
    }
    return a->per_feature && b->per_feature && node->depends == ON_BOTH &&
           (a->depends & b->depends) == ON_NOTHING;
}

// A product or quotient leaves the processor time to work out a cheap operand on the way.
static void merge_operands(const FormulaCompiler *compiler, const FormulaNode *node)
{
    bool has_time = node->operation == OPERATION_DIVIDE || node->operation == OPERATION_MULTIPLY;
    if (!has_time || plan_of(compiler, node)->readers == 0)
        return;
    for (size_t i = 0; i < 2; i++) {
        NodePlan *operand = plan_of(compiler, node->operands[i]);
        if (operand->readers == 1 && is_cheap_operation_on_rows(node->operands[i]))
            operand->is_merged = true;
    }
}

static FormulaOperand merged_operand(const FormulaCompiler *compiler, const FormulaNode *node)
{
    FormulaOperand a = *place_of(compiler, node->operands[0]);
    FormulaOperand b = *place_of(compiler, node->operands[1]);
    bool query_is_first = a.frame == ON_QUERY;
    FormulaOperand operand = query_is_first ? b : a;
    operand.is_merged = true;
    operand.merged = cheapest_operation(node);
    if (operand.merged == OPERATION_SUBTRACT && !query_is_first)
        operand.merged = OPERATION_SUBTRACT_FROM;
    operand.query_line = query_is_first ? a.line : b.line;
    return operand;
}

static size_t cost_of(Operation operation)
{
    if (operation == OPERATION_DIVIDE || operation == OPERATION_SQRT)
        return COST_OF_DIVIDING;
    bool is_series = operation == OPERATION_LOG || operation == OPERATION_EXP;
    return is_series || operation == OPERATION_RANK ? COST_OF_SERIES : 1;
}

// Whether a step after this node's reads a value for each feature of a pair that is known by now.
static bool keeps_features(const FormulaCompiler *compiler, const FormulaNode *node)
{
    for (const FormulaNode *earlier = compiler->tree->nodes; earlier <= node; earlier++) {
        const NodePlan *plan = plan_of(compiler, earlier);
        if (earlier->depends == ON_BOTH && earlier->per_feature && plan->readers > 0 &&
            !plan->is_merged)
            return true;
    }
    return false;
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
            step.operands[i] = merged_operand(compiler, work->operands[i]);
            continue;
        }
        step.operands[i] = *place_of(compiler, work->operands[i]);
        step.operands[i].is_shared = step.operands[i].frame == ON_QUERY && node->depends == ON_BOTH;
        operand->is_free = --operand->readers == 0 && !operand->is_kept;
    }
    if (!needs_own_lines)
        step.result = find_place(compiler, node);
    *place_of(compiler, node) = step.result;
    step.joins_next = keeps_features(compiler, node);
    FormulaStage *stage = &program->stages[node->depends];
    stage->steps[stage->count++] = step;
    program->cost += cost_of(step.operation);
}

const FormulaProgram *formula_compile(const FormulaTree *tree, const FormulaNode *result,
                                      size_t columns, Arena *arena)
{
    FormulaProgram *program = ARENA_NEW(arena, FormulaProgram, 1);
    FormulaCompiler compiler = {tree, ARENA_NEW(arena, NodePlan, tree->count),
                                ARENA_NEW(arena, FormulaOperand, tree->count), program};
    program->columns = columns;
    program->stages[ON_QUERY].lines = program->stages[ON_TRAINING].lines = columns;
    for (Dependence frame = ON_QUERY; frame <= ON_BOTH; frame++)
        program->stages[frame].steps = ARENA_NEW(arena, FormulaStep, tree->count);
    count_readers(&compiler, result);
    for (size_t i = 0; i < tree->factor_count; i++)
        count_readers(&compiler, tree->factors[i]);
    for (size_t i = 0; i < tree->count; i++) {
        merge_into_total(&compiler, &tree->nodes[i]);
        merge_operands(&compiler, &tree->nodes[i]);
    }
    for (size_t i = 0; i < tree->count; i++) {
        const FormulaNode *node = &tree->nodes[i];
        NodePlan *plan = &compiler.plans[i];
        if (node->operation == OPERATION_NUMBER || node->operation == OPERATION_ROW)
            compiler.places[i] = (FormulaOperand){
                .frame = node->depends, .per_feature = node->per_feature, .number = node->number};
        else if (plan->readers > 0 && !plan->is_merged)
            add_step(&compiler, node);
    }
    program->result = *place_of(&compiler, result);
    program->factors = ARENA_NEW(arena, FormulaOperand, tree->factor_count);
    for (; program->factor_count < tree->factor_count; program->factor_count++)
        program->factors[program->factor_count] =
            *place_of(&compiler, tree->factors[program->factor_count]);
    program->is_root = result->operation == OPERATION_SQRT;
    return program;
}
