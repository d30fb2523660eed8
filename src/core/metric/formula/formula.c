// A formula as a metric.
#include "core/metric/loops.h"
#include "record.h"
#include "run.h"
#include "tree.h"

#include <string.h>

static bool parse_for(const Metric *metric, FormulaTree *tree, Arena *arena, Error *error)
{
    return formula_parse(metric->type->formula, metric->columns, metric->values[0].number, tree,
                         &(FormulaFault){0}, arena, error);
}

const FormulaProgram *formula_program(const Metric *metric, Arena *arena, Error *error)
{
    FormulaTree tree;
    if (!parse_for(metric, &tree, arena, error))
        return NULL;
    return formula_compile(&tree, tree.root, metric->columns, arena);
}

const FormulaProgram *formula_screened_program(const Metric *metric, Arena *arena)
{
    FormulaTree tree;
    if (!parse_for(metric, &tree, arena, &(Error){0}) ||
        !formula_find_products(&tree, metric->columns, arena))
        return metric->program;
    return formula_compile(&tree, tree.root, metric->columns, arena);
}

double formula_distance(const Metric *metric, const double *x, const double *y)
{
    double value = 0;
    formula_run(metric->program, x, y, &value);
    return formula_round_to_zero(value);
}

// The terms of the one sum that the node is a root, power or multiple of; or NULL.
static const FormulaNode *find_terms(const FormulaNode *node)
{
    const FormulaNode *a = node->operands[0], *b = node->operands[1];
    if (node->reduction == REDUCTION_SUM)
        return a;
    switch (node->operation) {
    case OPERATION_MULTIPLY:
        return a->depends == ON_NOTHING && a->number > 0 ? find_terms(b) : NULL;
    case OPERATION_DIVIDE:
    case OPERATION_WHOLE_POWER:
        return b->depends == ON_NOTHING && b->number > 0 ? find_terms(a) : NULL;
    case OPERATION_SQRT:
    case OPERATION_SQUARE:
    case OPERATION_LOG:
    case OPERATION_EXP:
        return find_terms(a);
    default:
        return NULL;
    }
}

void formula_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    Arena arena = {0};
    FormulaTree tree;
    const FormulaNode *terms =
        parse_for(metric, &tree, &arena, &(Error){0}) ? find_terms(tree.root) : NULL;
    memset(parts, 0, metric->columns * sizeof *parts);
    if (terms) // a factor such as n - 2 may be positive for some data only
        formula_run(formula_compile(&tree, terms, metric->columns, &arena), x, y, parts);
    arena_free(&arena);
}

bool formula_describe(MetricType *type, const char *name, const char *formula, FormulaFault *fault,
                      Arena *arena, Error *error)
{
    FormulaTree tree;
    if (!formula_parse(formula, 1, exponent_setting.initial.number, &tree, fault, arena, error))
        return false;
    const FormulaNode *terms = find_terms(tree.root);
    *type = (MetricType){.name = name,
                         .family = DEFINED_FAMILY,
                         RUNS(formula),
                         .meaning = "A metric of your own, made by `define`.",
                         .settings = {tree.uses_p ? &exponent_setting : NULL},
                         .parts = terms && tree_is_never_negative(terms) ? formula_parts : NULL,
                         .is_unproven = true,
                         .fast = formula_find_route(&tree)};
    return true;
}
