// The Minkowski family: a sum of the gaps' powers. Where that sum would overflow or underflow, the
// gaps are first divided by the largest, as hypot() does.
#include "formula/record.h"
#include "gaps.h"
#include "measure.h"

#include "knnlab/base/number.h"

enum { LARGEST_MULTIPLIED_POWER = 16 };

static inline double square_term(double x, double y, const void *constants UNUSED)
{
    return (x - y) * (x - y);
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

static double power_distance(const Metric *metric, const double *x, const double *y, double p)
{
    Power power = {largest_gap(metric, x, y), p};
    if (power.unit == 0 || power.unit > DBL_MAX)
        return power.unit;
    double sum = sum_terms(power_term, x, y, metric->numbers, &power);
    double unequal = unequal_categories(metric, x, y);
    if (unequal > 0)
        sum += unequal * power_term(0, 1, &power);
    return power.unit * pow(sum, 1 / power.p);
}

static void power_parts(const Metric *metric, const double *x, const double *y, double p,
                        double *parts)
{
    gap_parts(metric, x, y, parts);
    for (size_t i = 0; i < metric->columns; i++)
        parts[i] = power_term(parts[i], 0, &(Power){1, p});
}

// Only heom is ever given a missing value.
static inline double gap_or_one(const Metric *metric, const double *x, const double *y,
                                size_t column)
{
    double gap = gap_at(metric, x, y, column);
    return isnan(gap) ? 1 : gap;
}

// As in "3^2 + 4^2".
static const char *write_gaps(const Metric *metric, const double *x, const double *y,
                              const char *power, const char *separator, Arena *arena)
{
    const char *text = "";
    for (size_t i = 0; i < metric->columns; i++)
        text = arena_format(arena, "%s%s%s%s", text, i > 0 ? separator : "",
                            number_brief(gap_or_one(metric, x, y, i)).text, power);
    return text;
}

INLINE double euclidean_fetching(const Metric *metric, const double *x, const double *y,
                                 const double *next)
{
    double sum = sum_fetching(square_term, x, y, metric->numbers, NULL, next) +
                 unequal_categories(metric, x, y);
    return sum >= SAFE_SQUARES && sum <= DBL_MAX ? sqrt(sum) : power_distance(metric, x, y, 2);
}

INLINE double euclidean(const Metric *metric, const double *x, const double *y)
{
    return euclidean_fetching(metric, x, y, NULL);
}

static void euclidean_measure(const Metric *metric, const double *x, const Matrix *train,
                              Neighbor *rows, size_t count)
{
    if (metric->numbers >= LONG_ROW)
        measure_long_rows(euclidean_fetching, metric, x, train, rows, count);
    else
        measure_with(euclidean, metric, x, train, rows, count);
}

static void euclidean_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    power_parts(metric, x, y, 2, parts);
}

static const char *euclidean_arithmetic(const Metric *metric, const double *x, const double *y,
                                        Arena *arena)
{
    return arena_format(arena, "sqrt(%s)", write_gaps(metric, x, y, "^2", " + ", arena));
}

const MetricType metric_euclidean = {
    .name = "euclidean",
    .aliases = {"l2"},
    .family = "powers",
    .formula = "sqrt(sum((x - y)^2))",
    .meaning = "The straight line.",
    .suits = "The usual first choice for measurements on comparable scales.",
    .categories = CATEGORIES_OPTIONAL,
    .distance = euclidean,
    .parts = euclidean_parts,
    .arithmetic = euclidean_arithmetic,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .scales_with_gaps = true,
    .suits_large_data = true,
    .fast = {.formula = FAST_SQUARES, .plain_is_cheap = true},
    .measure = euclidean_measure,
};

static void heom_squares(const Metric *metric, const double *x, const double *y, double *parts)
{
    for (size_t i = 0; i < metric->columns; i++)
        parts[i] = square_term(gap_or_one(metric, x, y, i), 0, NULL);
}

static double heom_with_missing(const Metric *metric, const double *x, const double *y)
{
    double sum = 0;
    for (size_t i = 0; i < metric->columns; i++)
        sum += square_term(gap_or_one(metric, x, y, i), 0, NULL);
    return sqrt(sum);
}

// As points, no two values may lie farther apart than their gap. A missing number goes to the
// middle of the range. A category marks one of a few slots, and a missing one marks none.
enum { CATEGORY_SLOTS = 8 };

static PointShape heom_shape(const Metric *metric)
{
    return (PointShape){.numbers =
                            metric->numbers + (metric->columns - metric->numbers) * CATEGORY_SLOTS};
}

static double to_heom_point(const Metric *metric, const double *row, bool is_query UNUSED,
                            double *numbers)
{
    for (size_t i = 0; i < metric->numbers; i++)
        *numbers++ = isnan(row[i]) ? 0.5 : smaller(larger(row[i], -0.5), 1.5);
    for (size_t i = metric->numbers; i < metric->columns; i++)
        for (size_t slot = 0; slot < CATEGORY_SLOTS; slot++)
            *numbers++ = !isnan(row[i]) && (size_t)row[i] % CATEGORY_SLOTS == slot ? M_SQRT1_2 : 0;
    return sqrt(SAFE_SQUARES); // smaller gaps are lost when squared
}

static const MetricType HEOM_WITH_MISSING = {
    .name = "heom",
    .distance = heom_with_missing,
    .parts = heom_squares,
    .fast = {.formula = FAST_SQUARES, .shape = heom_shape, .to_point = to_heom_point},
};

static const MetricType *heom_special_case(const Metric *metric)
{
    return metric->has_missing ? &HEOM_WITH_MISSING : NULL;
}

// Wilson and Martinez, 1997.
const MetricType metric_heom = {
    .name = "heom",
    .family = "mixed",
    .formula = "sqrt(sum of ((x - y) / range)^2, or of 0 or 1 for a category)",
    .meaning = "The straight line, with every feature's gap between 0 and 1, and 1 where a value "
               "is missing.",
    .suits = "For tables that mix numbers and categories.",
    .categories = CATEGORIES_ALWAYS,
    .measures_missing = true,
    .ranks_like = "euclidean",
    .special_case = heom_special_case,
    .scales_by_range = true,
    .distance = euclidean,
    .parts = euclidean_parts,
    .arithmetic = euclidean_arithmetic,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .scales_with_gaps = true,
    .fast = {.formula = FAST_SQUARES, .plain_is_cheap = true},
    .measure = euclidean_measure,
};

static void manhattan_measure(const Metric *metric, const double *x, const Matrix *train,
                              Neighbor *rows, size_t count)
{
    measure_with(sum_of_gaps, metric, x, train, rows, count);
}

static const char *manhattan_arithmetic(const Metric *metric, const double *x, const double *y,
                                        Arena *arena)
{
    return write_gaps(metric, x, y, "", " + ", arena);
}

const MetricType metric_manhattan = {
    .name = "manhattan",
    .aliases = {"l1", "cityblock"},
    .family = "powers",
    .formula = "sum(abs(x - y))",
    .meaning = "The walk along a street grid.",
    .suits = "One large difference counts for less than under euclidean, which helps with outliers "
             "and many features.",
    .categories = CATEGORIES_OPTIONAL,
    .distance = sum_of_gaps,
    .parts = gap_parts,
    .arithmetic = manhattan_arithmetic,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .scales_with_gaps = true,
    .suits_large_data = true,
    .fast = {.formula = FAST_GAPS, .plain_is_cheap = true},
    .measure = manhattan_measure,
};

static void chebyshev_measure(const Metric *metric, const double *x, const Matrix *train,
                              Neighbor *rows, size_t count)
{
    measure_with(largest_gap, metric, x, train, rows, count);
}

// The largest gaps share everything.
static void chebyshev_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    double largest = largest_gap(metric, x, y);
    for (size_t i = 0; i < metric->columns; i++)
        parts[i] = gap_at(metric, x, y, i) == largest;
}

static const char *chebyshev_arithmetic(const Metric *metric, const double *x, const double *y,
                                        Arena *arena)
{
    return arena_format(arena, "max(%s)", write_gaps(metric, x, y, "", ", ", arena));
}

// If the largest gap shrinks, the next largest is not known.
static void chebyshev_change(const Metric *metric, ColumnChange change, double y, PairMemo *memo)
{
    double gap = gap_between(metric, change.column, change.after, y);
    if (gap >= memo->distance)
        memo->distance = gap;
    else if (gap_between(metric, change.column, change.before, y) == memo->distance)
        memo->distance = NAN;
}

const MetricType metric_chebyshev = {
    .name = "chebyshev",
    .aliases = {"linf"},
    .family = "powers",
    .formula = "max(abs(x - y))",
    .meaning = "The largest difference alone.",
    .suits = "For rows that are alike only if every feature is close.",
    .categories = CATEGORIES_OPTIONAL,
    .distance = largest_gap,
    .parts = chebyshev_parts,
    .arithmetic = chebyshev_arithmetic,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .scales_with_gaps = true,
    .suits_large_data = true,
    .fast = {.formula = FAST_LARGEST, .plain_is_cheap = true},
    .measure = chebyshev_measure,
    .change_column = chebyshev_change,
};

const Setting exponent_setting = {
    .name = "p",
    .stage = STAGE_SEARCH,
    .type = &type_positive,
    .initial.number = 3,
    .always_named = true,
    .unused_note = "p changes nothing without `metric minkowski`",
    .values = "any number above 0",
    .help = "The exponent of the minkowski metric, and the p in a formula that you define.",
};

static double minkowski(const Metric *metric, const double *x, const double *y)
{
    return power_distance(metric, x, y, metric->values[0].number);
}

static void minkowski_parts(const Metric *metric, const double *x, const double *y, double *parts)
{
    power_parts(metric, x, y, metric->values[0].number, parts);
}

static const char *minkowski_arithmetic(const Metric *metric, const double *x, const double *y,
                                        Arena *arena)
{
    NumberText p = number_brief(metric->values[0].number);
    const char *power = arena_format(arena, "^%s", p.text);
    return arena_format(arena, "(%s)^(1/%s)", write_gaps(metric, x, y, power, " + ", arena),
                        p.text);
}

static bool minkowski_obeys_triangle(const Metric *metric)
{
    return metric->values[0].number >= 1;
}

// Below this p, the search's rough powers are too rough to rule rows out. Such a power of a gap can
// neither overflow nor underflow.
static const double SMALLEST_SCREENED_POWER = 0.3;

static const MetricType SMALL_POWERS = {
    .name = "minkowski",
    .family = "powers",
    RUNS("sum(abs(x - y)^p)^(1/p)"),
    .parts = minkowski_parts,
    .is_symmetric = true,
};

static const MetricType *minkowski_special_case(const Metric *metric)
{
    double p = metric->values[0].number;
    if (p == 1)
        return &metric_manhattan;
    if (p == 2)
        return &metric_euclidean;
    return p < SMALLEST_SCREENED_POWER && metric->numbers == metric->columns ? &SMALL_POWERS : NULL;
}

static size_t minkowski_cost(const Metric *metric UNUSED)
{
    return 8;
}

const MetricType metric_minkowski = {
    .name = "minkowski",
    .family = "powers",
    .formula = "sum(abs(x - y)^p)^(1/p)",
    .meaning = "A dial between the others: p 1 is manhattan, p 2 is euclidean, and a large p nears "
               "chebyshev.",
    .settings = {&exponent_setting},
    .categories = CATEGORIES_OPTIONAL,
    .distance = minkowski,
    .parts = minkowski_parts,
    .arithmetic = minkowski_arithmetic,
    .is_symmetric = true,
    .obeys_triangle = minkowski_obeys_triangle,
    .scales_with_gaps = true,
    .fast = {.formula = FAST_POWERS},
    .special_case = minkowski_special_case,
    .column_cost = minkowski_cost,
};
