// What makes a metric's descriptor run its own `formula`.
#ifndef KNNLAB_CORE_METRIC_FORMULA_RECORD_H
#define KNNLAB_CORE_METRIC_FORMULA_RECORD_H

#include "knnlab/core/metric/metric.h"

// In a descriptor, in place of `formula` and `distance`. With `p`, its first setting must be this.
#define RUNS(text) .formula = (text), .runs_formula = true, .distance = formula_distance
extern const Setting exponent_setting;

const struct FormulaProgram *formula_program(const Metric *metric, Arena *arena, Error *error);
// The metric's program, with factors to screen rows by if it has any.
const struct FormulaProgram *formula_screened_program(const Metric *metric, Arena *arena);
double formula_distance(const Metric *metric, const double *x, const double *y);
// For a formula that grows with one sum of terms that are never negative: those terms.
void formula_parts(const Metric *metric, const double *x, const double *y, double *parts);
// FastRoute.point_distance for a sum of squared gaps, some of which may have underflowed.
double formula_root_of_squares(const Metric *metric, double squares);

#endif
