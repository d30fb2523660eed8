// Metrics that divide each squared gap by some size of its two values.
#include "core/metric/formula/record.h"

const MetricType metric_pearson = {
    .name = "pearson",
    .family = "chisquare",
    RUNS("sum((x - y)^2 / if(y == 0, 1e-5, y))"),
    .meaning =
        "Pearson's chi-square, with the training row as the expected counts. It is not symmetric; "
        "for Pearson's r, see correlation. As in philentropy, a divisor of 0 counts as 1e-5.",
    .suits = "For counts above 0.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
};

const MetricType metric_neyman = {
    .name = "neyman",
    .family = "chisquare",
    RUNS("sum((x - y)^2 / if(x == 0, 1e-5, x))"),
    .meaning = "Neyman's chi-square, with the query as the expected counts. It is not symmetric. "
               "As in philentropy, a divisor of 0 counts as 1e-5.",
    .suits = "For counts above 0.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
};

const MetricType metric_squaredchi = {
    .name = "squaredchi",
    .family = "chisquare",
    RUNS("sum((x - y)^2 / (x + y))"),
    .meaning = "Each squared gap over the sum of its values.",
    .suits = "For histograms and counts; the usual chi-square distance for pictures.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_probsymm = {
    .name = "probsymm",
    .family = "chisquare",
    RUNS("2 * sum((x - y)^2 / (x + y))"),
    .meaning =
        "The probabilistic symmetric chi-square: each squared gap over the mean of its values.",
    .suits = "For histograms and counts.",
    .data = DATA_NONNEGATIVE,
    .ranks_like = "squaredchi",
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_clark = {
    .name = "clark",
    .family = "chisquare",
    RUNS("sqrt(sum(((x - y) / (x + y))^2))"),
    .meaning = "The straight line through canberra's relative gaps.",
    .suits = "For amounts of at least 0 whose sizes differ widely.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_divergence = {
    .name = "divergence",
    .family = "chisquare",
    RUNS("2 * sum(((x - y) / (x + y))^2)"),
    .meaning = "Twice the sum of the squared relative gaps.",
    .suits = "For amounts of at least 0 whose sizes differ widely.",
    .data = DATA_NONNEGATIVE,
    .ranks_like = "clark",
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_additivesymm = {
    .name = "additivesymm",
    .family = "chisquare",
    RUNS("sum((x - y)^2 * (1 / if(x == 0, 1e-5, x) + 1 / if(y == 0, 1e-5, y)))"),
    .meaning = "The sum of pearson and neyman, in which a divisor of 0 counts as 1e-5.",
    .suits = "For counts above 0.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_maxsymmetric = {
    .name = "maxsymmetric",
    .family = "chisquare",
    RUNS("max(sum((x - y)^2 / if(x == 0, 1e-5, x)), sum((x - y)^2 / if(y == 0, 1e-5, y)))"),
    .meaning = "The larger of pearson and neyman.",
    .suits = "For counts above 0.",
    .data = DATA_NONNEGATIVE,
    .is_symmetric = true,
};

const MetricType metric_minsymmetric = {
    .name = "minsymmetric",
    .family = "chisquare",
    RUNS("min(sum((x - y)^2 / if(x == 0, 1e-5, x)), sum((x - y)^2 / if(y == 0, 1e-5, y)))"),
    .meaning = "The smaller of pearson and neyman.",
    .suits = "For counts of at least 0, with few zeros.",
    .data = DATA_NONNEGATIVE,
    .is_symmetric = true,
};

const MetricType metric_vicissymmetric1 = {
    .name = "vicissymmetric1",
    .family = "chisquare",
    RUNS("sum(((x - y) / if(min(x, y) == 0, 1e-5, min(x, y)))^2)"),
    .meaning =
        "Each squared gap over the square of its smaller value. A divisor of 0 counts as 1e-5.",
    .suits = "For amounts well above 0.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_vicissymmetric2 = {
    .name = "vicissymmetric2",
    .family = "chisquare",
    RUNS("sum((x - y)^2 / if(min(x, y) == 0, 1e-5, min(x, y)))"),
    .meaning = "Each squared gap over its smaller value. A divisor of 0 counts as 1e-5.",
    .suits = "For amounts well above 0.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_vicissymmetric3 = {
    .name = "vicissymmetric3",
    .family = "chisquare",
    RUNS("sum((x - y)^2 / max(x, y))"),
    .meaning = "Each squared gap over its larger value.",
    .suits = "For counts and amounts of at least 0.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_kumarjohnson = {
    .name = "kumarjohnson",
    .family = "chisquare",
    RUNS("sum((x^2 - y^2)^2 / if(x * y == 0, 1e-5, 2 * (x^1.5 * y^1.5)))"),
    .meaning = "The gaps between the squares, over a power of the product. As in philentropy, a "
               "divisor of 0 counts as 1e-5.",
    .suits = "For amounts well above 0.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
};
