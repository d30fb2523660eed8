// From table rows to a matrix of numbers: fill the gaps, code the categories, scale.
#ifndef KNNLAB_CORE_PREPARE_PREPARE_H
#define KNNLAB_CORE_PREPARE_PREPARE_H

#include "knnlab/base/progress.h"
#include "knnlab/core/prepare/problem.h"

#include <math.h>

// What a preparation or a model is fitted on.
typedef struct {
    const Problem *problem;
    const Method *method;
    Rows rows;            // in file order
    bool with_test_file;  // `scale-on all` takes in the test file too
    const Table *queries; // another table that will be prepared as well, or NULL
    Progress *progress;
} Training;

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

typedef struct {
    Feature *features; // in the problem's order
    size_t feature_count;
    size_t columns, categories; // as in Matrix
    Normalize normalize;        // the one in effect: Gower brings its own
} Preparation;

bool prepare_fit(Preparation *preparation, const Training *training, Arena *arena, Error *error);
// The matrix may point into the table and into `rows`.
bool prepare_apply(const Preparation *preparation, const Table *table, Rows rows, Matrix *matrix,
                   Progress *progress, Arena *arena, Error *error);

// The feature in one row of a table, filled and coded but not yet scaled.
static inline double feature_read(const Feature *feature, const double *row)
{
    double cell = row[feature->source];
    return isnan(cell) ? feature->fill : cell >= feature->skipped_code ? cell + 1 : cell;
}

#endif
