// A compiled formula on one pair of rows.
#ifndef KNNLAB_CORE_METRIC_FORMULA_RUN_H
#define KNNLAB_CORE_METRIC_FORMULA_RUN_H

#include "program.h"

// Writes the program's result: one number, or one for each column. Without memory, they are NaN.
void formula_run(const FormulaProgram *program, const double *x, const double *y, double *values);

#endif
