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
    assert(tree->nodes);
    for (size_t i = 0; i < tree->count; i++)
        if (nodes_equal(&tree->nodes[i], &node))
            return &tree->nodes[i];
    assert(tree->count < tree->capacity);
    tree->nodes[tree->count] = node;
    return &tree->nodes[tree->count++];
}

void tree_make_room(FormulaTree *tree, size_t more, Arena *arena)
{
    tree->capacity = tree->count + more;
    FormulaNode *nodes = ARENA_NEW(arena, FormulaNode, tree->capacity);
    for (size_t at = 0; at < tree->count; at++) {
        nodes[at] = tree->nodes[at];
        for (size_t i = 0; i < MOST_OPERANDS && nodes[at].operands[i]; i++)
            nodes[at].operands[i] = nodes + (nodes[at].operands[i] - tree->nodes);
    }
    tree->root = nodes + (tree->root - tree->nodes);
    tree->nodes = nodes;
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

static bool is_number(const FormulaNode *node, double number)
{
    return node->operation == OPERATION_NUMBER && node->number == number;
}

bool tree_is_never_negative(const FormulaNode *node)
{
    const FormulaNode *a = node->operands[0], *b = node->operands[1];
    switch (node->operation) {
    case OPERATION_NUMBER:
        return node->number >= 0;
    case OPERATION_ROW:
    case OPERATION_NEGATE:
    case OPERATION_LOG:
    case OPERATION_SUBTRACT:
    case OPERATION_SUBTRACT_TOTALS:
        return false;
    case OPERATION_COPY:
    case OPERATION_WHOLE_POWER:
        return tree_is_never_negative(a);
    case OPERATION_DIVIDE: // a share has `a` twice, and looking twice would double at each level
        return tree_is_never_negative(a) &&
               ((b->reduction == REDUCTION_SUM && b->operands[0] == a) ||
                tree_is_never_negative(b));
    case OPERATION_ADD:
    case OPERATION_MULTIPLY:
    case OPERATION_MIN:
    case OPERATION_MAX:
        return tree_is_never_negative(a) && tree_is_never_negative(b);
    case OPERATION_IF:
        return tree_is_never_negative(b) && tree_is_never_negative(node->operands[2]);
    default:
        return true;
    }
}

static bool is_made_of(const FormulaNode *node, Operation operation, const FormulaNode *a,
                       const FormulaNode *b)
{
    return node->operation == operation && node->operands[0] == a && node->operands[1] == b;
}

static bool is_difference(const FormulaNode *node, const FormulaNode *a, const FormulaNode *b)
{
    if (is_number(a, 0) && is_made_of(node, OPERATION_NEGATE, b, NULL))
        return true;
    return (is_number(b, 0) && node == a) || is_made_of(node, OPERATION_SUBTRACT, a, b);
}

static bool are_opposite(const FormulaNode *a, const FormulaNode *b)
{
    if (is_made_of(a, OPERATION_NEGATE, b, NULL) || is_made_of(b, OPERATION_NEGATE, a, NULL))
        return true;
    return a->operation == OPERATION_SUBTRACT && is_difference(b, a->operands[1], a->operands[0]);
}

static const FormulaNode *apply_to_one(FormulaTree *tree, Operation operation, const FormulaNode *a)
{
    return tree_apply(tree, operation, a, NULL, NULL);
}

static const FormulaNode *simplify_abs(FormulaTree *tree, const FormulaNode *a)
{
    const FormulaNode *left = a->operands[0], *right = a->operands[1];
    if (a->operation == OPERATION_NEGATE)
        return apply_to_one(tree, OPERATION_ABS, left);
    if (a->operation == OPERATION_SUBTRACT)
        return tree_apply(tree, OPERATION_GAP, left, right, NULL);
    if (a->operation == OPERATION_ADD && left->depends == ON_QUERY && right->depends == ON_TRAINING)
        return tree_apply(tree, OPERATION_GAP, apply_to_one(tree, OPERATION_NEGATE, left), right,
                          NULL);
    if (a->operation == OPERATION_DIVIDE && tree_is_never_negative(right))
        return tree_apply(tree, OPERATION_DIVIDE, apply_to_one(tree, OPERATION_ABS, left), right,
                          NULL);
    return NULL;
}

static const FormulaNode *simplify_max(FormulaTree *tree, const FormulaNode *a,
                                       const FormulaNode *b)
{
    if (are_opposite(a, b))
        return apply_to_one(tree, OPERATION_ABS, a);
    if (a->reduction == REDUCTION_MAX && b->reduction == REDUCTION_MAX &&
        are_opposite(a->operands[0], b->operands[0]))
        return tree_reduce(tree, REDUCTION_MAX, apply_to_one(tree, OPERATION_ABS, a->operands[0]));
    return NULL;
}

static const FormulaNode *simplify_if(FormulaTree *tree, const FormulaNode *test,
                                      const FormulaNode *yes, const FormulaNode *no)
{
    const FormulaNode *left = test->operands[0], *right = test->operands[1];
    bool is_order = test->operation == OPERATION_LESS || test->operation == OPERATION_AT_MOST;
    if (is_order && is_difference(yes, right, left) && is_difference(no, left, right))
        return apply_to_one(tree, OPERATION_ABS, yes);
    bool is_equality = test->operation == OPERATION_EQUAL;
    if ((is_order || is_equality || test->operation == OPERATION_UNEQUAL) && is_number(yes, 1) &&
        is_number(no, 0))
        return test;
    if (is_equality && is_number(yes, 0) && is_number(no, 1))
        return tree_apply(tree, OPERATION_UNEQUAL, left, right, NULL);
    if (is_equality && is_number(left, 0))
        return tree_apply(tree, OPERATION_IF, right, no, yes);
    return NULL;
}

// Two rows' values have a gap above 0 just where they are unequal.
static const FormulaNode *simplify_test(FormulaTree *tree, const FormulaNode *a,
                                        const FormulaNode *b)
{
    const FormulaNode *left = b->operands[0], *right = b->operands[1];
    if (!is_number(a, 0) || b->operation != OPERATION_GAP || left->operation != OPERATION_ROW ||
        right->operation != OPERATION_ROW)
        return NULL;
    return tree_apply(tree, OPERATION_UNEQUAL, left, right, NULL);
}

// A shorter way to the very same value, or NULL. abs(a - b) and (a - b)^2 are so common that each
// is one operation, however it is spelled. Only sqrt(a^2) changes: it no longer overflows or
// underflows.
static const FormulaNode *simplify(FormulaTree *tree, Operation operation, const FormulaNode *a,
                                   const FormulaNode *b, const FormulaNode *c)
{
    const FormulaNode *left = a->operands[0], *right = a->operands[1];
    switch (operation) {
    case OPERATION_MULTIPLY:
        return a == b ? apply_to_one(tree, OPERATION_SQUARE, a) : NULL;
    case OPERATION_SQUARE:
        if (a->operation == OPERATION_SUBTRACT || a->operation == OPERATION_GAP)
            return tree_apply(tree, OPERATION_SQUARED_GAP, left, right, NULL);
        return NULL;
    case OPERATION_SQRT:
        if (a->operation == OPERATION_SQUARED_GAP)
            return tree_apply(tree, OPERATION_GAP, left, right, NULL);
        return a->operation == OPERATION_SQUARE ? apply_to_one(tree, OPERATION_ABS, left) : NULL;
    case OPERATION_SUBTRACT:
        if (a->operation == OPERATION_MAX && is_made_of(b, OPERATION_MIN, left, right))
            return tree_apply(tree, OPERATION_GAP, left, right, NULL);
        return NULL;
    case OPERATION_ABS:
        return simplify_abs(tree, a);
    case OPERATION_MAX:
        return simplify_max(tree, a, b);
    case OPERATION_LESS:
    case OPERATION_UNEQUAL:
        return simplify_test(tree, a, b);
    case OPERATION_IF:
        return simplify_if(tree, a, b, c);
    default:
        return NULL;
    }
}

static bool commutes(Operation operation)
{
    switch (operation) {
    case OPERATION_ADD:
    case OPERATION_MULTIPLY:
    case OPERATION_GAP:
    case OPERATION_SQUARED_GAP:
    case OPERATION_MIN:
    case OPERATION_MAX:
    case OPERATION_EQUAL:
    case OPERATION_UNEQUAL:
        return true;
    default:
        return false;
    }
}

const FormulaNode *tree_apply(FormulaTree *tree, Operation operation, const FormulaNode *a,
                              const FormulaNode *b, const FormulaNode *c)
{
    if (b && commutes(operation) && a->depends > b->depends)
        return tree_apply(tree, operation, b, a, NULL);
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
    const FormulaNode *simpler = simplify(tree, node.operation, a, b, c);
    return simpler ? simpler : add_node(tree, node);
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
    if (exponent == 1.5)
        return tree_apply(tree, OPERATION_MULTIPLY, a, apply_to_one(tree, OPERATION_SQRT, a), NULL);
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
