// A typed formula that the search can screen rows for gets that route, as a built-in metric would.
// The rows that pass are still measured by the formula itself.
#include "core/metric/gaps.h"
#include "record.h"
#include "tree.h"

extern const MetricType metric_manhattan, metric_chebyshev, metric_euclidean, metric_sqeuclidean,
    metric_canberra, metric_braycurtis, metric_cosine;

double formula_root_of_squares(const Metric *metric UNUSED, double squares)
{
    return sqrt(squares + SAFE_SQUARES);
}

static double allow_for_underflow(const Metric *metric UNUSED, double distance)
{
    return distance + sqrt(SAFE_SQUARES);
}

// Typed, 1 - cos errs by the rounding of its sums, however small the angle.
static double chord_with_rounding(const Metric *metric, double distance)
{
    return sqrt(2 * (distance + 1e-12 + 4 * (double)metric->columns * DBL_EPSILON));
}

static const struct {
    const char *formula;
    const MetricType *metric;
    double (*point_distance)(const Metric *metric, double distance); // in place of the metric's
    // One that divides needs moderate values, since an overflow or underflow can make it anything.
    enum { FOR_ANY_VALUES, FOR_MODERATE, FOR_MODERATE_FROM_ZERO } holds;
} KNOWN[] = {
    {"sum(abs(x - y))", &metric_manhattan, NULL, FOR_ANY_VALUES},
    {"max(abs(x - y))", &metric_chebyshev, NULL, FOR_ANY_VALUES},
    {"sum((x - y)^2)", &metric_sqeuclidean, formula_root_of_squares, FOR_ANY_VALUES},
    {"sqrt(sum((x - y)^2))", &metric_euclidean, allow_for_underflow, FOR_ANY_VALUES},
    {"sum(abs(x - y) / (abs(x) + abs(y)))", &metric_canberra, NULL, FOR_MODERATE},
    {"mean(abs(x - y) / (abs(x) + abs(y)))", &metric_canberra, mean_to_sum, FOR_MODERATE},
    {"sum(abs(x - y) / (x + y))", &metric_canberra, NULL, FOR_MODERATE_FROM_ZERO},
    {"sum(abs(x - y)) / sum(x + y)", &metric_braycurtis, NULL, FOR_MODERATE_FROM_ZERO},
    {"sum(abs(x - y)) / sum(abs(x + y))", &metric_braycurtis, NULL, FOR_MODERATE},
    {"1 - sum(x * y) / sqrt(sum(x^2) * sum(y^2))", &metric_cosine, chord_with_rounding,
     FOR_MODERATE},
    {"1 - sum(x * y) / (sqrt(sum(x^2)) * sqrt(sum(y^2)))", &metric_cosine, chord_with_rounding,
     FOR_MODERATE},
};

// No known formula has an operation with three operands.
static bool matches(const FormulaNode *typed, const FormulaNode *known)
{
    if (!typed || !known)
        return typed == known;
    if (typed->operation != known->operation || typed->reduction != known->reduction ||
        typed->depends != known->depends || typed->number != known->number)
        return false;
    return matches(typed->operands[0], known->operands[0]) &&
           matches(typed->operands[1], known->operands[1]);
}

static bool is_formula(const FormulaTree *tree, const char *text)
{
    Arena arena = {0};
    FormulaTree known;
    bool is_same = formula_parse(text, 1, 1, &known, &(FormulaFault){0}, &arena, &(Error){0}) &&
                   matches(tree->root, known.root);
    arena_free(&arena);
    return is_same;
}

FastRoute formula_find_route(const FormulaTree *tree)
{
    FastRoute route = {.formula = FAST_NONE};
    if (tree->uses_n || tree->uses_p)
        return route; // with other values it is another formula
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++) {
        if (!is_formula(tree, KNOWN[i].formula))
            continue;
        route = KNOWN[i].metric->fast;
        route.point_distance = KNOWN[i].point_distance;
        route.needs_moderate_values = KNOWN[i].holds != FOR_ANY_VALUES;
        route.needs_no_negatives = KNOWN[i].holds == FOR_MODERATE_FROM_ZERO;
        route.plain_is_cheap = false;
    }
    return route;
}
