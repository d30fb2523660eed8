// Distances between rows of numbers. Double precision on the differences defines each of them.
#ifndef KNNLAB_CORE_METRIC_METRIC_H
#define KNNLAB_CORE_METRIC_METRIC_H

#include "knnlab/base/arena.h"
#include "knnlab/base/progress.h"

#include <stdint.h>

// A view of finite numbers that someone else owns.
typedef struct {
    const double *values;
    size_t rows, columns;
    size_t stride;         // from one stored row to the next, in doubles
    const uint32_t *picks; // row i is stored row picks[i]; NULL for row i
    size_t categories;     // the last so many columns are codes (0, 1, 2...) that differ by 0 or 1
} Matrix;

static inline const double *matrix_row(const Matrix *matrix, size_t row)
{
    return matrix->values + (matrix->picks ? matrix->picks[row] : row) * matrix->stride;
}

typedef enum {
    METRIC_EUCLIDEAN,
    METRIC_MANHATTAN,
    METRIC_CHEBYSHEV,
    METRIC_MINKOWSKI,
    METRIC_COSINE,
    METRIC_CORRELATION,
    METRIC_HAMMING,
    METRIC_JACCARD,
    METRIC_CANBERRA,
    METRIC_BRAYCURTIS,
    METRIC_MAHALANOBIS,
    METRIC_GOWER, // the mean difference: its columns come already divided by their range
    METRIC_COUNT,
} MetricKind;

typedef struct {
    const char *name;
    const char *aliases[3]; // ends with NULL
    const char *formula;    // one line of ASCII, in x and y
    const char *advice;     // when to use it
    bool takes_categories;  // else Matrix.categories must be 0
} MetricInfo;

const MetricInfo *metric_info(MetricKind kind);

// A metric made ready for one training matrix.
typedef struct Metric Metric;

enum { MAHALANOBIS_MAX_COLUMNS = 2000 };

// `p` is Minkowski's exponent. Mahalanobis takes its covariance from `train`, which can take long:
// `progress` is asked whether to stop, and is not advanced.
const Metric *metric_fit(MetricKind kind, double p, const Matrix *train, Progress *progress,
                         Arena *arena, Error *error);
// Never NaN. It is infinite past the largest double, and for Bray-Curtis between x and -x.
double metric_distance(const Metric *metric, const double *x, const double *y);
// Each column's fraction of that distance. They sum to 1, or are all 0 at distance 0.
void metric_parts(const Metric *metric, const double *x, const double *y, double *parts);

#endif
