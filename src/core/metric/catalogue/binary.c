// Metrics for features that are present or absent. Any value but 0 is present.
#include "core/metric/formula/record.h"
#include "core/metric/presence.h"

// If a fraction f of the features differ, the distance is 2f / (1 + f).
static double count_of_differences(const Metric *metric, double distance)
{
    return (double)metric->columns * (distance < 1 ? distance / (2 - distance) : 1);
}

// Between rows of 0 and 1, it is 4B / (1 + 3B) for their Bray-Curtis distance B.
static double sokalsneath_to_braycurtis(const Metric *metric UNUSED, double distance)
{
    return distance < 1 ? distance / (4 - 3 * distance) : 1;
}

const MetricType metric_rogerstanimoto = {
    .name = "rogerstanimoto",
    .aliases = {"sokalmichener"},
    .family = "binary",
    RUNS("2 * sum(abs((x != 0) - (y != 0))) / (n + sum(abs((x != 0) - (y != 0))))"),
    .meaning = "The fraction of features that differ, with each of those counted twice.",
    .suits = "For features of 0 and 1, where a shared 0 is a likeness too.",
    .data = DATA_BINARY,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .fast = {.formula = FAST_GAPS, .to_point = to_presence, .point_distance = count_of_differences},
};

const MetricType metric_russellrao = {
    .name = "russellrao",
    .family = "binary",
    RUNS("1 - mean((x != 0) * (y != 0))"),
    .meaning =
        "The fraction of features that are not present in both. A row need not be 0 from itself.",
    .suits = "For features of 0 and 1, where only a shared 1 is a likeness.",
    .data = DATA_BINARY,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
};

const MetricType metric_sokalsneath = {
    .name = "sokalsneath",
    .family = "binary",
    RUNS("2 * sum(abs((x != 0) - (y != 0))) / (sum((x != 0) * (y != 0)) + 2 * sum(abs((x != 0) - "
         "(y != 0))))"),
    .meaning = "Jaccard, with each difference counted twice.",
    .suits = "For features of 0 and 1, where lacking the same thing is no likeness.",
    .data = DATA_BINARY,
    .ranks_like = "jaccard",
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .fast = {.formula = FAST_BRAYCURTIS,
             .to_point = to_presence,
             .point_distance = sokalsneath_to_braycurtis},
};

const MetricType metric_yule = {
    .name = "yule",
    .family = "binary",
    RUNS("2 * (sum(x != 0) - sum((x != 0) * (y != 0))) * (sum(y != 0) - sum((x != 0) * (y != 0))) "
         "/ (sum((x != 0) * (y != 0)) * (sum(x == 0) - (sum(y != 0) - sum((x != 0) * (y != 0)))) + "
         "(sum(x != 0) - sum((x != 0) * (y != 0))) * (sum(y != 0) - sum((x != 0) * (y != 0))))"),
    .meaning = "One minus Yule's Q, the association between two rows. It is 0 when one row has all "
               "that the other has.",
    .suits = "For many features of 0 and 1.",
    .data = DATA_BINARY,
    .is_symmetric = true,
};
