// Metrics on the square roots of the values. Between rows that each sum to 1, the last three equal
// philentropy's, whose forms are undefined for larger rows.
#include "core/metric/formula/record.h"

const MetricType metric_fidelity = {
    .name = "fidelity",
    .family = "roots",
    RUNS("1 - sum(sqrt(share(x)) * sqrt(share(y)))"),
    .meaning = "One minus the overlap of two histograms' roots, once each sums to 1.",
    .suits = "For histograms and proportions.",
    .data = DATA_NONNEGATIVE,
    .ranks_like = "bhattacharyya",
    .is_symmetric = true,
};

const MetricType metric_bhattacharyya = {
    .name = "bhattacharyya",
    .family = "roots",
    RUNS("-log(max(sum(sqrt(share(x)) * sqrt(share(y))), 1e-5))"),
    .meaning = "Minus the logarithm of the overlap of two histograms' roots, which counts as at "
               "least 1e-5.",
    .suits = "For histograms and proportions.",
    .data = DATA_NONNEGATIVE,
    .is_symmetric = true,
};

const MetricType metric_hellinger = {
    .name = "hellinger",
    .family = "roots",
    RUNS("sqrt(2 * sum((sqrt(x) - sqrt(y))^2))"),
    .meaning = "The straight line between the roots, times the root of 2, as in Cha's survey.",
    .suits = "For counts, whose noise grows with their size.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
};

const MetricType metric_matusita = {
    .name = "matusita",
    .family = "roots",
    RUNS("sqrt(sum((sqrt(x) - sqrt(y))^2))"),
    .meaning = "The straight line between the roots.",
    .suits = "For counts, whose noise grows with their size.",
    .data = DATA_NONNEGATIVE,
    .ranks_like = "hellinger",
    .parts = formula_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
};

const MetricType metric_squaredchord = {
    .name = "squaredchord",
    .family = "roots",
    RUNS("sum((sqrt(x) - sqrt(y))^2)"),
    .meaning = "The squared gaps between the roots.",
    .suits = "For counts and proportions, such as those of pollen in a sample.",
    .data = DATA_NONNEGATIVE,
    .ranks_like = "hellinger",
    .parts = formula_parts,
    .is_symmetric = true,
};
