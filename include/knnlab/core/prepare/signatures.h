// How a step tells leave-one-out which rows may share a fit. Each row has a signature, a hash of
// the marks that it was given. Leaving out any one of the rows with equal signatures must give the
// same fit.
#ifndef KNNLAB_CORE_PREPARE_SIGNATURES_H
#define KNNLAB_CORE_PREPARE_SIGNATURES_H

#include "knnlab/core/prepare/feature.h"
#include "knnlab/core/prepare/training.h"

typedef struct {
    const Training *training; // all rows, before any is left out
    uint64_t *hashes;         // for each of them
    // The caller corrects a mean and a deviation itself. The marks must then make at most 256
    // groups for one feature.
    bool skip_moments;

    const Feature *feature; // the one at hand, fitted on all rows
    double *cells;          // its value in each row; NaN where a number is missing
    double *values;         // those that are not missing, in any order
    size_t value_count;
} Signatures;

// All rows start with the same signature.
bool signatures_start(Signatures *signatures, const Training *training, Arena *arena, Error *error);
// Has each step in use mark the rows for this feature. The method must be able to share fits.
bool signatures_add_feature(Signatures *signatures, const Feature *feature, Arena *arena,
                            Error *error);

void signatures_mark(const Signatures *signatures, size_t place, uint64_t mark);
// Tells apart rows whose absence moves this quantile differently, once `filled` gaps have a fill.
void signatures_mark_quantile(const Signatures *signatures, double fraction, size_t filled);

#endif
