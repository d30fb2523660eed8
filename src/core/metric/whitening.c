// Finds axes W such that W'W is the pseudo-inverse of the training rows' sample covariance.
//
// The rank is decided on the correlation matrix, so that a column's unit cannot make it look
// redundant. Cholesky's factorization with pivoting picks independent columns, and the inverse of
// its triangle whitens them. Each other column is a combination of those, which gives a direction
// in which the data does not vary; projecting these out of W makes the inverse Moore and Penrose's.
//
// GSL is not used here: its matrix product alone takes longer than all of this, and Ctrl-C cannot
// stop its factorization, which takes over a second on 2000 columns.
#include "whitening.h"
#include "loops.h"

#include "knnlab/base/parallel.h"

static const double REDUNDANT = 1e-12;  // the part of a column's variance that the others leave
static const double NEGLIGIBLE = 1e-9;  // a smaller coefficient in a combination is rounding
static const double NO_SPREAD = 1e-290; // dividing by less would overflow
enum { BATCH_ROWS = 256, PARALLEL_COLUMNS = 48 };

typedef struct {
    const Matrix *train;
    Progress *progress;
    size_t size; // the number of columns; the three matrices are square
    double *centre;
    double *spread;      // the standard deviation, or 0 in a constant column
    double *batch;       // BATCH_ROWS standardized values of each column
    size_t batch_rows;   // how many of them are in use
    double *correlation; // its lower triangle
    double *factor;      // a row for each column, an entry for each pivot
    double *axes;        // `rank` rows of W, then the directions with no variance
    size_t *order;       // the pivots, then the other columns
    size_t rank;
} WhiteningFit;

// For now the spread is half the largest deviation, which keeps the squares in range.
static void measure_columns(WhiteningFit *fit)
{
    const Matrix *train = fit->train;
    const double *first = matrix_row(train, 0);
    double share = 1 / (double)train->rows;
    for (size_t row = 0; row < train->rows && progress_advance(fit->progress, 0); row++) {
        const double *x = matrix_row(train, row);
        for (size_t i = 0; i < fit->size; i++) {
            double half = x[i] / 2 - first[i] / 2;
            fit->centre[i] += half * share;
            fit->spread[i] = larger(fit->spread[i], fabs(half));
        }
    }
    for (size_t i = 0; i < fit->size; i++) {
        fit->centre[i] = 2 * (first[i] / 2 + fit->centre[i]);
        if (fit->spread[i] < NO_SPREAD)
            fit->spread[i] = 0;
    }
}

static void add_products(void *context, size_t i, size_t worker)
{
    (void)worker;
    WhiteningFit *fit = context;
    for (size_t j = 0; j <= i; j++)
        fit->correlation[i * fit->size + j] +=
            dot_product(fit->batch + i * BATCH_ROWS, fit->batch + j * BATCH_ROWS, fit->batch_rows);
}

static void add_batch(WhiteningFit *fit, size_t first)
{
    fit->batch_rows = least(BATCH_ROWS, fit->train->rows - first);
    for (size_t row = 0; row < fit->batch_rows; row++) {
        const double *x = matrix_row(fit->train, first + row);
        for (size_t i = 0; i < fit->size; i++)
            if (fit->spread[i] > 0)
                fit->batch[i * BATCH_ROWS + row] = (x[i] / 2 - fit->centre[i] / 2) / fit->spread[i];
    }
    if (fit->size >= PARALLEL_COLUMNS)
        parallel_for(fit->size, add_products, fit);
    else
        for (size_t i = 0; i < fit->size; i++)
            add_products(fit, i, 0);
}

static void correlate(WhiteningFit *fit)
{
    size_t size = fit->size, rows = fit->train->rows;
    for (size_t first = 0; first < rows && progress_advance(fit->progress, 0); first += BATCH_ROWS)
        add_batch(fit, first);
    double *length = fit->batch;
    for (size_t i = 0; i < size; i++) {
        length[i] = sqrt(fit->correlation[i * size + i]);
        if (length[i] == 0)
            continue;
        fit->spread[i] *= 2 * length[i] / sqrt((double)rows - 1);
        for (size_t j = 0; j <= i; j++)
            if (length[j] > 0)
                fit->correlation[i * size + j] /= length[i] * length[j];
    }
}

// The diagonal of `correlation` keeps the variance that the pivots so far leave unexplained.
static void factorize(WhiteningFit *fit)
{
    size_t size = fit->size, *order = fit->order;
    double *matrix = fit->correlation;
    for (size_t i = 0; i < size; i++)
        order[i] = i;
    for (; fit->rank < size && progress_advance(fit->progress, 0); fit->rank++) {
        size_t step = fit->rank, best = step;
        for (size_t i = step; i < size; i++)
            if (matrix[order[i] * (size + 1)] > matrix[order[best] * (size + 1)])
                best = i;
        size_t pivot = order[best];
        if (matrix[pivot * (size + 1)] <= REDUNDANT)
            return;
        order[best] = order[step];
        order[step] = pivot;

        double *pivot_row = fit->factor + pivot * size;
        pivot_row[step] = sqrt(matrix[pivot * (size + 1)]);
        for (size_t i = step + 1; i < size; i++) {
            size_t column = order[i];
            double *row = fit->factor + column * size;
            double shared = matrix[most(column, pivot) * size + least(column, pivot)];
            row[step] = (shared - dot_product(row, pivot_row, step)) / pivot_row[step];
            matrix[column * (size + 1)] -= row[step] * row[step];
        }
    }
}

static void subtract_multiple(double *x, double multiple, const double *y, size_t count)
{
    if (multiple != 0)
        for (size_t i = 0; i < count; i++)
            x[i] -= multiple * y[i];
}

// Forward substitution: what is left of a column once the earlier axes are taken out. Of a pivot
// that is a new axis; of any other column it is a combination that is always 0.
static void substitute(WhiteningFit *fit, size_t step)
{
    size_t size = fit->size, column = fit->order[step];
    const double *factors = fit->factor + column * size;
    double *axis = fit->axes + step * size;
    axis[column] = 1;
    for (size_t earlier = 0; earlier < least(step, fit->rank); earlier++)
        subtract_multiple(axis, factors[earlier], fit->axes + earlier * size, size);
    for (size_t i = 0; i < size; i++) {
        if (step < fit->rank)
            axis[i] /= factors[step];
        else if (fabs(axis[i]) < NEGLIGIBLE)
            axis[i] = 0;
    }
}

static void divide_by_largest(double *x, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = larger(largest, fabs(x[i]));
    for (size_t i = 0; i < count && largest > 0; i++)
        x[i] /= largest;
}

// Returns to the data's units, and takes out the directions with no variance that come before
// `end`. Doing that twice removes what rounding left the first time.
static void project(WhiteningFit *fit, size_t step, size_t end)
{
    size_t size = fit->size;
    double *axis = fit->axes + step * size;
    for (size_t i = 0; i < size; i++)
        if (fit->spread[i] > 0)
            axis[i] /= fit->spread[i];
    for (int round = 0; round < 2; round++)
        for (size_t other = fit->rank; other < end; other++) {
            const double *flat = fit->axes + other * size;
            double squares = dot_product(flat, flat, size);
            if (squares > 0)
                subtract_multiple(axis, dot_product(axis, flat, size) / squares, flat, size);
        }
    if (step >= fit->rank)
        divide_by_largest(axis, size);
}

static void find_axes(WhiteningFit *fit)
{
    measure_columns(fit);
    correlate(fit);
    factorize(fit);
    for (size_t step = 0; step < fit->size && progress_advance(fit->progress, 0); step++)
        substitute(fit, step);
    for (size_t step = fit->rank; step < fit->size && progress_advance(fit->progress, 0); step++)
        project(fit, step, step);
    for (size_t step = 0; step < fit->rank && progress_advance(fit->progress, 0); step++)
        project(fit, step, fit->size);
}

bool whitening_fit(Whitening *whitening, const Matrix *train, Progress *progress, Arena *arena,
                   Error *error)
{
    size_t size = train->columns;
    Arena scratch = {0};
    WhiteningFit fit = {.train = train,
                        .progress = progress,
                        .size = size,
                        .centre = ARENA_NEW(arena, double, size),
                        .spread = ARENA_NEW(&scratch, double, size),
                        .order = ARENA_NEW(&scratch, size_t, size),
                        .batch = arena_try(&scratch, size, BATCH_ROWS * sizeof(double), error),
                        .correlation = arena_try(&scratch, size, size * sizeof(double), error),
                        .factor = arena_try(&scratch, size, size * sizeof(double), error),
                        .axes = arena_try(arena, size, size * sizeof(double), error)};
    bool allocated = fit.batch && fit.correlation && fit.factor && fit.axes;
    if (allocated && train->rows > 1)
        find_axes(&fit);
    arena_free(&scratch);
    *whitening = (Whitening){fit.rank, fit.axes, fit.centre};
    if (!allocated)
        return false;
    return progress_check(progress, error);
}
