// Some weights change with k, so each k would need a new count of all its voters. But each is a
// power series in a position that belongs to the row alone. The sums of the positions' powers grow
// by one row at a time, and give the total weight at any k.
#ifndef KNNLAB_CORE_MODEL_WEIGHT_SERIES_H
#define KNNLAB_CORE_MODEL_WEIGHT_SERIES_H

#include "knnlab/core/prepare/method.h"

enum { MOST_SERIES_TERMS = 24 }; // the next term of exp(-2) is below 1e-16

// A sum with its rounding error, so that the order of tied rows does not show in a mean.
typedef struct {
    double sum, error;
} Sum;

// Knuth's two-sum.
static inline void sum_add(Sum *sum, double term)
{
    double total = sum->sum + term, added = total - sum->sum;
    sum->error += (sum->sum - (total - added)) + (term - added);
    sum->sum = total;
}

// The weight is the sum of factors[i] * position^i.
typedef struct {
    size_t terms;    // 0 for no series
    double unit;     // a position is a distance in this unit; if 0, the number of nearer rows
    bool is_squared; // the position is the square of that
    double factors[MOST_SERIES_TERMS];
} WeightSeries;

// For so many votes within this distance. Weights that are the same at every k get no series.
void weight_series_make(WeightSeries *series, Weights weights, double votes, double reach);
// `powers` has a sum for each term.
void weight_series_add(const WeightSeries *series, Sum *powers, double position, double amount);
// The sum of weight * amount over the rows that were added.
double weight_series_total(const WeightSeries *series, const Sum *powers);

#endif
