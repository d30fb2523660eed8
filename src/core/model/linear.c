// `model linear`: linear discriminant analysis, or least squares in regression. With S the map that
// makes the rows round, both take a direction v to the coefficients S S'v. For a class, v is its
// mean; for a number, its covariance with each column.
#include "knnlab/core/model/rival.h"

#include "knnlab/core/prepare/linear_map.h"

#include <sys/param.h>

typedef struct {
    const double *mean;
    Dense coefficients; // a row for each class, or one row
    double *intercepts;
} LinearModel;

// Replaces v by S S'v, and returns the squared length of S'v. `sphered` is room for that.
static double solve(Dense sphere, double *direction, Dense sphered)
{
    dense_clear(sphered);
    dense_add_product(sphered, (Factor){direction, 0, 1}, sphere);
    for (size_t i = 0; i < sphere.rows; i++)
        direction[i] = vector_dot(dense_row(sphere, i), sphered.values, sphere.columns);
    return vector_dot(sphered.values, sphered.values, sphere.columns);
}

static void fit_least_squares(const Model *model, LinearModel *linear, Dense sphere, Dense sphered)
{
    double *direction = linear->coefficients.values;
    dense_clear(linear->coefficients);
    for (size_t row = 0; row < model->rows.count; row++) {
        const double *values = matrix_row(&model->matrix, row);
        double weight = (model->truth[row] - model->mean) / (double)model->rows.count;
        for (size_t i = 0; i < sphere.rows; i++)
            direction[i] += weight * (values[i] - linear->mean[i]);
    }
    solve(sphere, direction, sphered);
    linear->intercepts[0] = model->mean;
}

// The coefficients start as the class means.
static void fit_discriminants(const Model *model, LinearModel *linear, Dense sphere, Dense sphered)
{
    for (size_t label = 0; label < model->problem->labels.count; label++) {
        double *direction = dense_row(linear->coefficients, label);
        vector_add(direction, -1, linear->mean, sphere.rows);
        double length = solve(sphere, direction, sphered);
        size_t size = model->class_sizes[label];
        double prior = (double)(model->even_size ? MIN(size, 1) : size);
        linear->intercepts[label] = log(prior) - length / 2;
    }
}

static const void *fit_linear(const Model *model, Arena *arena, Error *error)
{
    size_t classes = model->problem->labels.count;
    LinearMap sphere;
    if (!linear_map_sphere(&model->matrix, model->truth, classes, &sphere, model->progress, arena,
                           error))
        return NULL;
    LinearModel *linear = ARENA_NEW(arena, LinearModel, 1);
    linear->mean = sphere.mean;
    linear->intercepts = ARENA_NEW(arena, double, MAX(classes, 1));
    if (!class_means(&model->matrix, model->truth, classes, &linear->coefficients, arena, error))
        return NULL;
    Dense sphered;
    if (!dense_new(&sphered, 1, sphere.weights.columns, arena, error))
        return NULL;
    if (classes)
        fit_discriminants(model, linear, sphere.weights, sphered);
    else
        fit_least_squares(model, linear, sphere.weights, sphered);
    return linear;
}

static bool answer_linear(const Model *model, RivalQuery query, double *answers, Error *error)
{
    const LinearModel *linear = model->rival_state;
    double largest = -INFINITY, total = 0;
    for (size_t which = 0; which < linear->coefficients.rows; which++) {
        const double *coefficients = dense_row(linear->coefficients, which);
        double sum = linear->intercepts[which];
        for (size_t i = 0; i < linear->coefficients.columns; i++)
            sum += coefficients[i] * (query.row[i] - linear->mean[i]);
        answers[which] = sum;
        largest = fmax(largest, sum);
    }
    size_t classes = model->problem->labels.count;
    for (size_t label = 0; label < classes; label++) {
        answers[label] = exp(answers[label] - largest);
        total += answers[label];
    }
    for (size_t label = 0; label < classes; label++)
        answers[label] /= total;
    if (!isfinite(answers[0]))
        return FAIL(error, "`model linear` gives a number that is too large");
    return true;
}

const Rival rival_linear = {
    .name = "linear",
    .share_meaning = "shares are the chances of each class under linear discriminant analysis",
    .fit = fit_linear,
    .answer = answer_linear,
};
