// Which rows of a model are the k nearest of which others. No row is its own neighbor.
#ifndef KNNLAB_CORE_STUDY_NEIGHBORHOODS_H
#define KNNLAB_CORE_STUDY_NEIGHBORHOODS_H

#include "knnlab/core/model/model.h"

typedef struct {
    size_t k, queries;
    uint32_t *rows; // k for each query, rising. Of rows that tie for the last places, the first
    size_t tied;    // queries for which such a tie left a row out
} Neighborhoods;

// `queries` are rows of the model's matrix. It advances the planned progress by one for each.
bool neighborhoods_find(const Model *model, Rows queries, size_t k, Neighborhoods *found,
                        Arena *arena, Error *error);
// The share of neighbors that both have, for the same queries and k.
double neighborhoods_agreement(const Neighborhoods *a, const Neighborhoods *b);

typedef struct {
    double *counts;  // for each row: of how many it is a neighbor. Rows that tie share their places
    size_t largest;  // the first row with the highest count
    size_t never;    // rows whose count is 0
    double skewness; // of the counts: the usual measure of hubness. NaN if all are equal
} Hubs;

bool hubs_count(const Model *model, size_t k, Hubs *hubs, Arena *arena, Error *error);

// How far a row's nearest and farthest other rows are, on average.
typedef struct {
    double nearest, farthest;
    size_t rows; // that were measured from: all, or a sample that the seed chooses
} Contrast;

bool contrast_measure(const Model *model, uint64_t seed, Contrast *contrast, Arena *arena,
                      Error *error);

#endif
