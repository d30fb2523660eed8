// Metrics of the gaps |x - y| that take any numbers.
#include "core/metric/formula/record.h"

const MetricType metric_sqeuclidean = {
    .name = "sqeuclidean",
    .aliases = {"squaredeuclidean"},
    .family = "powers",
    RUNS("sum((x - y)^2)"),
    .meaning = "The square of the straight line, which breaks the triangle inequality.",
    .suits =
        "For any numbers. With it, `weights distance` favors the nearest more than with euclidean.",
    .ranks_like = "euclidean",
    .fast = {.formula = FAST_SQUARES, .point_distance = formula_root_of_squares},
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_avg = {
    .name = "avg",
    .family = "powers",
    RUNS("(sum(abs(x - y)) + max(abs(x - y))) / 2"),
    .meaning = "The mean of manhattan and chebyshev.",
    .suits = "For any numbers, where the largest gap should count twice.",
    .is_symmetric = true,
    .obeys_triangle = metric_always,
};

const MetricType metric_lorentzian = {
    .name = "lorentzian",
    .family = "robust",
    RUNS("sum(log(1 + abs(x - y)))"),
    .meaning = "Manhattan, with each gap damped by a logarithm.",
    .suits = "For any numbers with some wild values, which it keeps from taking over.",
    .parts = formula_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
};

const MetricType metric_hassanat = {
    .name = "hassanat",
    .family = "robust",
    RUNS("sum(abs(x - y) / (1 + max(max(x, y), abs(x - y))))"),
    .meaning = "Each feature adds 1 - (1 + min) / (1 + max), both first raised by |min| where min "
               "is negative, and so less than 1.",
    .suits = "For any numbers, above all unscaled or noisy ones.",
    .parts = formula_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
};

const MetricType metric_spearman = {
    .name = "spearman",
    .family = "angle",
    RUNS("1 - sum((rank(x) - (n + 1) / 2) * (rank(y) - (n + 1) / 2)) / sqrt(sum((rank(x) - (n + 1) "
         "/ 2)^2) * sum((rank(y) - (n + 1) / 2)^2))"),
    .meaning = "One minus the correlation of the ranks within two rows.",
    .suits = "For ratings and profiles of many features, where only the order of a row's values "
             "can be trusted.",
    .is_symmetric = true,
};
