// The covariance of some rows, as something to multiply a vector by.
#ifndef KNNLAB_CORE_PREPARE_COVARIANCE_H
#define KNNLAB_CORE_PREPARE_COVARIANCE_H

#include "knnlab/core/prepare/dense.h"

// It is known up to a factor, which is chosen so that no square overflows.
typedef struct {
    Dense matrix;   // the covariance itself; or for wide data the centered rows, which are smaller
    bool is_formed; // which of the two
    double trace;
} Covariance;

// Also writes the mean of each column. If only the leading directions are wanted, large data is
// multiplied in single precision, which is twice as fast and right to about seven digits.
bool covariance_of(const Matrix *rows, bool for_leading_only, double *mean, Covariance *covariance,
                   Progress *progress, Arena *arena, Error *error);
// Adds covariance x vector to `image`.
void covariance_multiply(const Covariance *covariance, const double *vector, double *image);

#endif
