// For the metrics that have `without_row`.
#ifndef KNNLAB_CORE_METRIC_QUADRATIC_FORM_H
#define KNNLAB_CORE_METRIC_QUADRATIC_FORM_H

#include "knnlab/core/metric/metric.h"

// Where less of the spread than this stays once a row is gone, subtracting loses too many digits.
#define LEAST_SPREAD_KEPT 0.01

#endif
