// Looks among a model's rows for some that break the axioms of a metric. Finding none proves
// nothing about other rows.
#ifndef KNNLAB_CORE_STUDY_AXIOMS_H
#define KNNLAB_CORE_STUDY_AXIOMS_H

#include "knnlab/core/model/model.h"

enum { AXIOMS_MOST_ROWS = 600 };

// The plainest breach of one axiom. The rows are those of the model's matrix.
typedef struct {
    size_t row_count; // 0 if the axiom holds
    size_t rows[3];
    size_t distance_count;
    double distances[3];
} Counterexample;

typedef struct {
    // A and B, with d(A, B) and d(B, A).
    Counterexample symmetry;
    // A row with a distance to itself, or two that differ and are at distance 0.
    Counterexample identity;
    // A, B and C, with d(A, C), d(A, B) and d(B, C), of which the first exceeds the other two.
    Counterexample triangle;
    size_t rows; // that were tested: all, or a sample that the seed chooses
} Axioms;

bool axioms_test(const Model *model, uint64_t seed, Axioms *axioms, Arena *arena, Error *error);

#endif
