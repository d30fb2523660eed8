#include "knnlab/core/metric/scikit_learn.h"

static const ScikitMetric METRICS[] = {
    {"euclidean", .one_hot_weight = "0.5 ** 0.5"},
    {"sqeuclidean", .one_hot_weight = "0.5 ** 0.5"},
    {"manhattan", .one_hot_weight = "0.5"},
    {"chebyshev", .one_hot_weight = "1"},
    {"minkowski", .one_hot_weight = "0.5 ** (1 / p)"},
    {.name = "hamming"},
    {"cosine",
     .difference = "A row of zeros has no direction, and the two may place it differently."},
    {"correlation",
     .difference = "A row whose values are all equal has no distance in scikit-learn."},
    {.name = "canberra"},
    {"braycurtis", .difference = "scikit-learn has another formula for values below 0."},
    {.name = "jaccard"},
    {.name = "rogerstanimoto"},
    {.name = "russellrao"},
    {.name = "sokalsneath"},
    {.name = "yule"},
};

const ScikitMetric *scikit_metric(const MetricType *type)
{
    for (size_t i = 0; i < COUNT_OF(METRICS); i++)
        if (metric_find(METRICS[i].name) == type)
            return &METRICS[i];
    return NULL;
}
