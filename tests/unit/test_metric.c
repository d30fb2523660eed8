#include "unit.h"

#include "knnlab/core/metric/metric.h"

enum { COLUMNS = 7, QUERIES = 2, MAX_ROWS = 10, CELLS = (QUERIES + MAX_ROWS) * COLUMNS };

typedef struct {
    const char *name;
    double p;
    const double *values; // the queries, then the training rows
    size_t rows;
    double distances[QUERIES * MAX_ROWS];
} Fixture;

#include "../fixtures/metrics.inc"

static const Metric *fit(const char *name, double p, Matrix train, Arena *arena)
{
    Error error;
    const MetricType *type = metric_find(name);
    Parameters parameters = {0};
    if (type->settings[0])
        parameter_set(&parameters, type->settings[0], (SettingValue){.number = p});
    const Metric *metric =
        metric_fit(type, &parameters, &(MetricTraining){.rows = &train}, arena, &error);
    require(metric, "%s", error.message);
    return metric;
}

// With column j multiplied by units[j], every distance should be `factor` times scipy's.
static void check(const Fixture *fixture, const double *units, double factor)
{
    double values[CELLS], parts[COLUMNS];
    for (size_t i = 0; i < (QUERIES + fixture->rows) * COLUMNS; i++)
        values[i] = fixture->values[i] * units[i % COLUMNS];
    Matrix train = {values + (size_t)QUERIES * COLUMNS, fixture->rows, COLUMNS, COLUMNS, NULL, 0};
    Arena arena = {0};
    const Metric *metric = fit(fixture->name, fixture->p, train, &arena);
    for (size_t pair = 0; pair < QUERIES * train.rows; pair++) {
        const double *x = values + pair / train.rows * COLUMNS;
        const double *y = matrix_row(&train, pair % train.rows);
        double got = metric_distance(metric, x, y) / factor, want = fixture->distances[pair];
        require(fabs(got - want) <= 1e-11 * want, "%s in units of %g: %.17g, not %.17g",
                fixture->name, units[0], got, want);
        metric_parts(metric, x, y, parts);
        double total = 0;
        for (size_t i = 0; i < COLUMNS; i++)
            total += fabs(parts[i]);
        assert_near(total, want > 0, 1e-12);
    }
    arena_free(&arena);
}

TEST(metrics_agree_with_scipy_at_any_magnitude)
{
    const double magnitudes[] = {1, 1e200, 1e-200, 1e-160, 1e305};
    for (size_t m = 0; m < COUNT_OF(magnitudes); m++)
        for (size_t f = 0; f < COUNT_OF(FIXTURES); f++) {
            double u = magnitudes[m];
            bool has_unit = metric_find(FIXTURES[f].name)->scales_with_gaps;
            check(&FIXTURES[f], (double[]){u, u, u, u, u, u, u}, has_unit ? u : 1);
        }
}

TEST(mahalanobis_ignores_the_units_of_columns)
{
    for (size_t f = 0; f < COUNT_OF(FIXTURES); f++) {
        const Fixture *fixture = &FIXTURES[f];
        // The columns that depend on each other in REDUNDANT keep one unit.
        if (strcmp(fixture->name, "mahalanobis") == 0 && fixture->values != FEW_ROWS)
            check(fixture, (double[]){1e9, 1e-12, 1e9, 1e150, 1, 1e9, 1e-150}, 1);
    }
}

static double between(const char *name, const double *x, const double *y, size_t categories,
                      double *parts)
{
    Arena arena = {0};
    const Metric *metric = fit(name, 3, (Matrix){x, 1, 3, 3, NULL, categories}, &arena);
    double distance = metric_distance(metric, x, y);
    if (parts)
        metric_parts(metric, x, y, parts);
    arena_free(&arena);
    return distance;
}

TEST(a_category_differs_by_one)
{
    const double x[] = {1, 0, 7}, y[] = {3, 9, 7};
    double parts[3];
    assert_near(between("euclidean", x, y, 2, parts), sqrt(5), 0);
    assert_near(parts[0], 0.8, 1e-15);
    assert_near(parts[1], 0.2, 1e-15);
    assert_near(between("manhattan", x, y, 2, NULL), 3, 0);
    assert_near(between("chebyshev", x, y, 2, parts), 2, 0);
    assert_near(parts[0], 1, 0);
    assert_near(between("chebyshev", x, y, 3, NULL), 1, 0);
    assert_near(between("minkowski", x, y, 2, NULL), cbrt(9), 1e-15);
    assert_near(between("hamming", x, y, 2, NULL), 2.0 / 3, 0);
    assert_near(between("gower", x, y, 2, NULL), 1, 0);
}

TEST(rows_that_leave_a_formula_undefined)
{
    const double zero[] = {0, 0, 0}, flat[] = {0.1, 0.1, 0.1}, x[] = {1, 2, 3};
    assert_near(between("cosine", zero, x, 0, NULL), 1, 0);
    assert_near(between("cosine", zero, zero, 0, NULL), 1, 0);
    assert_near(between("cosine", x, (double[]){0.1, 0.2, 0.3}, 0, NULL), 0, 0);
    assert_near(between("correlation", flat, x, 0, NULL), 1, 0);
    assert_near(between("jaccard", zero, zero, 0, NULL), 0, 0);
    assert_near(between("canberra", zero, zero, 0, NULL), 0, 0);
    assert_near(between("braycurtis", zero, zero, 0, NULL), 0, 0);
    assert_true(isinf(between("braycurtis", x, (double[]){-1, -2, -3}, 0, NULL)));
    assert_near(between("mahalanobis", x, zero, 0, NULL), 0, 0); // one row has no variance
}

TEST(sums_past_the_largest_double)
{
    const double x[] = {1.5e308, 1.5e308, 0}, y[] = {0.5e308, -1.5e308, 0};
    assert_near(between("canberra", x, y, 0, NULL), 1.5, 1e-15);
    assert_near(between("braycurtis", x, y, 0, NULL), 2, 1e-15);
    assert_near(between("cosine", x, y, 0, NULL), 1 + 1 / sqrt(5), 1e-15);
    assert_true(isinf(between("euclidean", x, y, 0, NULL)));
}

TEST(mahalanobis_refuses_too_many_columns)
{
    Arena arena = {0};
    Error error;
    Matrix wide = {.columns = 2001};
    assert_null(metric_fit(metric_find("mahalanobis"), NULL, &(MetricTraining){.rows = &wide},
                           &arena, &error));
    assert_contains(error.message, "at most 2000 columns");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metrics_agree_with_scipy_at_any_magnitude),
        cmocka_unit_test(mahalanobis_ignores_the_units_of_columns),
        cmocka_unit_test(a_category_differs_by_one),
        cmocka_unit_test(rows_that_leave_a_formula_undefined),
        cmocka_unit_test(sums_past_the_largest_double),
        cmocka_unit_test(mahalanobis_refuses_too_many_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
