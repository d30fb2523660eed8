// A formula as a list of nodes, in which each comes after its operands. Equal parts are one node,
// and parts that are constant are already worked out. Operands that may change places stand in the
// order of their Dependence.
#ifndef KNNLAB_CORE_METRIC_FORMULA_TREE_H
#define KNNLAB_CORE_METRIC_FORMULA_TREE_H

#include "knnlab/core/metric/formula.h"
#include "program.h"

typedef struct FormulaNode {
    Operation operation;
    Reduction reduction; // of the operation's results
    const struct FormulaNode *operands[MOST_OPERANDS];
    double number; // of OPERATION_NUMBER
    Dependence depends;
    bool per_feature; // else it is one number
} FormulaNode;

typedef struct {
    FormulaNode *nodes;
    size_t count, capacity;
    const FormulaNode *root;
    bool uses_n, uses_p;         // their values are already worked into the nodes
    const FormulaNode **factors; // as in FormulaProgram
    size_t factor_count;
} FormulaTree;

// `n` and `p` are the values of those names. On failure `fault` receives the place to blame.
bool formula_parse(const char *text, size_t n, double p, FormulaTree *tree, FormulaFault *fault,
                   Arena *arena, Error *error);

// Operands that the operation does not take are NULL.
const FormulaNode *tree_number(FormulaTree *tree, double number);
const FormulaNode *tree_row(FormulaTree *tree, Dependence row);
const FormulaNode *tree_apply(FormulaTree *tree, Operation operation, const FormulaNode *a,
                              const FormulaNode *b, const FormulaNode *c);
const FormulaNode *tree_power(FormulaTree *tree, const FormulaNode *a, const FormulaNode *b);
const FormulaNode *tree_reduce(FormulaTree *tree, Reduction reduction, const FormulaNode *a);
// Moves the nodes to where there is room for so many more.
void tree_make_room(FormulaTree *tree, size_t more, Arena *arena);

bool tree_is_never_negative(const FormulaNode *node);

// The fast route of a built-in metric, if the tree is that metric's formula; else FAST_NONE.
FastRoute formula_find_route(const FormulaTree *tree);

// Gives the tree its `factors`, or is false if the formula has none.
bool formula_find_products(FormulaTree *tree, size_t columns, Arena *arena);

// The steps that work out one node of the tree.
const FormulaProgram *formula_compile(const FormulaTree *tree, const FormulaNode *result,
                                      size_t columns, Arena *arena);

#endif
