// The rows as points, on which a formula that the kernels know stands in for the metric.
#ifndef KNNLAB_CORE_SEARCH_EMBEDDING_H
#define KNNLAB_CORE_SEARCH_EMBEDDING_H

#include "core/search/simd/kernels.h"
#include "knnlab/core/search/search.h"

typedef struct {
    const Metric *metric;
    KernelFormula formula; // the float one that measures distance here
    size_t numbers, codes; // a point's coordinates; the codes are the last columns of its row
    double power;          // of the gaps in that formula; 1 where it has none
    double unit;           // what a distance of 1 between points comes to in that formula

    // From a sample of the training points. These bear on speed, and never on the answer.
    double *low, *high, *typical;
    double variance; // of a coordinate, on average
    double peak;     // how far a point's farthest coordinate is from typical, on average
    bool whole;      // they are all whole numbers
    // Set by embedding_probe, else 0. About 1% of the points are within `near` of a point, 4%
    // within `near + shell`, and half within `far`.
    double near, shell, far;
} Embedding;

bool embedding_fit(Embedding *embedding, const Metric *metric, const Matrix *train, Arena *arena,
                   Error *error);
void embedding_probe(Embedding *embedding, const Matrix *train);

typedef struct {
    const double *numbers, *codes;
    bool is_query;
    double error;       // how far rounding may have moved it
    const double *next; // a row that will be wanted soon, to fetch while this one is rounded
} EmbeddedRow;

// `scratch` holds `numbers` doubles; the point is there or in the row itself.
static inline EmbeddedRow embedding_point(const Embedding *embedding, const double *row,
                                          bool is_query, double *scratch)
{
    const Metric *metric = embedding->metric;
    EmbeddedRow point = {row, row + (metric->columns - embedding->codes), is_query, 0, row};
    if (metric->type->fast.to_point) {
        point.error = metric->type->fast.to_point(metric, row, is_query, scratch);
        point.numbers = scratch;
    }
    return point;
}

// Rows within this distance under the metric have points within the one returned.
double embedding_distance(const Embedding *embedding, double distance);

#endif
