// Metrics of how much two rows have in common, by their minima or their products. Cha (2007) lists
// most of them as similarities.
#include "core/metric/formula/record.h"

const MetricType metric_soergel = {
    .name = "soergel",
    .aliases = {"tanimoto", "ruzicka"},
    .family = "relative",
    RUNS("sum(abs(x - y)) / sum(max(x, y))"),
    .meaning = "The gaps as a part of the larger values, or 1 minus Ruzicka's similarity. It is "
               "jaccard for amounts.",
    .suits = "For counts and amounts of at least 0.",
    .data = DATA_NONNEGATIVE,
    .ranks_like = "braycurtis",
    .is_symmetric = true,
    .obeys_triangle = metric_always,
};

const MetricType metric_kulczynskid = {
    .name = "kulczynskid",
    .aliases = {"kulczynski", "kulczynskis", "kulczynski1"},
    .family = "relative",
    RUNS("sum(abs(x - y)) / if(sum(min(x, y)) == 0, 1e-5, sum(min(x, y)))"),
    .meaning = "What two rows do not share, over what they do: 1 over Kulczynski's similarity. A "
               "divisor of 0 counts as 1e-5.",
    .suits = "For counts and amounts of at least 0.",
    .data = DATA_NONNEGATIVE,
    .ranks_like = "soergel",
    .is_symmetric = true,
};

const MetricType metric_wavehedges = {
    .name = "wavehedges",
    .family = "relative",
    RUNS("sum(abs(x - y) / max(x, y))"),
    .meaning = "Each gap as a part of the larger of its two values.",
    .suits = "For amounts of at least 0 whose sizes differ widely.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
};

const MetricType metric_viciswavehedges = {
    .name = "viciswavehedges",
    .family = "relative",
    RUNS("sum(abs(x - y) / if(min(x, y) == 0, 1e-5, min(x, y)))"),
    .meaning = "Each gap over the smaller of its two values. A divisor of 0 counts as 1e-5.",
    .suits = "For amounts well above 0; one value near 0 decides the distance.",
    .data = DATA_NONNEGATIVE,
    .parts = formula_parts,
    .is_symmetric = true,
};

const MetricType metric_motyka = {
    .name = "motyka",
    .family = "overlap",
    RUNS("sum(max(x, y)) / sum(x + y)"),
    .meaning = "The larger values as a part of the total. A row is 0.5 from itself.",
    .suits = "For counts and amounts of at least 0.",
    .data = DATA_NONNEGATIVE,
    .ranks_like = "soergel",
    .is_symmetric = true,
};

const MetricType metric_intersection = {
    .name = "intersection",
    .aliases = {"nonintersection"},
    .family = "overlap",
    RUNS("1 - sum(min(share(x), share(y)))"),
    .meaning = "The area that two histograms do not have in common, once each sums to 1.",
    .suits = "For histograms, such as the colors of a picture.",
    .data = DATA_NONNEGATIVE,
    .is_symmetric = true,
};

const MetricType metric_innerproduct = {
    .name = "innerproduct",
    .family = "overlap",
    RUNS("1 - sum(share(x) * share(y))"),
    .meaning =
        "The chance that draws from two histograms differ. A row need not be nearest to itself.",
    .suits = "For histograms with one clear peak.",
    .data = DATA_NONNEGATIVE,
    .is_symmetric = true,
};

const MetricType metric_harmonicmean = {
    .name = "harmonicmean",
    .family = "overlap",
    RUNS("1 - 2 * sum(share(x) * share(y) / (share(x) + share(y)))"),
    .meaning = "One minus the sum of the harmonic means of two histograms, once each sums to 1.",
    .suits = "For histograms and proportions.",
    .data = DATA_NONNEGATIVE,
    .is_symmetric = true,
};

const MetricType metric_hassebrook = {
    .name = "hassebrook",
    .aliases = {"kumarhassebrook"},
    .family = "overlap",
    RUNS("sum((x - y)^2) / (sum(x^2) + sum(y^2) - sum(x * y))"),
    .meaning =
        "One minus Kumar and Hassebrook's peak-to-correlation energy. It is philentropy's jaccard.",
    .suits = "For any numbers, where both direction and length matter.",
    .ranks_like = "dice",
    .is_symmetric = true,
};

const MetricType metric_dice = {
    .name = "dice",
    .family = "overlap",
    RUNS("sum((x - y)^2) / (sum(x^2) + sum(y^2))"),
    .meaning = "The squared gaps over the squared lengths. On 0 and 1 it is jaccard with what is "
               "shared counted twice.",
    .suits = "For presence and absence, and for any numbers.",
    .is_symmetric = true,
};
