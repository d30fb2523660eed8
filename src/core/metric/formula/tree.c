// Builds the nodes of a formula, and simplifies as it goes.
#include "tree.h"

#include <assert.h>
#include <math.h>

static const double LARGEST_WHOLE_POWER = 1 << 20;

static bool nodes_equal(const FormulaNode *a, const FormulaNode *b)
{
    for (size_t i = 0; i < MOST_OPERANDS; i++)
        if (a->operands[i] != b->operands[i])
            return false;
    return a->operation == b->operation && a->reduction == b->reduction &&
           a->depends == b->depends && a->number == b->number;
}

static const FormulaNode *add_node(FormulaTree *tree, FormulaNode node)
{
    for (size_t i = 0; i < tree->count; i++)
        if (nodes_equal(&tree->nodes[i], &node))
            return &tree->nodes[i];
    assert(tree->count < tree->capacity);
    tree->nodes[tree->count] = node;
    return &tree->nodes[tree->count++];
}

const FormulaNode *tree_number(FormulaTree *tree, double number)
{
    return add_node(tree, (FormulaNode){.operation = OPERATION_NUMBER, .number = number});
}

const FormulaNode *tree_row(FormulaTree *tree, Dependence row)
{
    return add_node(tree,
                    (FormulaNode){.operation = OPERATION_ROW, .depends = row, .per_feature = true});
}

static FormulaNode with_operands(FormulaNode node, Operation operation, const FormulaNode *a,
                                 const FormulaNode *b, const FormulaNode *c)
{
    node.operation = operation;
    node.operands[0] = a, node.operands[1] = b, node.operands[2] = c;
    return node;
}

static bool is_number(const FormulaNode *node, double number)
{
    return node->operation == OPERATION_NUMBER && node->number == number;
}

// A shorter way to the very same value. abs(a - b) and (a - b)^2 are so common that each is one
// operation.
static FormulaNode simplify(FormulaNode node)
{
    const FormulaNode *a = node.operands[0], *b = node.operands[1], *c = node.operands[2];
    const FormulaNode *left = a->operands[0], *right = a->operands[1];
    switch (node.operation) {
    case OPERATION_MULTIPLY:
        return a == b ? simplify(with_operands(node, OPERATION_SQUARE, a, NULL, NULL)) : node;
    case OPERATION_ABS:
        if (a->operation == OPERATION_SUBTRACT)
            return with_operands(node, OPERATION_GAP, left, right, NULL);
        return node;
    case OPERATION_SQUARE:
        if (a->operation == OPERATION_SUBTRACT || a->operation == OPERATION_GAP)
            return with_operands(node, OPERATION_SQUARED_GAP, left, right, NULL);
        return node;
    case OPERATION_IF:
        if (a->operation == OPERATION_EQUAL && is_number(right, 0))
            return with_operands(node, OPERATION_IF, left, c, b);
        return node;
    default:
        return node;
    }
}

const FormulaNode *tree_apply(FormulaTree *tree, Operation operation, const FormulaNode *a,
                              const FormulaNode *b, const FormulaNode *c)
{
    FormulaNode node = {.operation = operation, .operands = {a, b, c}};
    double numbers[MOST_OPERANDS] = {0};
    for (size_t i = 0; i < MOST_OPERANDS && node.operands[i]; i++) {
        node.depends |= node.operands[i]->depends;
        node.per_feature |= node.operands[i]->per_feature;
        numbers[i] = node.operands[i]->number;
    }
    if (node.depends == ON_NOTHING)
        return tree_number(tree, formula_fold(operation, numbers));
    // So that 1 - cos is 0 between a row and itself, and its root is defined.
    if (operation == OPERATION_SUBTRACT && !node.per_feature)
        node.operation = OPERATION_SUBTRACT_TOTALS;
    return add_node(tree, simplify(node));
}

const FormulaNode *tree_power(FormulaTree *tree, const FormulaNode *a, const FormulaNode *b)
{
    double exponent = b->depends == ON_NOTHING ? b->number : NAN;
    if (exponent == 1)
        return a;
    if (exponent == 2)
        return tree_apply(tree, OPERATION_SQUARE, a, NULL, NULL);
    if (exponent == 0.5)
        return tree_apply(tree, OPERATION_SQRT, a, NULL, NULL);
    if (fabs(exponent) <= LARGEST_WHOLE_POWER && exponent == floor(exponent))
        return tree_apply(tree, OPERATION_WHOLE_POWER, a, b, NULL);
    const FormulaNode *logarithm = tree_apply(tree, OPERATION_LOG, a, NULL, NULL);
    const FormulaNode *product = tree_apply(tree, OPERATION_MULTIPLY, b, logarithm, NULL);
    return tree_apply(tree, OPERATION_EXP, product, NULL, NULL);
}

const FormulaNode *tree_reduce(FormulaTree *tree, Reduction reduction, const FormulaNode *a)
{
    assert(a->per_feature);
    return add_node(tree, (FormulaNode){.operation = OPERATION_COPY,
                                        .reduction = reduction,
                                        .operands = {a},
                                        .depends = a->depends});
}
