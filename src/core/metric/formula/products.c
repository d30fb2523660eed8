// Many formulas can be multiplied out into a sum of products u(x) v(y): any spelling of cosine,
// correlation or a sum of squared gaps, for example. That sum is a dot product, which floats give
// several times as fast as the formula's own steps. It only screens the rows.
//
// The parts that depend on one row are the formula's own, bit for bit. From there on both ways only
// add, multiply, and divide by or take the root of a single product. While nothing overflows or
// underflows, each way therefore errs by a few roundings of sum |u v|. More products subtract a
// bound on that error, so the dot product is at most the formula's value.
#include "tree.h"

#include <assert.h>
#include <float.h>
#include <math.h>

enum {
    MOST_PRODUCTS = 8,
    MOST_DEGREE = 16, // so many moderate values can be multiplied in a double
    NODES_PER_PRODUCT = 12,
    MOST_NEW_NODES = 256,
};

typedef struct {
    const FormulaNode *u, *v; // neither depends on the other's row
} Product;

// In a node that is one number, a product with a value for each feature stands for their sum.
typedef struct {
    Product items[MOST_PRODUCTS];
    size_t count;  // 0 if the node has no such form
    size_t degree; // the most parts of the formula that meet in one product
} Products;

static const Products NO_PRODUCTS;

static const FormulaNode *times(FormulaTree *tree, const FormulaNode *a, const FormulaNode *b)
{
    const FormulaNode *one = tree_number(tree, 1);
    if (a == one || b == one)
        return a == one ? b : a;
    return tree_apply(tree, OPERATION_MULTIPLY, a, b, NULL);
}

static Product scaled(FormulaTree *tree, double number, Product product)
{
    return (Product){times(tree, tree_number(tree, number), product.u), product.v};
}

static bool has_features(const Products *products)
{
    for (size_t i = 0; i < products->count; i++)
        if (products->items[i].u->per_feature || products->items[i].v->per_feature)
            return true;
    return false;
}

static Products add(FormulaTree *tree, Products a, double sign, const Products *b)
{
    if (a.count + b->count > MOST_PRODUCTS)
        return NO_PRODUCTS;
    for (size_t i = 0; i < b->count; i++)
        a.items[a.count++] = scaled(tree, sign, b->items[i]);
    a.degree = a.degree > b->degree ? a.degree : b->degree;
    return a;
}

// Given the same products twice, it writes each mixed one once.
static Products multiply(FormulaTree *tree, const Products *a, const Products *b)
{
    Products result = {.degree = a->degree + b->degree};
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = a == b ? i : 0; j < b->count; j++) {
            if (result.count == MOST_PRODUCTS)
                return NO_PRODUCTS;
            Product product = {times(tree, a->items[i].u, b->items[j].u),
                               times(tree, a->items[i].v, b->items[j].v)};
            result.items[result.count++] = scaled(tree, a == b && i != j ? 2 : 1, product);
        }
    }
    return result;
}

static const FormulaNode *over(FormulaTree *tree, const FormulaNode *a, const FormulaNode *b)
{
    return b == tree_number(tree, 1) ? a : tree_apply(tree, OPERATION_DIVIDE, a, b, NULL);
}

static Products divide(FormulaTree *tree, Products a, const Products *by)
{
    for (Product *item = a.items; item < a.items + a.count; item++)
        *item = (Product){over(tree, item->u, by->items[0].u), over(tree, item->v, by->items[0].v)};
    a.degree += by->degree;
    return a;
}

static Products take_root(FormulaTree *tree, Products a)
{
    a.items[0] = (Product){tree_apply(tree, OPERATION_SQRT, a.items[0].u, NULL, NULL),
                           tree_apply(tree, OPERATION_SQRT, a.items[0].v, NULL, NULL)};
    return a;
}

static Products sum_over_features(FormulaTree *tree, Products a, size_t columns)
{
    for (Product *item = a.items; item < a.items + a.count; item++)
        if (!item->u->per_feature && !item->v->per_feature)
            *item = scaled(tree, (double)columns, *item);
    return a;
}

static Products combine(FormulaTree *tree, const FormulaNode *node, Products a, Products b)
{
    assert(node->operands[0] && (b.count == 0 || node->operands[1]));
    // A sum over the features may only be added to, or scaled.
    bool a_is_sum = !node->operands[0]->per_feature && has_features(&a);
    bool b_is_sum = b.count > 0 && !node->operands[1]->per_feature && has_features(&b);
    if (node->per_feature && (a_is_sum || b_is_sum))
        return NO_PRODUCTS;
    switch (node->operation) {
    case OPERATION_NEGATE:
        return add(tree, NO_PRODUCTS, -1, &a);
    case OPERATION_ADD:
        return add(tree, a, 1, &b);
    case OPERATION_SUBTRACT:
    case OPERATION_SUBTRACT_TOTALS:
        return add(tree, a, -1, &b);
    case OPERATION_MULTIPLY:
        return a_is_sum && b_is_sum ? NO_PRODUCTS : multiply(tree, &a, &b);
    case OPERATION_SQUARE:
        return a_is_sum ? NO_PRODUCTS : multiply(tree, &a, &a);
    case OPERATION_SQUARED_GAP:
        a = add(tree, a, -1, &b);
        return a_is_sum || b_is_sum ? NO_PRODUCTS : multiply(tree, &a, &a);
    case OPERATION_DIVIDE:
        return b_is_sum || b.count > 1 ? NO_PRODUCTS : divide(tree, a, &b);
    case OPERATION_SQRT:
        return a_is_sum || a.count > 1 ? NO_PRODUCTS : take_root(tree, a);
    default:
        return NO_PRODUCTS;
    }
}

static bool is_moderate(const FormulaNode *node) // the scan checks all but the constants
{
    double size = fabs(node->number);
    return size == 0 || (size >= LEAST_MODERATE && size <= MOST_MODERATE);
}

static bool has_room(const FormulaTree *tree)
{
    return tree->count + (size_t)MOST_PRODUCTS * NODES_PER_PRODUCT <= tree->capacity;
}

static Products multiply_out(FormulaTree *tree, const FormulaNode *node, size_t columns)
{
    const FormulaNode *one = tree_number(tree, 1);
    if (node->depends != ON_BOTH) {
        Product alone = node->depends == ON_TRAINING ? (Product){one, node} : (Product){node, one};
        return is_moderate(node) ? (Products){{alone}, 1, 1} : NO_PRODUCTS;
    }
    Products operands[2] = {0};
    for (size_t i = 0; i < 2 && node->operands[i]; i++) {
        operands[i] = multiply_out(tree, node->operands[i], columns);
        if (operands[i].count == 0 || !has_room(tree))
            return NO_PRODUCTS;
    }
    if (node->reduction == REDUCTION_SUM)
        return sum_over_features(tree, operands[0], columns);
    Products result = combine(tree, node, operands[0], operands[1]);
    return result.degree <= MOST_DEGREE ? result : NO_PRODUCTS;
}

static const FormulaNode *total(FormulaTree *tree, Reduction reduction, const FormulaNode *node)
{
    return node->per_feature ? tree_reduce(tree, reduction, node) : node;
}

// Lists the product's two factors, and then those of its error.
static bool add_factors(FormulaTree *tree, Product product, double error)
{
    bool is_dot = product.u->per_feature && product.v->per_feature;
    const FormulaNode *u_size = tree_apply(tree, OPERATION_ABS, product.u, NULL, NULL);
    const FormulaNode *v_size = tree_apply(tree, OPERATION_ABS, product.v, NULL, NULL);
    const FormulaNode *factors[] = {
        is_dot ? product.u : total(tree, REDUCTION_SUM, product.u),
        is_dot ? product.v : total(tree, REDUCTION_SUM, product.v),
        times(tree, tree_number(tree, -error), total(tree, REDUCTION_SUM, u_size)),
        total(tree, is_dot ? REDUCTION_MAX : REDUCTION_SUM, v_size),
    };
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        if (!is_moderate(factors[i]))
            return false;
        tree->factors[tree->factor_count++] = factors[i];
    }
    return true;
}

bool formula_find_products(FormulaTree *tree, size_t columns, Arena *arena)
{
    tree_make_room(tree, MOST_NEW_NODES, arena);
    const FormulaNode *node = tree->root;
    if (node->operation == OPERATION_SQRT)
        node = node->operands[0];
    if (node->operation == OPERATION_MAX && node->operands[0]->depends == ON_NOTHING &&
        is_moderate(node->operands[0]))
        node = node->operands[1]; // which is no larger
    Products products = multiply_out(tree, node, columns);
    // Twice a float's rounding for each addition, and some to spare for all else.
    double error = (double)(products.count * (columns + 2) + 8) * FLT_EPSILON;
    if (products.count == 0 || !has_room(tree) || error > 0.01)
        return false;
    tree->factors = ARENA_NEW(arena, const FormulaNode *, 4 * products.count);
    for (size_t i = 0; i < products.count; i++)
        if (!add_factors(tree, products.items[i], error))
            return false;
    return true;
}
