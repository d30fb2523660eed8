// The distances between pairs of a model's rows: within a class, and between classes.
#ifndef KNNLAB_CORE_STUDY_DISTANCES_H
#define KNNLAB_CORE_STUDY_DISTANCES_H

#include "knnlab/core/model/model.h"

enum { DISTANCES_MOST_PAIRS = 20000 };

typedef struct {
    double *values; // only finite ones
    size_t count;
    double mean;
} Distances;

typedef struct {
    Distances within; // in regression, every pair
    Distances between;
    double largest;
    size_t pairs;
    bool sampled; // there were too many pairs to measure all
} PairDistances;

// The seed chooses the sample.
bool distances_measure(const Model *model, uint64_t seed, PairDistances *distances, Arena *arena,
                       Error *error);
// Adds to shares[i] the fraction that lies from i * width up to the next bin. Each must have a bin.
void distances_histogram(const Distances *distances, double width, double *shares, size_t bins);

#endif
