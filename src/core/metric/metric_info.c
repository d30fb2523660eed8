// What each metric is called, and what the help says of it.
#include "knnlab/core/metric/metric.h"

static const MetricInfo METRICS[METRIC_COUNT] = {
    [METRIC_EUCLIDEAN] = {"euclidean",
                          {"l2"},
                          "sqrt(sum (x - y)^2)",
                          "The straight line. The usual first choice for measurements on "
                          "comparable scales.",
                          true},
    [METRIC_MANHATTAN] = {"manhattan",
                          {"l1", "cityblock"},
                          "sum |x - y|",
                          "The walk along a street grid. One large difference counts for less "
                          "than under euclidean, which helps with outliers and many features.",
                          true},
    [METRIC_CHEBYSHEV] = {"chebyshev",
                          {"linf"},
                          "max |x - y|",
                          "The largest difference alone. For rows that are alike only if every "
                          "feature is close.",
                          true},
    [METRIC_MINKOWSKI] = {"minkowski",
                          {NULL},
                          "(sum |x - y|^p)^(1/p)",
                          "A dial between the others: p 1 is manhattan, p 2 is euclidean, and a "
                          "large p nears chebyshev.",
                          true},
    [METRIC_COSINE] = {"cosine",
                       {NULL},
                       "1 - sum(x y) / sqrt(sum(x^2) sum(y^2))",
                       "The angle between two rows, whatever their lengths. For word counts and "
                       "other data where proportions matter and totals do not.",
                       false},
    [METRIC_CORRELATION] = {"correlation",
                            {NULL},
                            "cosine distance of x - mean(x) and y - mean(y)",
                            "Compares the ups and downs along two rows, whatever their level and "
                            "size. For spectra, time series and ratings.",
                            false},
    [METRIC_HAMMING] = {"hamming",
                        {NULL},
                        "count(x != y) / features",
                        "The fraction of features that differ at all. For categories and codes; "
                        "measurements nearly always differ.",
                        true},
    [METRIC_JACCARD] = {"jaccard",
                        {NULL},
                        "count(just one of x, y is not 0) / count(x or y is not 0)",
                        "Reads a row as the set of its features that are not 0. For presence and "
                        "absence, where lacking the same thing is no likeness.",
                        false},
    [METRIC_CANBERRA] = {"canberra",
                         {NULL},
                         "sum |x - y| / (|x| + |y|)",
                         "Each difference relative to the size of its values. For counts of very "
                         "different sizes; it is touchy near 0.",
                         false},
    [METRIC_BRAYCURTIS] = {"braycurtis",
                           {NULL},
                           "sum |x - y| / sum |x + y|",
                           "The part of two rows' total that they do not share. For amounts that "
                           "are never negative, such as counts of species.",
                           false},
    [METRIC_MAHALANOBIS] = {"mahalanobis",
                            {NULL},
                            "sqrt((x - y)' inverse(covariance) (x - y))",
                            "Euclidean after undoing the features' scales and correlations. For "
                            "features that repeat each other, given many more rows than features.",
                            false},
    [METRIC_GOWER] = {"gower",
                      {NULL},
                      "mean of |x - y| / range, or of 0 or 1 for a category",
                      "Gives every feature a say between 0 and 1. For tables that mix numbers "
                      "and categories.",
                      true},
};

const MetricInfo *metric_info(MetricKind kind)
{
    return &METRICS[kind];
}
