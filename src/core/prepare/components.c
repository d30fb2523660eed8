// Lanczos's method. A basis Q is grown from v, Cv, CCv..., each made orthogonal to those before,
// until it holds the leading eigenvectors of the covariance C. They are then found in the small
// tridiagonal matrix Q'CQ. GSL gives its eigenvalues, and each vector comes by inverse iteration:
// unlike one call for all the vectors, that can be cancelled, and skips those that are not wanted.
#include "knnlab/core/prepare/components.h"

#include "covariance.h"
#include "knnlab/base/random.h"

#include <assert.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_sort_vector.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

// A basis that spans all columns cannot miss a repeated eigenvalue, so few columns get one.
enum { SPARE_VECTORS = 24, FEW_COLUMNS = 128, INVERSE_STEPS = 3, BAND_WIDTH = 4 };

enum { LEADING_PART = 4 }; // up to one component for so many columns counts as few

static const double tolerance = 1e-9; // of a residual, beside the total variance

typedef struct {
    Covariance covariance;
    Dense basis;              // its last row is the image of the one before, not yet orthogonal
    double *diagonal, *lower; // of Q'CQ / trace; lower[i] joins vectors i and i + 1
    double *values;           // its eigenvalues, from the largest down
    Dense vectors;            // its leading eigenvectors
    Random random;
    Progress *progress;
} Lanczos;

// Makes this row a unit vector orthogonal to the earlier ones. Returns the length that was left of
// it, or 0 if that is next to nothing.
static double orthonormalize(Dense rows, size_t index)
{
    size_t columns = rows.columns;
    double *vector = dense_row(rows, index), before = sqrt(vector_dot(vector, vector, columns));
    for (size_t pass = 0; pass < 2 * index; pass++) { // twice, for what rounding leaves
        const double *earlier = dense_row(rows, pass % index);
        vector_add(vector, -vector_dot(vector, earlier, columns), earlier, columns);
    }
    double length = sqrt(vector_dot(vector, vector, columns));
    if (!(length > before * 1e-12) || isinf(length))
        return 0;
    for (size_t i = 0; i < columns; i++)
        vector[i] /= length;
    return length;
}

static void draw_orthonormal(Dense rows, size_t index, Random *random)
{
    do {
        for (size_t i = 0; i < rows.columns; i++)
            dense_row(rows, index)[i] = random_uniform(random) - 0.5;
    } while (orthonormalize(rows, index) == 0);
}

static bool grow_basis(Lanczos *run, size_t size, Arena *arena, Error *error)
{
    Dense old = run->basis;
    if (!dense_new(&run->basis, size + 1, old.columns, arena, error))
        return false;
    memcpy(run->basis.values, old.values, old.rows * old.stride * sizeof(double));
    double trace = MAX(run->covariance.trace, 1e-300);
    for (size_t step = old.rows - 1; step < size; step++) {
        if (!progress_check(run->progress, error))
            return false;
        double *vector = dense_row(run->basis, step), *image = dense_row(run->basis, step + 1);
        if (step == 0 || run->lower[step - 1] == 0)
            draw_orthonormal(run->basis, step, &run->random);
        covariance_multiply(&run->covariance, vector, image);
        run->diagonal[step] = vector_dot(vector, image, old.columns) / trace;
        run->lower[step] = orthonormalize(run->basis, step + 1) / trace;
    }
    return true;
}

static bool find_values(Lanczos *run, size_t size, Arena *arena, Error *error)
{
    double *cells = ARENA_TRY(arena, double, size *size, error);
    if (!cells)
        return false;
    // With 1 added, GSL's relative test of convergence also ends for eigenvalues of 0.
    for (size_t i = 0; i < size; i++) {
        cells[i * size + i] = 1 + run->diagonal[i];
        if (i > 0)
            cells[i * size + i - 1] = run->lower[i - 1];
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(cells, size, size);
    gsl_vector_view values = gsl_vector_view_array(run->values, size);
    gsl_eigen_symm_workspace *workspace = gsl_eigen_symm_alloc(size);
    gsl_eigen_symm(&matrix.matrix, &values.vector, workspace);
    gsl_eigen_symm_free(workspace);
    gsl_vector_add_constant(&values.vector, -1);
    gsl_sort_vector(&values.vector);
    gsl_vector_reverse(&values.vector);
    return true;
}

// Solving with the matrix less its eigenvalue magnifies that eigenvector above all others.
static void find_vector(Lanczos *run, size_t which, double *cells, unsigned *swaps)
{
    size_t size = run->vectors.columns;
    for (size_t i = 0; i < size; i++) {
        double *band = cells + i * BAND_WIDTH; // column i, below one place for GSL's own use
        band[0] = 0;
        band[1] = i > 0 ? run->lower[i - 1] : 0;
        band[2] = run->diagonal[i] - (run->values[which] + 1e-14);
        band[3] = i + 1 < size ? run->lower[i] : 0;
    }
    gsl_matrix_view bands = gsl_matrix_view_array(cells, size, BAND_WIDTH);
    gsl_vector_uint_view pivots = gsl_vector_uint_view_array(swaps, size);
    gsl_vector_view vector = gsl_vector_view_array(dense_row(run->vectors, which), size);
    draw_orthonormal(run->vectors, which, &run->random);
    if (size == 1)
        return;
    gsl_linalg_LU_band_decomp(size, 1, 1, &bands.matrix, &pivots.vector);
    for (size_t step = 0; step < INVERSE_STEPS; step++) {
        gsl_linalg_LU_band_svx(1, 1, &bands.matrix, &pivots.vector, &vector.vector);
        if (orthonormalize(run->vectors, which) == 0)
            draw_orthonormal(run->vectors, which, &run->random);
    }
}

static bool find_vectors(Lanczos *run, size_t count, size_t size, Arena *arena, Error *error)
{
    if (!dense_new(&run->vectors, count, size, arena, error))
        return false;
    double *cells = ARENA_NEW(arena, double, size *BAND_WIDTH);
    unsigned *swaps = ARENA_NEW(arena, unsigned, size);
    for (size_t which = 0; which < count; which++) {
        if (!progress_check(run->progress, error))
            return false;
        find_vector(run, which, cells, swaps);
    }
    return true;
}

static bool has_converged(const Lanczos *run)
{
    size_t last = run->vectors.columns - 1;
    for (size_t which = 0; which < run->vectors.rows; which++)
        if (fabs(run->lower[last] * dense_row(run->vectors, which)[last]) > tolerance)
            return false;
    return true;
}

static bool run_lanczos(Lanczos *run, size_t count, size_t columns, Arena *arena, Error *error)
{
    run->diagonal = ARENA_NEW(arena, double, columns);
    run->lower = ARENA_NEW(arena, double, columns);
    run->values = ARENA_NEW(arena, double, columns);
    if (!dense_new(&run->basis, 1, columns, arena, error))
        return false;
    size_t size = columns <= FEW_COLUMNS ? columns : MIN(2 * count + SPARE_VECTORS, columns);
    for (;; size = MIN(size + size / 2, columns)) {
        if (!grow_basis(run, size, arena, error) || !find_values(run, size, arena, error))
            return false;
        if (!find_vectors(run, count, size, arena, error))
            return false;
        if (size == columns || has_converged(run))
            return true;
    }
}

static void point_forward(double *direction, size_t columns)
{
    size_t largest = 0;
    for (size_t i = 1; i < columns; i++)
        if (fabs(direction[i]) > fabs(direction[largest]) * (1 + tolerance))
            largest = i;
    if (direction[largest] < 0)
        for (size_t i = 0; i < columns; i++)
            direction[i] = -direction[i];
}

static bool find_components(const Matrix *matrix, Components *components, Progress *progress,
                            Arena *scratch, Error *error)
{
    Dense directions = components->directions;
    Lanczos run = {.random = random_start(1, 0), .progress = progress};
    bool is_few = directions.rows * LEADING_PART <= matrix->columns;
    if (!covariance_of(matrix, is_few, components->mean, &run.covariance, progress, scratch, error))
        return false;
    if (!run_lanczos(&run, directions.rows, matrix->columns, scratch, error))
        return false;
    Dense basis = dense_rows(run.basis, 0, run.vectors.columns);
    if (!dense_product(directions, dense_plain(run.vectors), basis, progress, error))
        return false;
    for (size_t which = 0; which < directions.rows; which++) {
        point_forward(dense_row(directions, which), directions.columns);
        components->shares[which] = fmax(0, run.values[which]);
    }
    return true;
}

bool components_fit(const Matrix *matrix, size_t count, Components *components, Progress *progress,
                    Arena *arena, Error *error)
{
    assert(count > 0 && count <= matrix->columns);
    components->mean = ARENA_NEW(arena, double, matrix->columns);
    components->shares = ARENA_NEW(arena, double, count);
    if (!dense_new(&components->directions, count, matrix->columns, arena, error))
        return false;
    Arena scratch = {0};
    bool ok = find_components(matrix, components, progress, &scratch, error);
    arena_free(&scratch);
    return ok;
}
