// `model linear`: linear discriminant analysis, or least squares in regression. With S the map that
// makes the rows round, both take a direction v to the coefficients S S'v. For a class, v is its
// mean; for a number, its covariance with each column.
#include "knnlab/core/model/rival.h"

#include "knnlab/core/prepare/linear_map.h"

#include <string.h>
#include <sys/param.h>

static const double most_leverage = 0.5; // taking out a heavier row would cost digits

typedef struct {
    LinearMap sphere;
    Dense centers;      // S'v for each v
    Dense coefficients; // a row for each class, or one row
    double *intercepts;
} LinearModel;

// Replaces one v by S S'v, and returns the squared length of S'v.
static double solve(LinearModel *linear, size_t which)
{
    Dense sphere = linear->sphere.weights, sphered = dense_rows(linear->centers, which, which + 1);
    double *direction = dense_row(linear->coefficients, which);
    dense_add_product(sphered, (Factor){direction, 0, 1}, sphere);
    for (size_t i = 0; i < sphere.rows; i++)
        direction[i] = vector_dot(dense_row(sphere, i), sphered.values, sphere.columns);
    return vector_dot(sphered.values, sphered.values, sphere.columns);
}

static void fit_least_squares(const Model *model, LinearModel *linear)
{
    double *direction = linear->coefficients.values;
    dense_clear(linear->coefficients);
    for (size_t row = 0; row < model->rows.count; row++) {
        const double *values = matrix_row(&model->matrix, row);
        double weight = (model->truth[row] - model->mean) / (double)model->rows.count;
        for (size_t i = 0; i < model->matrix.columns; i++)
            direction[i] += weight * (values[i] - linear->sphere.mean[i]);
    }
    solve(linear, 0);
    linear->intercepts[0] = model->mean;
}

static double log_prior(const Model *model, size_t class_size)
{
    return log((double)(model->even_size ? MIN(class_size, 1) : class_size));
}

// The coefficients start as the class means.
static void fit_discriminants(const Model *model, LinearModel *linear)
{
    for (size_t label = 0; label < model->problem->labels.count; label++) {
        double *direction = dense_row(linear->coefficients, label);
        vector_add(direction, -1, linear->sphere.mean, model->matrix.columns);
        double length = solve(linear, label);
        linear->intercepts[label] = log_prior(model, model->class_sizes[label]) - length / 2;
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
    linear->sphere = sphere;
    linear->intercepts = ARENA_NEW(arena, double, MAX(classes, 1));
    if (!class_means(&model->matrix, model->truth, classes, &linear->coefficients, arena, error))
        return NULL;
    if (!dense_new(&linear->centers, MAX(classes, 1), sphere.weights.columns, arena, error))
        return NULL;
    if (classes)
        fit_discriminants(model, linear);
    else
        fit_least_squares(model, linear);
    return linear;
}

static void score(const LinearModel *linear, const double *row, double *scores)
{
    for (size_t which = 0; which < linear->coefficients.rows; which++) {
        const double *coefficients = dense_row(linear->coefficients, which);
        double sum = linear->intercepts[which];
        for (size_t i = 0; i < linear->coefficients.columns; i++)
            sum += coefficients[i] * (row[i] - linear->sphere.mean[i]);
        scores[which] = sum;
    }
}

// The row's share of the spread in its own direction, from 0 to 1. It leaves in the scratch the
// sphered row, less the center of its class.
static double find_leverage(const Model *model, RivalQuery query)
{
    const LinearModel *linear = model->rival_state;
    Dense sphere = linear->sphere.weights;
    double *offset = memset(query.scratch, 0, sphere.columns * sizeof *offset);
    for (size_t i = 0; i < sphere.rows; i++)
        vector_add(offset, query.row[i] - linear->sphere.mean[i], dense_row(sphere, i),
                   sphere.columns);
    double rows = (double)model->rows.count;
    if (model->problem->task == TASK_REGRESSION)
        return (1 + vector_dot(offset, offset, sphere.columns)) / rows;
    size_t label = (size_t)model->truth[*query.left_out];
    double size = (double)model->class_sizes[label];
    vector_add(offset, -1, dense_row(linear->centers, label), sphere.columns);
    return size > 1 ? vector_dot(offset, offset, sphere.columns) * size / (size - 1) / rows : 1;
}

static bool can_take_out(const Model *model, RivalQuery query)
{
    const LinearModel *linear = model->rival_state;
    return linear->sphere.is_clear_cut && find_leverage(model, query) < most_leverage;
}

// The row's own target made up `leverage` of its prediction.
static double predict_without(const Model *model, RivalQuery query)
{
    double with_row = 0, leverage = find_leverage(model, query);
    score(model->rival_state, query.row, &with_row);
    return (with_row - leverage * model->truth[*query.left_out]) / (1 - leverage);
}

// Without the row, its class's center moves away from it, and the spread narrows along its offset.
// Sherman and Morrison's formula gives the distances under that spread.
static void discriminate_without(const Model *model, RivalQuery query, double *scores)
{
    Dense centers = ((const LinearModel *)model->rival_state)->centers;
    size_t own = (size_t)model->truth[*query.left_out];
    double rows = (double)model->rows.count, size = (double)model->class_sizes[own];
    double leverage = find_leverage(model, query), away = size / (size - 1);
    const double *offset = query.scratch;
    for (size_t label = 0; label < centers.rows; label++) {
        double squares = 0, along = 0;
        for (size_t i = 0; i < centers.columns; i++) {
            double between = dense_row(centers, own)[i] - dense_row(centers, label)[i];
            double gap = label == own ? away * offset[i] : offset[i] + between;
            squares += gap * gap;
            along += gap * offset[i];
        }
        squares += along * along * away / rows / (1 - leverage);
        scores[label] = log_prior(model, model->class_sizes[label] - (label == own)) -
                        squares * (rows - 1) / rows / 2;
    }
}

static bool answer_linear(const Model *model, RivalQuery query, double *answers, Error *error)
{
    size_t classes = model->problem->labels.count;
    if (!query.left_out)
        score(model->rival_state, query.row, answers);
    else if (classes)
        discriminate_without(model, query, answers);
    else
        answers[0] = predict_without(model, query);
    double largest = -INFINITY, total = 0;
    for (size_t label = 0; label < classes; label++)
        largest = fmax(largest, answers[label]);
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
    .can_take_out = can_take_out,
    .fit = fit_linear,
    .answer = answer_linear,
};
