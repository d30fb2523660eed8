// How one column of a table becomes numbers: its coding, its fill and its scaling.
#ifndef KNNLAB_CORE_PREPARE_FEATURE_H
#define KNNLAB_CORE_PREPARE_FEATURE_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { CODING_NUMBER, CODING_OVERLAP, CODING_ONEHOT } Coding;

// x becomes (x * shrink - center) / divisor. `shrink` is 1 but in two cases: 0 makes a constant
// column 0, and a power of two keeps the range of huge numbers from overflowing.
typedef struct {
    double shrink, center, divisor;
} Scaling;

static inline double scaling_apply(Scaling scaling, double value)
{
    return (value * scaling.shrink - scaling.center) / scaling.divisor;
}

typedef struct {
    size_t source; // the table's column
    Coding coding;
    size_t column, width; // its columns in the matrix
    double fill;          // stands in for a missing value
    double skipped_code;  // codes from here on move up to make room for "missing"; else infinity
    Scaling scale;
    const uint32_t *slots; // one-hot: for each code its place from 1, or 0 if training lacks it
    size_t slot_count;
} Feature;

// The feature in one row of a table, filled and coded but not yet scaled.
static inline double feature_read(const Feature *feature, const double *row)
{
    double cell = row[feature->source];
    if (isnan(cell))
        return feature->fill;
    return cell >= feature->skipped_code ? cell + 1 : cell;
}

#endif
