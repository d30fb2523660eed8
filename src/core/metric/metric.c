// The definition of every distance: a sum of one term per column, in double precision.
// Where a sum of powers would overflow or underflow, the values are first divided by the largest,
// as hypot() does. Cosine distance is half the squared distance between the unit vectors, which
// equals 1 - cos but keeps its digits at small angles.
#include "fitted.h"
#include "loops.h"

#include <float.h>

#define UNUSED __attribute__((unused))

static const double SAFE_SQUARES = 1e-280; // above this, what underflow took from a sum is nothing
enum { LARGEST_MULTIPLIED_POWER = 16, BATCH_STEPS = 1 << 15 };

const Metric *metric_fit(MetricKind kind, double p, const Matrix *train, Progress *progress,
                         Arena *arena, Error *error)
{
    if (kind == METRIC_MINKOWSKI && (p == 1 || p == 2))
        kind = p == 1 ? METRIC_MANHATTAN : METRIC_EUCLIDEAN;
    Metric *metric = ARENA_NEW(arena, Metric, 1);
    *metric = (Metric){.kind = kind,
                       .p = kind == METRIC_MINKOWSKI   ? p
                            : kind == METRIC_EUCLIDEAN ? 2
                                                       : 1,
                       .columns = train->columns,
                       .numbers = train->columns - train->categories};
    if (kind == METRIC_MAHALANOBIS &&
        !whitening_fit(&metric->whitening, train, progress, arena, error))
        return NULL;
    return metric;
}

static inline double gap_term(double x, double y, const void *constants UNUSED)
{
    return fabs(x - y);
}

static inline double square_term(double x, double y, const void *constants UNUSED)
{
    return (x - y) * (x - y);
}

static inline Truths are_unequal(Pair x, Pair y)
{
    return (Truths)(x != y);
}

static inline Truths one_is_present(Pair x, Pair y)
{
    return (Truths)((Truths)(x != 0) ^ (Truths)(y != 0));
}

static inline Truths any_is_present(Pair x, Pair y)
{
    return (Truths)((Pair)((Truths)x | (Truths)y) != 0);
}

static inline double canberra_term(double x, double y, const void *constants UNUSED)
{
    double size = fabs(x) + fabs(y);
    if (size > DBL_MAX)
        return fabs(x / 2 - y / 2) / (fabs(x / 2) + fabs(y / 2));
    return fabs(x - y) / larger(size, DBL_TRUE_MIN);
}

// |a x + b y|, for two factors a and b.
static inline double blend_term(double x, double y, const void *constants)
{
    const double *factors = constants;
    return fabs(x * factors[0] + y * factors[1]);
}

typedef struct {
    double unit, p;
} Power;

static inline double power_term(double x, double y, const void *constants)
{
    const Power *power = constants;
    double base = fabs(x - y) / power->unit;
    if (power->p > LARGEST_MULTIPLIED_POWER || power->p != (int)power->p)
        return pow(base, power->p);
    double result = base;
    for (int factors = 1; factors < (int)power->p; factors++)
        result *= base;
    return result;
}

static inline double unequal_categories(const Metric *metric, const double *x, const double *y)
{
    size_t first = metric->numbers;
    if (first == metric->columns)
        return 0;
    return count_where(are_unequal, x + first, y + first, metric->columns - first);
}

INLINE double manhattan(const Metric *metric, const double *x, const double *y)
{
    return sum_terms(gap_term, x, y, metric->numbers, NULL) + unequal_categories(metric, x, y);
}

static double chebyshev(const Metric *metric, const double *x, const double *y)
{
    double even = smaller(unequal_categories(metric, x, y), 1), odd = 0;
    size_t i = 0;
    for (; i + 1 < metric->numbers; i += 2) {
        even = larger(even, fabs(x[i] - y[i]));
        odd = larger(odd, fabs(x[i + 1] - y[i + 1]));
    }
    return larger(larger(even, odd), i < metric->numbers ? fabs(x[i] - y[i]) : 0);
}

static double minkowski(const Metric *metric, const double *x, const double *y)
{
    Power power = {chebyshev(metric, x, y), metric->p};
    if (power.unit == 0 || power.unit > DBL_MAX)
        return power.unit;
    double sum = sum_terms(power_term, x, y, metric->numbers, &power);
    double unequal = unequal_categories(metric, x, y);
    if (unequal > 0)
        sum += unequal * power_term(0, 1, &power);
    return power.unit * pow(sum, 1 / power.p);
}

INLINE double euclidean(const Metric *metric, const double *x, const double *y)
{
    double sum =
        sum_terms(square_term, x, y, metric->numbers, NULL) + unequal_categories(metric, x, y);
    return sum >= SAFE_SQUARES && sum <= DBL_MAX ? sqrt(sum) : minkowski(metric, x, y);
}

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
    return square_term(along(x, &pair[0]), along(y, &pair[1]), NULL);
}

INLINE Direction direction_at(const Metric *metric, const double *x, double shrink)
{
    size_t count = metric->columns;
    Direction direction = {shrink, 0, 1};
    if (metric->kind == METRIC_CORRELATION && count > 0) {
        // Measured from the first value, the mean of equal values is exact.
        direction.mean = x[0] * shrink;
        direction.mean += sum_terms(along_term, x, x, count, &direction) / (double)count;
    }
    double squares = sum_terms(length_term, x, x, count, &direction);
    direction.stretch = squares >= SAFE_SQUARES && squares <= DBL_MAX ? 1 / sqrt(squares) : 0;
    return direction;
}

// A power of two that brings the largest of the values near 1.
static double shrink_for(const double *x, size_t count)
{
    double largest = DBL_MIN;
    for (size_t i = 0; i < count; i++)
        largest = larger(largest, fabs(x[i]));
    return ldexp(1, -ilogb(smaller(largest, DBL_MAX)));
}

static Direction direction_of(const Metric *metric, const double *x)
{
    Direction direction = direction_at(metric, x, 1);
    return direction.stretch > 0 ? direction
                                 : direction_at(metric, x, shrink_for(x, metric->columns));
}

bool metric_direction(const Metric *metric, const double *x, double *unit)
{
    Direction direction = direction_of(metric, x);
    for (size_t i = 0; i < metric->columns; i++)
        unit[i] = along(x[i], &direction);
    return direction.stretch > 0;
}

static double cosine(const Metric *metric, const double *x, const double *y)
{
    Direction pair[] = {direction_of(metric, x), direction_of(metric, y)};
    if (pair[0].stretch == 0 || pair[1].stretch == 0)
        return 1;
    double distance = sum_terms(chord_term, x, y, metric->columns, pair) / 2;
    return distance < SAME_DIRECTION ? 0 : smaller(distance, 2);
}

static double hamming(const Metric *metric, const double *x, const double *y)
{
    return count_where(are_unequal, x, y, metric->columns) / (double)most(metric->columns, 1);
}

static double jaccard(const Metric *metric, const double *x, const double *y)
{
    return count_where(one_is_present, x, y, metric->columns) /
           larger(count_where(any_is_present, x, y, metric->columns), 1);
}

static double canberra(const Metric *metric, const double *x, const double *y)
{
    return sum_terms(canberra_term, x, y, metric->columns, NULL);
}

static double braycurtis(const Metric *metric, const double *x, const double *y)
{
    size_t count = metric->columns;
    double apart = sum_terms(blend_term, x, y, count, (double[]){1, -1});
    double total = sum_terms(blend_term, x, y, count, (double[]){1, 1});
    if (apart + total > DBL_MAX) {
        apart = sum_terms(blend_term, x, y, count, (double[]){0x1p-64, -0x1p-64});
        total = sum_terms(blend_term, x, y, count, (double[]){0x1p-64, 0x1p-64});
    }
    return apart == 0 ? 0 : total == 0 ? INFINITY : apart / total;
}

void metric_whiten(const Metric *metric, const double *x, const double *y, double *whitened)
{
    size_t count = metric->columns;
    double half[MAHALANOBIS_MAX_COLUMNS]; // of the difference, since that cannot overflow
    for (size_t i = 0; i < count; i++)
        half[i] = x[i] / 2 - y[i] / 2;
    for (size_t axis = 0; axis < metric->whitening.rank; axis++)
        whitened[axis] = 2 * dot_product(metric->whitening.axes + axis * count, half, count);
}

static double mahalanobis(const Metric *metric, const double *x, const double *y)
{
    size_t rank = metric->whitening.rank;
    double whitened[MAHALANOBIS_MAX_COLUMNS];
    metric_whiten(metric, x, y, whitened);
    double squares = dot_product(whitened, whitened, rank);
    if (squares >= SAFE_SQUARES && squares <= DBL_MAX)
        return sqrt(squares);
    Direction shrunk = {shrink_for(whitened, rank), 0, 1};
    squares = sum_terms(length_term, whitened, whitened, rank, &shrunk);
    return isnan(squares) ? INFINITY : sqrt(squares) / shrunk.shrink;
}

static double gower(const Metric *metric, const double *x, const double *y)
{
    return manhattan(metric, x, y) / (double)most(metric->columns, 1);
}

double metric_distance(const Metric *metric, const double *x, const double *y)
{
    static double (*const DISTANCES[METRIC_COUNT])(const Metric *, const double *,
                                                   const double *) = {
        [METRIC_EUCLIDEAN] = euclidean,     [METRIC_MANHATTAN] = manhattan,
        [METRIC_CHEBYSHEV] = chebyshev,     [METRIC_MINKOWSKI] = minkowski,
        [METRIC_COSINE] = cosine,           [METRIC_CORRELATION] = cosine,
        [METRIC_HAMMING] = hamming,         [METRIC_JACCARD] = jaccard,
        [METRIC_CANBERRA] = canberra,       [METRIC_BRAYCURTIS] = braycurtis,
        [METRIC_MAHALANOBIS] = mahalanobis, [METRIC_GOWER] = gower,
    };
    return DISTANCES[metric->kind](metric, x, y);
}

typedef double Distance(const Metric *metric, const double *x, const double *y);

INLINE void measure_with(Distance *distance, const Metric *metric, const double *x,
                         const Matrix *train, Neighbor *rows, size_t count)
{
    for (size_t i = 0; i < count + FETCH_AHEAD; i++) {
        if (i < count)
            fetch(matrix_row(train, rows[i].row), metric->columns * sizeof *x);
        if (i >= FETCH_AHEAD) {
            Neighbor *due = &rows[i - FETCH_AHEAD];
            due->distance = distance(metric, x, matrix_row(train, due->row));
        }
    }
}

void metric_measure(const Metric *metric, const double *x, const Matrix *train, Neighbor *rows,
                    size_t count)
{
    if (metric->kind == METRIC_EUCLIDEAN)
        measure_with(euclidean, metric, x, train, rows, count);
    else if (metric->kind == METRIC_MANHATTAN)
        measure_with(manhattan, metric, x, train, rows, count);
    else
        measure_with(metric_distance, metric, x, train, rows, count);
}

size_t metric_batch(const Metric *metric)
{
    size_t steps = metric->kind == METRIC_MINKOWSKI ? 8 : metric->whitening.rank + 1;
    return divide_up(BATCH_STEPS, (metric->columns + 8) * steps);
}

// Each column's difference to the power p; under Chebyshev, the largest ones share everything.
static void gap_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    Power power = {smaller(chebyshev(metric, x, y), DBL_MAX), metric->p};
    for (size_t i = 0; i < metric->columns; i++) {
        double gap = i < metric->numbers ? smaller(fabs(x[i] - y[i]), DBL_MAX) : x[i] != y[i];
        parts[i] =
            metric->kind == METRIC_CHEBYSHEV ? gap == power.unit : power_term(gap, 0, &power);
    }
}

static void chord_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    Direction pair[] = {direction_of(metric, x), direction_of(metric, y)};
    for (size_t i = 0; i < metric->columns; i++)
        parts[i] = chord_term(x[i], y[i], pair);
}

// The squared distance is the sum over columns of d * (inverse covariance x d). Correlation can
// make such a term negative, so a column's part is the size of its term.
static void mahalanobis_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    const Whitening *whitening = &metric->whitening;
    double whitened[MAHALANOBIS_MAX_COLUMNS];
    metric_whiten(metric, x, y, whitened);
    double shrink = shrink_for(whitened, whitening->rank);
    for (size_t i = 0; i < metric->columns; i++) {
        double pull = 0;
        for (size_t axis = 0; axis < whitening->rank; axis++)
            pull += whitening->axes[axis * metric->columns + i] * (whitened[axis] * shrink);
        parts[i] = fabs((x[i] / 2 - y[i] / 2) * pull * shrink);
    }
}

static void raw_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    if (metric->kind == METRIC_HAMMING || metric->kind == METRIC_JACCARD) {
        Test *test = metric->kind == METRIC_HAMMING ? are_unequal : one_is_present;
        for (size_t i = 0; i < metric->columns; i++)
            parts[i] = count_where(test, x + i, y + i, 1);
    } else if (metric->kind == METRIC_CANBERRA) {
        for (size_t i = 0; i < metric->columns; i++)
            parts[i] = canberra_term(x[i], y[i], NULL);
    } else if (metric->kind == METRIC_COSINE || metric->kind == METRIC_CORRELATION) {
        chord_parts(metric, x, y, parts);
    } else if (metric->kind == METRIC_MAHALANOBIS) {
        mahalanobis_parts(metric, x, y, parts);
    } else {
        gap_parts(metric, x, y, parts);
    }
}

void metric_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    size_t count = metric->columns;
    bool apart = metric_distance(metric, x, y) > 0;
    double total = 0;
    if (apart) {
        raw_parts(metric, x, y, parts);
        for (size_t i = 0; i < count; i++)
            total += parts[i];
    }
    // Two rows with no direction are 1 apart, and no column is more to blame than another.
    bool blamed = total > 0 && total <= DBL_MAX;
    for (size_t i = 0; i < count; i++)
        parts[i] = blamed ? parts[i] / total : apart / (double)count;
}
