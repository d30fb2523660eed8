// `normalize rows`: each row gets mean 0 and deviation 1, so that only its shape is left.
#include "knnlab/base/statistics.h"
#include "knnlab/core/prepare/step.h"

static bool normalizes_rows(const Method *method)
{
    return method->normalize == NORMALIZE_ROWS && !metric_fixes_scaling(method->metric);
}

// A constant row stays all zeros.
static void normalize_row(const double *values, size_t count, double *out)
{
    Moments moments = {0};
    for (size_t i = 0; i < count; i++)
        moments_add(&moments, values[i]);
    double deviation = sqrt(moments.squares / (double)count);
    for (size_t i = 0; i < count && deviation > 0; i++)
        out[i] = (values[i] * moments.scale - moments.mean) / deviation;
}

static void normalize_rows(const Transform *transform, const Matrix *rows, double *out)
{
    for (size_t row = 0; row < rows->rows; row++)
        normalize_row(matrix_row(rows, row), rows->columns, out + row * transform->columns);
}

const Step normalize_rows_step = {
    .name = "normalize rows",
    .in_use = normalizes_rows,
    .apply = normalize_rows,
    .keeps_columns = true,
    .learns_nothing = true,
};
