// Metrics from information theory, with natural logarithms. Where it can be done, a logarithm is
// taken of one row alone, and so only once. `abs` and `max` keep rounding from going below 0.
#include "core/metric/formula/record.h"

const MetricType metric_kullbackleibler = {
    .name = "kullbackleibler",
    .aliases = {"kl"},
    .family = "entropy",
    RUNS("max(0, sum(share(x) * (log(share(x)) - log(if(y == 0, 1e-5, share(y))))))"),
    .meaning = "The information lost when the training row stands in for the query, once each sums "
               "to 1. It is not symmetric. As in philentropy, a divisor of 0 counts as 1e-5.",
    .suits = "For proportions above 0.",
    .data = DATA_NONNEGATIVE,
};

const MetricType metric_jeffreys = {
    .name = "jeffreys",
    .family = "entropy",
    RUNS("sum(abs((x - y) * (log(if(x == 0, 1e-5, x)) - log(if(y == 0, 1e-5, y)))))"),
    .meaning = "Kullback and Leibler's divergence in both directions. Under a logarithm, 0 counts "
               "as 1e-5.",
    .suits = "For proportions and amounts above 0.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_kdivergence = {
    .name = "kdivergence",
    .family = "entropy",
    RUNS("sum(share(x) * (log(2 * share(x)) - log(share(x) + share(y))))"),
    .meaning = "The information lost when the mean of two histograms stands in for the query. It "
               "is not symmetric.",
    .suits = "For histograms, zeros included.",
    .data = DATA_NONNEGATIVE,
};

const MetricType metric_topsoe = {
    .name = "topsoe",
    .family = "entropy",
    RUNS("abs(sum(x * log(2 * x) + y * log(2 * y) - (x + y) * log(x + y)))"),
    .meaning = "The information lost when the mean of two rows stands in for each.",
    .suits = "For histograms and amounts of at least 0.",
    .data = DATA_NONNEGATIVE,
    .is_symmetric = true,
};

const MetricType metric_jensendifference = {
    .name = "jensendifference",
    .family = "entropy",
    RUNS("abs(sum(x * log(2 * x) + y * log(2 * y) - (x + y) * log(x + y))) / 2"),
    .meaning = "The entropy of the mean, less the mean of the entropies. It is philentropy's "
               "jensen-shannon.",
    .suits = "For histograms and amounts of at least 0.",
    .data = DATA_NONNEGATIVE,
    .ranks_like = "topsoe",
    .is_symmetric = true,
};

const MetricType metric_jensenshannon = {
    .name = "jensenshannon",
    .family = "entropy",
    RUNS("sqrt(abs(sum(share(x) * log(2 * share(x)) + share(y) * log(2 * share(y)) - (share(x) + "
         "share(y)) * log(share(x) + share(y)))) / 2)"),
    .meaning = "The root of the Jensen difference of two histograms, once each sums to 1.",
    .suits = "For histograms and the topics of texts, zeros included.",
    .data = DATA_NONNEGATIVE,
    .is_symmetric = true,
};

const MetricType metric_taneja = {
    .name = "taneja",
    .family = "entropy",
    RUNS("max(0, sum((x + y) * log((x + y) / if(x * y == 0, 1e-5, 2 * sqrt(x) * sqrt(y))))) / 2"),
    .meaning = "Compares each feature's arithmetic and geometric means. As in philentropy, a "
               "divisor of 0 counts as 1e-5.",
    .suits = "For proportions and amounts above 0.",
    .data = DATA_NONNEGATIVE,
    .is_symmetric = true,
};
