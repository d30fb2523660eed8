// Cosine distance, and correlation, which is the same after each row has lost its mean. Both are
// half the squared distance between unit vectors, which equals 1 - cos but keeps its digits at
// small angles.
#include "knnlab/core/metric/metric.h"
#include "loops.h"

static const double SAME_DIRECTION = 1e-12; // a smaller distance is 0

// The unit vector of a row x is (x * shrink - mean) * stretch. With no direction, `stretch` is 0.
typedef struct {
    double shrink, mean, stretch;
} Direction;

static inline double along(double x, const Direction *direction)
{
    return (x * direction->shrink - direction->mean) * direction->stretch;
}

static inline double along_term(double x, double y UNUSED, const void *constants)
{
    return along(x, constants);
}

static inline double length_term(double x, double y UNUSED, const void *constants)
{
    return along(x, constants) * along(x, constants);
}

static inline double chord_term(double x, double y, const void *constants)
{
    const Direction *pair = constants;
    double gap = along(x, &pair[0]) - along(y, &pair[1]);
    return gap * gap;
}

extern const MetricType metric_correlation;

INLINE Direction direction_at(const Metric *metric, const double *x, double shrink)
{
    size_t count = metric->columns;
    Direction direction = {shrink, 0, 1};
    if (metric->type == &metric_correlation && count > 0) {
        // Measured from the first value, the mean of equal values is exact.
        direction.mean = x[0] * shrink;
        direction.mean += sum_terms(along_term, x, x, count, &direction) / (double)count;
    }
    double squares = sum_terms(length_term, x, x, count, &direction);
    direction.stretch = squares >= SAFE_SQUARES && squares <= DBL_MAX ? 1 / sqrt(squares) : 0;
    return direction;
}

static Direction direction_of(const Metric *metric, const double *x)
{
    Direction direction = direction_at(metric, x, 1);
    return direction.stretch > 0 ? direction
                                 : direction_at(metric, x, shrink_for(x, metric->columns));
}

static double cosine_from(const Metric *metric, Direction of_x, const double *x, const double *y)
{
    Direction pair[] = {of_x, direction_of(metric, y)};
    if (pair[0].stretch == 0 || pair[1].stretch == 0)
        return 1;
    double distance = sum_terms(chord_term, x, y, metric->columns, pair) / 2;
    return distance < SAME_DIRECTION ? 0 : smaller(distance, 2);
}

static double cosine(const Metric *metric, const double *x, const double *y)
{
    return cosine_from(metric, direction_of(metric, x), x, y);
}

static void cosine_measure(const Metric *metric, const double *x, const Matrix *train,
                           Neighbor *rows, size_t count)
{
    Direction of_x = direction_of(metric, x);
    for (size_t i = 0, fetched = 0; i < count; i++) {
        for (; fetched < least(i + FETCH_AHEAD, count); fetched++)
            fetch(matrix_row(train, rows[fetched].row), metric->columns * sizeof *x);
        rows[i].distance = cosine_from(metric, of_x, x, matrix_row(train, rows[i].row));
    }
}

static void cosine_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    Direction pair[] = {direction_of(metric, x), direction_of(metric, y)};
    for (size_t i = 0; i < metric->columns; i++)
        parts[i] = chord_term(x[i], y[i], pair);
}

// The sums are of x less its first mean, and of y's unit vector. Under correlation that vector
// adds up to 0, so the product does not depend on x's mean.
enum { PRODUCT, SQUARES, TOTAL, X_MEAN, Y_MEAN, Y_STRETCH };

static void cosine_memo(const Metric *metric, const double *x, const double *y, PairMemo *memo)
{
    Direction own = direction_at(metric, x, 1), other = direction_at(metric, y, 1);
    double *sums = memo->sums;
    sums[SQUARES] = 1 / (own.stretch * own.stretch);
    sums[PRODUCT] = (1 - memo->distance) / own.stretch;
    sums[TOTAL] = 0;
    sums[X_MEAN] = own.mean;
    sums[Y_MEAN] = other.mean;
    // A row with no direction, or with its digits spent on its mean, is always measured anew.
    bool is_sound = own.stretch > 0 && other.stretch > 0 && fabs(own.mean) * own.stretch < 10 &&
                    fabs(other.mean) * other.stretch < 10;
    sums[Y_STRETCH] = is_sound ? other.stretch : NAN;
}

static void cosine_change(const Metric *metric, ColumnChange change, double y, PairMemo *memo)
{
    double *sums = memo->sums, step = change.after - change.before;
    double least_squares = sums[SQUARES] / 10; // a sum that falls further has lost digits
    sums[PRODUCT] += step * (y - sums[Y_MEAN]) * sums[Y_STRETCH];
    sums[SQUARES] += step * (change.after + change.before - 2 * sums[X_MEAN]);
    sums[TOTAL] += metric->type == &metric_correlation ? step : 0;
    double squares = sums[SQUARES] - sums[TOTAL] * sums[TOTAL] / (double)metric->columns;
    memo->distance = squares > least_squares ? 1 - sums[PRODUCT] / sqrt(squares) : NAN;
}

static PointShape unit_vector_shape(const Metric *metric)
{
    return (PointShape){.numbers = metric->columns + 2};
}

// A row with no direction gets one at right angles to all that it is compared with.
static double to_unit_vector(const Metric *metric, const double *row, bool is_query,
                             double *numbers)
{
    Direction direction = direction_of(metric, row);
    for (size_t i = 0; i < metric->columns; i++)
        numbers[i] = along(row[i], &direction);
    numbers[metric->columns] = direction.stretch == 0 && is_query;
    numbers[metric->columns + 1] = direction.stretch == 0 && !is_query;
    return 0;
}

static double chord_length(const Metric *metric UNUSED, double distance)
{
    return sqrt(2 * larger(distance, SAME_DIRECTION));
}

const MetricType metric_cosine = {
    .name = "cosine",
    .family = "angle",
    .formula = "1 - sum(x * y) / sqrt(sum(x^2) * sum(y^2))",
    .meaning = "The angle between two rows, whatever their lengths.",
    .suits = "For word counts and other data where proportions matter and totals do not.",
    .distance = cosine,
    .parts = cosine_parts,
    .is_symmetric = true,
    .suits_large_data = true,
    .fast = {.formula = FAST_SQUARES,
             .shape = unit_vector_shape,
             .to_point = to_unit_vector,
             .point_distance = chord_length},
    .measure = cosine_measure,
    .change_column = cosine_change,
    .start_memo = cosine_memo,
};

// Of two numbers, correlation sees only which is larger.
static void keep_order(double point[2])
{
    double x = point[0], y = point[1];
    point[0] = x > y;
    point[1] = x < y;
}

const MetricType metric_correlation = {
    .name = "correlation",
    .family = "angle",
    .formula = "1 - sum((x - mean(x)) * (y - mean(y))) / sqrt(sum((x - mean(x))^2) * sum((y - "
               "mean(y))^2))",
    .meaning = "Compares the ups and downs along two rows, whatever their level and size.",
    .suits = "For spectra, time series and ratings.",
    .distance = cosine,
    .parts = cosine_parts,
    .is_symmetric = true,
    .fast = {.formula = FAST_SQUARES,
             .shape = unit_vector_shape,
             .to_point = to_unit_vector,
             .point_distance = chord_length},
    .measure = cosine_measure,
    .change_column = cosine_change,
    .start_memo = cosine_memo,
    .merge_pixel = keep_order,
};
