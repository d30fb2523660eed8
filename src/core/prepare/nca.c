// Row i picks row j as its neighbor with a chance p_ij that falls as exp(-distance^2). The loss is
// minus the expected number of rows that pick their own class. With p_i that chance for row i, a
// pair pulls on its two mapped points with the force p_ij (same_ij - p_i). Only a few rows of p
// exist at a time. The parts follow from the data alone, so no sum depends on the number of cores.
#include "nca.h"

#include "knnlab/base/parallel.h"

#include <gsl/gsl_multimin.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_PARTS = 8, LEAST_PART_ROWS = 256, CHUNK_ROWS = 32, MOST_ITERATIONS = 50 };

enum { SPARSE = 8 }; // where under one pair in so many pulls, pair by pair beats a product

static const double least_gain = 1e-4;      // of one iteration, beside the loss
static const double farthest_exponent = 12; // beyond the nearest row; the chance is then 6e-6
static const double first_step = 1, line_tolerance = 0.9;

typedef struct {
    Dense forces;   // between a chunk of rows and all rows
    Dense pulls;    // for each row, the sum of force x the other's point
    double *totals; // for each row, the sum of its forces; as the one that picks, that sum is 0
    Neighbor *near; // those that pull on the row at hand
    double right;   // the sum of p_i
} NcaPart;

typedef struct {
    const double *truth;
    Dense rows, points, transposed_points;
    double *lengths; // of the points, squared
    NcaPart parts[MOST_PARTS];
    size_t part_count;
    Progress *progress;

    // GSL asks for the loss and the gradient apart, so those of the last weights are kept.
    Dense weights, gradient;
    double loss;
    bool is_known;
} Nca;

// Turns a row's dot products into squared distances, less a constant. Returns the least.
static double find_distances(const Nca *nca, size_t row, double *values)
{
    size_t count = nca->rows.rows;
    for (size_t j = 0; j < count; j++)
        values[j] = nca->lengths[j] - 2 * values[j];
    values[row] = INFINITY;
    double even = INFINITY, odd = values[count - 1];
    for (size_t j = 0; j + 1 < count; j += 2) {
        even = MIN(values[j], even);
        odd = MIN(values[j + 1], odd);
    }
    return MIN(even, odd);
}

// Turns a row's dot products into its forces. Returns how many are not 0.
static size_t find_forces(const Nca *nca, NcaPart *part, size_t row, double *forces)
{
    double nearest = find_distances(nca, row, forces), sums[2] = {0, 0}; // other classes, its own
    size_t pulling = 0;
    for (uint32_t j = 0; j < nca->rows.rows; j++) { // with no branch, which would often be missed
        part->near[pulling] = (Neighbor){forces[j] - nearest, j};
        pulling += forces[j] - nearest < farthest_exponent;
        forces[j] = 0;
    }
    for (size_t i = 0; i < pulling; i++)
        forces[part->near[i].row] = exp(-part->near[i].distance);
    for (size_t i = 0; i < pulling; i++)
        sums[nca->truth[part->near[i].row] == nca->truth[row]] += forces[part->near[i].row];
    if (pulling == 0)
        return 0;
    double all = sums[0] + sums[1], right = sums[1] / all;
    const double factors[2] = {-right / all, (1 - right) / all};
    part->right += right;
    for (size_t i = 0; i < pulling; i++) {
        size_t j = part->near[i].row;
        forces[j] *= factors[nca->truth[j] == nca->truth[row]];
        part->totals[j] += forces[j];
    }
    return pulling;
}

static void pull_pairs(const Nca *nca, Dense pulls, Dense forces, size_t start)
{
    for (size_t i = 0; i < forces.rows; i++) {
        for (size_t j = 0; j < forces.columns; j++) {
            double force = dense_row(forces, i)[j];
            if (force == 0)
                continue;
            vector_add(dense_row(pulls, start + i), force, dense_row(nca->points, j),
                       pulls.columns);
            vector_add(dense_row(pulls, j), force, dense_row(nca->points, start + i),
                       pulls.columns);
        }
    }
}

static void pull_chunk(const Nca *nca, NcaPart *part, size_t start, size_t end)
{
    Dense forces = dense_rows(part->forces, 0, end - start);
    Dense points = dense_rows(nca->points, start, end);
    dense_clear(forces);
    dense_add_product(forces, dense_plain(points), nca->transposed_points);
    size_t pulling = 0;
    for (size_t row = start; row < end; row++)
        pulling += find_forces(nca, part, row, dense_row(forces, row - start));
    if (pulling * SPARSE < forces.rows * forces.columns) {
        pull_pairs(nca, part->pulls, forces, start);
        return;
    }
    dense_add_product(dense_rows(part->pulls, start, end), dense_plain(forces), nca->points);
    dense_add_product(part->pulls, dense_transposed(forces), points);
}

static void pull_part(void *context, size_t index, size_t worker)
{
    (void)worker;
    Nca *nca = context;
    NcaPart *part = &nca->parts[index];
    size_t rows = nca->rows.rows, end = (index + 1) * rows / nca->part_count;
    dense_clear(part->pulls);
    memset(part->totals, 0, rows * sizeof(double));
    part->right = 0;
    for (size_t row = index * rows / nca->part_count; row < end; row += CHUNK_ROWS)
        if (progress_advance(nca->progress, 0))
            pull_chunk(nca, part, row, MIN(row + CHUNK_ROWS, end));
}

static bool compute_loss(Nca *nca, Error *error)
{
    Dense points = nca->points;
    if (!dense_product(points, dense_plain(nca->rows), nca->weights, nca->progress, error))
        return false;
    dense_transpose(nca->transposed_points, points);
    for (size_t row = 0; row < points.rows; row++)
        nca->lengths[row] =
            vector_dot(dense_row(points, row), dense_row(points, row), points.columns);
    parallel_for(nca->part_count, pull_part, nca);

    // Half the gradient of the loss by each point.
    Dense slopes = nca->parts[0].pulls;
    nca->loss = 0;
    for (const NcaPart *part = nca->parts; part < nca->parts + nca->part_count; part++) {
        nca->loss -= part->right;
        if (part != nca->parts)
            vector_add(slopes.values, 1, part->pulls.values, slopes.rows * slopes.stride);
        for (size_t row = 0; row < points.rows; row++)
            vector_add(dense_row(slopes, row), -part->totals[row], dense_row(points, row),
                       points.columns);
    }
    if (!dense_product(nca->gradient, dense_transposed(nca->rows), slopes, nca->progress, error))
        return false;
    for (size_t i = 0; i < nca->gradient.rows * nca->gradient.stride; i++)
        nca->gradient.values[i] *= -2;
    return true;
}

// Once cancelled it answers at once with the old values, and the optimizer soon gives up.
static void loss_and_gradient(const gsl_vector *weights, void *context, double *loss,
                              gsl_vector *gradient)
{
    Nca *nca = context;
    size_t bytes = weights->size * sizeof(double);
    bool is_same =
        memcmp((const void *)weights->data, (const void *)nca->weights.values, bytes) == 0;
    if (!nca->is_known || !is_same) {
        Error cancelled;
        memcpy(nca->weights.values, weights->data, bytes);
        nca->is_known = compute_loss(nca, &cancelled);
    }
    *loss = nca->loss;
    if (gradient)
        memcpy(gradient->data, nca->gradient.values, bytes);
}

static double loss_alone(const gsl_vector *weights, void *context)
{
    double loss;
    loss_and_gradient(weights, context, &loss, NULL);
    return loss;
}

static void gradient_alone(const gsl_vector *weights, void *context, gsl_vector *gradient)
{
    double loss;
    loss_and_gradient(weights, context, &loss, gradient);
}

static void minimize(Nca *nca, Dense weights)
{
    size_t count = weights.rows * weights.stride;
    gsl_multimin_function_fdf function = {loss_alone, gradient_alone, loss_and_gradient, count,
                                          nca};
    gsl_vector_view best = gsl_vector_view_array(weights.values, count);
    gsl_multimin_fdfminimizer *optimizer =
        gsl_multimin_fdfminimizer_alloc(gsl_multimin_fdfminimizer_vector_bfgs2, count);
    gsl_multimin_fdfminimizer_set(optimizer, &function, &best.vector, first_step, line_tolerance);
    for (size_t i = 0; i < MOST_ITERATIONS && progress_advance(nca->progress, 0); i++) {
        double before = optimizer->f;
        if (gsl_multimin_fdfminimizer_iterate(optimizer) != GSL_SUCCESS || !(optimizer->f < before))
            break;
        gsl_vector_memcpy(&best.vector, optimizer->x);
        if (before - optimizer->f <= least_gain * fabs(before))
            break;
    }
    gsl_multimin_fdfminimizer_free(optimizer);
}

static bool allocate(Nca *nca, size_t rows, Dense weights, Arena *arena, Error *error)
{
    size_t columns = weights.rows, count = weights.columns;
    struct {
        Dense *dense;
        size_t rows, columns;
    } shapes[] = {{&nca->rows, rows, columns},
                  {&nca->points, rows, count},
                  {&nca->transposed_points, count, rows},
                  {&nca->weights, columns, count},
                  {&nca->gradient, columns, count}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (!dense_new(shapes[i].dense, shapes[i].rows, shapes[i].columns, arena, error))
            return false;
    nca->lengths = ARENA_NEW(arena, double, rows);
    nca->part_count = MIN(rows / LEAST_PART_ROWS + 1, MOST_PARTS);
    for (NcaPart *part = nca->parts; part < nca->parts + nca->part_count; part++) {
        part->totals = ARENA_NEW(arena, double, rows);
        part->near = ARENA_NEW(arena, Neighbor, rows);
        if (!dense_new(&part->forces, CHUNK_ROWS, rows, arena, error))
            return false;
        if (!dense_new(&part->pulls, rows, count, arena, error))
            return false;
    }
    return true;
}

bool nca_improve(LinearMap *map, const Matrix *rows, const double *truth, Progress *progress,
                 Error *error)
{
    Arena arena = {0};
    Nca nca = {.truth = truth, .progress = progress};
    bool ok = allocate(&nca, rows->rows, map->weights, &arena, error);
    if (ok) {
        dense_center(nca.rows, rows, 0, map->mean, 1);
        minimize(&nca, map->weights);
    }
    arena_free(&arena);
    return ok && progress_check(progress, error);
}
