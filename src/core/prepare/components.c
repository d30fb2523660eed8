// Lanczos's method. The covariance C is never formed: a basis Q is grown from v, Cv, CCv..., each
// made orthogonal to those before, and soon holds the leading eigenvectors. GSL then
// finds them in the small matrix Q'CQ. With at most BASIS columns the answer is exact.
#include "knnlab/core/prepare/components.h"

#include "knnlab/base/random.h"

#include <gsl/gsl_eigen.h>
#include <math.h>
#include <sys/param.h>

enum { BASIS = 24 };

typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef double Square[BASIS][BASIS];

// These two take about two thirds of the time of those in the BLAS that comes with GSL.
static double dot(const double *a, const double *b, size_t count)
{
    Pair even = {0}, odd = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        even += *(const Pair *)(a + i) * *(const Pair *)(b + i);
        odd += *(const Pair *)(a + i + 2) * *(const Pair *)(b + i + 2);
    }
    double sum = even[0] + even[1] + odd[0] + odd[1];
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_times(double *sum, double factor, const double *vector, size_t count)
{
    size_t i = 0;
    for (; i + 2 <= count; i += 2)
        *(Pair *)(sum + i) += factor * *(const Pair *)(vector + i);
    for (; i < count; i++)
        sum[i] += factor * vector[i];
}

// Centres the rows, and brings them to at most 1 in size, so that no square overflows.
static void centre(const Matrix *matrix, double *mean, double *centred)
{
    size_t columns = matrix->columns;
    double largest = 1e-300;
    for (size_t row = 0; row < matrix->rows; row++)
        add_times(mean, 1 / (double)matrix->rows, matrix_row(matrix, row), columns);
    for (size_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, row);
        for (size_t i = 0; i < columns; i++) {
            centred[row * columns + i] = values[i] / 2 - mean[i] / 2;
            largest = MAX(largest, fabs(centred[row * columns + i]));
        }
    }
    for (size_t i = 0; i < matrix->rows * columns; i++)
        centred[i] /= largest;
}

// Makes vector `index` of the basis a unit vector orthogonal to the earlier ones. False if next to
// nothing is left of it.
static bool orthonormalize(double *basis, size_t index, size_t columns)
{
    double *vector = basis + index * columns, before = sqrt(dot(vector, vector, columns));
    for (size_t pass = 0; pass < 2 * index; pass++) { // twice, for what rounding leaves
        const double *earlier = basis + pass % index * columns;
        add_times(vector, -dot(vector, earlier, columns), earlier, columns);
    }
    double length = sqrt(dot(vector, vector, columns));
    if (!(length > before * 1e-10))
        return false;
    for (size_t i = 0; i < columns; i++)
        vector[i] /= length;
    return true;
}

// `basis` is zero and has room for size + 1 vectors.
static void grow_basis(const double *centred, size_t rows, size_t columns, size_t size,
                       double *basis, Square small)
{
    Random random = random_start(1, 0);
    for (size_t step = 0; step < size; step++) {
        double *vector = basis + step * columns, *image = vector + columns;
        while (!orthonormalize(basis, step, columns))
            for (size_t i = 0; i < columns; i++)
                vector[i] = random_uniform(&random) - 0.5;
        for (const double *row = centred; row < centred + rows * columns; row += columns)
            add_times(image, dot(row, vector, columns), row, columns);
        for (size_t i = 0; i <= step; i++)
            small[i][step] = small[step][i] = dot(basis + i * columns, image, columns);
    }
}

// The eigenvalues from the largest down, with their vectors in the columns. It overwrites `small`.
static void diagonalize(Square small, size_t size, double *values, Square vectors)
{
    gsl_matrix_view matrix = gsl_matrix_view_array_with_tda(small[0], size, size, BASIS);
    gsl_matrix_view columns = gsl_matrix_view_array_with_tda(vectors[0], size, size, BASIS);
    gsl_vector_view diagonal = gsl_vector_view_array(values, size);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(size);
    gsl_eigen_symmv(&matrix.matrix, &diagonal.vector, &columns.matrix, workspace);
    gsl_eigen_symmv_free(workspace);
    gsl_eigen_symmv_sort(&diagonal.vector, &columns.matrix, GSL_EIGEN_SORT_VAL_DESC);
}

static void point_forward(double *direction, size_t columns)
{
    size_t largest = 0;
    for (size_t i = 1; i < columns; i++)
        if (fabs(direction[i]) > fabs(direction[largest]))
            largest = i;
    if (direction[largest] < 0)
        for (size_t i = 0; i < columns; i++)
            direction[i] = -direction[i];
}

bool components_fit(const Matrix *matrix, Components *components, Arena *arena, Error *error)
{
    size_t columns = matrix->columns, size = MIN(columns, BASIS);
    double *kept = arena_try(arena, columns, 3 * sizeof(double), error);
    Arena scratch = {0};
    double *basis = arena_try(&scratch, matrix->rows + size + 1, columns * sizeof(double), error);
    if (!kept || !basis) {
        arena_free(&scratch);
        return false;
    }
    *components = (Components){columns, kept, {kept + columns, kept + 2 * columns}, {0, 0}};
    double *centred = basis + (size + 1) * columns;
    Square small = {{0}}, vectors = {{0}};
    centre(matrix, components->mean, centred);
    grow_basis(centred, matrix->rows, columns, size, basis, small);
    double variances[BASIS];
    diagonalize(small, size, variances, vectors);

    double total = dot(centred, centred, matrix->rows * columns);
    for (size_t which = 0; which < MIN(size, 2); which++) {
        for (size_t i = 0; i < size; i++)
            add_times(components->directions[which], vectors[i][which], basis + i * columns,
                      columns);
        point_forward(components->directions[which], columns);
        components->shares[which] = total > 0 ? fmax(0, variances[which]) / total : 0;
    }
    arena_free(&scratch);
    return true;
}

double components_project(const Components *components, size_t which, const double *row)
{
    double sum = 0;
    for (size_t i = 0; i < components->columns; i++)
        sum += (row[i] - components->mean[i]) * components->directions[which][i];
    return sum;
}
