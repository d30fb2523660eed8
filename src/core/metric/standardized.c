// Two metrics that divide each number by its deviation among the training rows. The second, HVDM
// (Wilson and Martinez, 1997), also puts each category at the point whose coordinates are the
// fractions of its training rows in each class.
#include "gaps.h"
#include "quadratic_form.h"

// What a gap is divided by.
typedef struct {
    double deviations;
    double lost_degrees; // the variance divides by so many fewer than the rows
} GapUnit;

typedef struct {
    GapUnit unit;
    double *center;     // of each number
    double *half_units; // half of what its gaps are divided by; infinite for a constant
    size_t classes;
    size_t *code_counts; // for each category column: the codes below this have fractions
    double **fractions;  // for each category column, at [code * classes + class]
} Standardization;

// Halves cannot overflow, and nor can squares once they are divided by the largest. Missing values
// do not count.
static void measure_deviation(Standardization *state, const Matrix *rows, size_t column)
{
    double first = 0, count = 0, mean = 0, largest = 0, squares = 0;
    for (size_t row = rows->rows; row-- > 0;) {
        if (isnan(matrix_row(rows, row)[column]))
            continue;
        first = matrix_row(rows, row)[column] / 2;
        count++;
    }
    for (size_t row = 0; row < rows->rows; row++) {
        double half = matrix_row(rows, row)[column] / 2 - first;
        if (isnan(half))
            continue;
        mean += half / count;
        largest = larger(largest, fabs(half));
    }
    for (size_t row = 0; row < rows->rows && largest > 0; row++) {
        double deviation = (matrix_row(rows, row)[column] / 2 - first) / largest - mean / largest;
        squares += isnan(deviation) ? 0 : deviation * deviation;
    }
    double variance = squares > 0 ? squares / (count - state->unit.lost_degrees) : 0;
    double half_unit = state->unit.deviations * sqrt(variance) * largest;
    state->center[column] = 2 * (first + mean);
    state->half_units[column] = half_unit >= DBL_MIN ? half_unit : INFINITY;
}

static Standardization *fit_numbers(const Metric *metric, const MetricTraining *training,
                                    GapUnit unit, Arena *arena, Error *error)
{
    Standardization *state = ARENA_NEW(arena, Standardization, 1);
    state->unit = unit;
    state->center = ARENA_NEW(arena, double, metric->numbers);
    state->half_units = ARENA_NEW(arena, double, metric->numbers);
    for (size_t column = 0; column < metric->numbers; column++) {
        if (!progress_check(training->progress, error))
            return NULL;
        measure_deviation(state, training->rows, column);
    }
    return state;
}

static const void *seuclidean_fit(const Metric *metric, const MetricTraining *training,
                                  Arena *arena, Error *error)
{
    return fit_numbers(metric, training, (GapUnit){.deviations = 1, .lost_degrees = 1}, arena,
                       error);
}

static bool fit_category(Standardization *state, const MetricTraining *training, size_t column,
                         size_t place, Arena *arena, Error *error)
{
    const Matrix *rows = training->rows;
    size_t codes = 0, classes = state->classes;
    for (size_t row = 0; row < rows->rows; row++)
        if (!isnan(matrix_row(rows, row)[column]))
            codes = most(codes, (size_t)matrix_row(rows, row)[column] + 1);
    double *fractions = arena_try(arena, codes, classes * sizeof(double), error);
    if (!fractions)
        return false;
    for (size_t row = 0; row < rows->rows; row++) {
        double code = matrix_row(rows, row)[column];
        if (!isnan(code))
            fractions[(size_t)code * classes + (size_t)training->truth[row]]++;
    }
    for (double *counts = fractions; counts < fractions + codes * classes; counts += classes) {
        double total = 0;
        for (size_t c = 0; c < classes; c++)
            total += counts[c];
        for (size_t c = 0; c < classes; c++)
            counts[c] /= larger(total, 1);
    }
    state->code_counts[place] = codes;
    state->fractions[place] = fractions;
    return true;
}

static const void *hvdm_fit(const Metric *metric, const MetricTraining *training, Arena *arena,
                            Error *error)
{
    size_t categories = metric->columns - metric->numbers;
    if (categories > 0 && training->class_count == 0) {
        error_set(error, "hvdm compares categories by their classes, and a regression has none");
        error_hint(error, "`metric heom` and `metric gower` need no classes");
        return NULL;
    }
    Standardization *state =
        fit_numbers(metric, training, (GapUnit){.deviations = 4}, arena, error);
    if (!state)
        return NULL;
    state->classes = training->class_count;
    state->code_counts = ARENA_NEW(arena, size_t, categories);
    state->fractions = ARENA_NEW(arena, double *, categories);
    for (size_t place = 0; place < categories; place++)
        if (!fit_category(state, training, metric->numbers + place, place, arena, error))
            return NULL;
    return state;
}

// A category that is missing, or that no training row has, is in no class.
static double class_fraction(const Standardization *state, size_t place, double code, size_t label)
{
    if (!(code < (double)state->code_counts[place]))
        return 0;
    return state->fractions[place][(size_t)code * state->classes + label];
}

static double squared_gap(const Metric *metric, const double *x, const double *y, size_t column)
{
    const Standardization *state = metric->state;
    if (isnan(x[column]) || isnan(y[column]))
        return 1;
    if (column < metric->numbers) {
        double gap = (x[column] / 2 - y[column] / 2) / state->half_units[column];
        return gap * gap;
    }
    double sum = 0;
    for (size_t label = 0; label < state->classes; label++) {
        double gap = class_fraction(state, column - metric->numbers, x[column], label) -
                     class_fraction(state, column - metric->numbers, y[column], label);
        sum += gap * gap;
    }
    return sum;
}

static double standardized(const Metric *metric, const double *x, const double *y)
{
    double sum = 0;
    for (size_t column = 0; column < metric->columns; column++)
        sum += squared_gap(metric, x, y, column);
    return sqrt(sum);
}

static void standardized_parts(const Metric *metric, const double *x, const double *y,
                               double *parts)
{
    for (size_t column = 0; column < metric->columns; column++)
        parts[column] = squared_gap(metric, x, y, column);
}

static PointShape standardized_shape(const Metric *metric)
{
    const Standardization *state = metric->state;
    return (PointShape){.numbers =
                            metric->numbers + (metric->columns - metric->numbers) * state->classes};
}

static double to_standardized(const Metric *metric, const double *row, bool is_query UNUSED,
                              double *numbers)
{
    const Standardization *state = metric->state;
    double size = 0;
    for (size_t i = 0; i < metric->numbers; i++) {
        *numbers = (row[i] / 2 - state->center[i] / 2) / state->half_units[i];
        if (metric->has_missing) // no number may lie more than 1 from a missing one
            *numbers = isnan(row[i]) ? 0 : smaller(larger(*numbers, -1), 1);
        size += fabs(*numbers++);
    }
    for (size_t i = metric->numbers; i < metric->columns; i++)
        for (size_t label = 0; label < state->classes; label++)
            *numbers++ = class_fraction(state, i - metric->numbers, row[i], label);
    return 4 * DBL_EPSILON * size + sqrt(SAFE_SQUARES); // smaller gaps are lost when squared
}

// A row takes n / (n - 1) times its squared deviation out of the sum of all of them.
static bool standardized_without_row(const Metric *metric, const double *point, size_t rows,
                                     QuadraticForm form)
{
    GapUnit unit = ((const Standardization *)metric->state)->unit;
    double n = (double)rows, degrees = n - unit.lost_degrees;
    double squares = degrees / (unit.deviations * unit.deviations); // of all the points
    for (size_t i = 0; i < metric->columns; i++) {
        double kept = 1 - point[i] * point[i] * n / (n - 1) / squares;
        if (kept < LEAST_SPREAD_KEPT)
            return false;
        form.weights[i] = (degrees - 1) / degrees / kept;
        form.pull[i] = 0;
    }
    return true;
}

static size_t standardized_cost(const Metric *metric)
{
    return 2 + ((const Standardization *)metric->state)->classes;
}

const MetricType metric_seuclidean = {
    .name = "seuclidean",
    .family = "learned",
    .formula = "sqrt(sum((x - y)^2 / variance))",
    .meaning = "Euclidean, with each feature in units of its sample deviation.",
    .suits = "For any numbers in different units. It picks the neighbors of `normalize zscore`.",
    .ignores_units = true,
    .fit = seuclidean_fit,
    .without_row = standardized_without_row,
    .distance = standardized,
    .parts = standardized_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .fast = {.formula = FAST_SQUARES, .shape = standardized_shape, .to_point = to_standardized},
    .column_cost = standardized_cost,
};

static const MetricType HVDM_WITH_MISSING = {
    .name = "hvdm",
    .fit = hvdm_fit,
    .distance = standardized,
    .parts = standardized_parts,
    .fast = {.formula = FAST_SQUARES, .shape = standardized_shape, .to_point = to_standardized},
    .column_cost = standardized_cost,
};

static const MetricType *hvdm_special_case(const Metric *metric)
{
    return metric->has_missing ? &HVDM_WITH_MISSING : NULL;
}

const MetricType metric_hvdm = {
    .name = "hvdm",
    .family = "mixed",
    .formula = "sqrt(sum of ((x - y) / (4 deviations))^2, or of (P(class|x) - P(class|y))^2 over "
               "the classes for a category)",
    .meaning = "Two categories are near if their training rows fall in the same classes. A "
               "missing value gives a gap of 1.",
    .suits = "For classifying tables that mix numbers and categories, with many rows of each.",
    .categories = CATEGORIES_ALWAYS,
    .never_scaled = true,
    .measures_missing = true,
    .ranks_like = "seuclidean",
    .without_row = standardized_without_row,
    .special_case = hvdm_special_case,
    .fit = hvdm_fit,
    .distance = standardized,
    .parts = standardized_parts,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .fast = {.formula = FAST_SQUARES, .shape = standardized_shape, .to_point = to_standardized},
    .column_cost = standardized_cost,
};
