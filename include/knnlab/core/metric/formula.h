// Metrics that are typed as a formula. `help define` describes the language.
#ifndef KNNLAB_CORE_METRIC_FORMULA_H
#define KNNLAB_CORE_METRIC_FORMULA_H

#include "knnlab/core/metric/metric.h"

enum { FORMULA_MOST_LENGTH = 500, FORMULA_MOST_DEPTH = 32 };

#define DEFINED_FAMILY "defined"

// The bytes of a formula that are to blame. At its end, the length is 0.
typedef struct {
    size_t start, length;
} FormulaFault;

// Fills in the descriptor of a metric that runs this formula. It points to the two texts.
bool formula_describe(MetricType *type, const char *name, const char *formula, FormulaFault *fault,
                      Arena *arena, Error *error);

#endif
