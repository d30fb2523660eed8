// Principal components, ROC curves, and regions drawn by blocks.
#include "knnlab/core/evaluate/roc.h"
#include "knnlab/core/model/plane.h"
#include "knnlab/core/prepare/components.h"
#include "knnlab/data/table/generators.h"
#include "unit.h"

// Sines of different frequencies are orthogonal, both down the rows and along them. So these rows
// have 70 components, whose variances are in the ratio 1 : 1/2 : 1/3...
TEST(components_of_wide_data_are_those_built_in)
{
    enum { ROWS = 200, COLUMNS = 160, WAVES = 70 };
    Arena arena = {0};
    Error error;
    double *values = ARENA_NEW(&arena, double, (size_t)ROWS *COLUMNS), total = 0;
    for (int wave = 1; wave <= WAVES; wave++) {
        total += 1.0 / wave;
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
                values[row * COLUMNS + column] +=
                    1e3 + sin(2 * M_PI * wave * row / ROWS) *
                              sin(2 * M_PI * wave * column / COLUMNS) / sqrt(wave);
    }
    Components found;
    assert_true(components_fit(&(Matrix){values, ROWS, COLUMNS, .stride = COLUMNS}, 5, &found, NULL,
                               &arena, &error));
    for (int wave = 1; wave <= 5; wave++) {
        assert_near(found.shares[wave - 1], 1 / total / wave, 1e-9);
        for (int column = 0; column < COLUMNS; column++)
            assert_near(fabs(dense_row(found.directions, (size_t)wave - 1)[column]),
                        fabs(sin(2 * M_PI * wave * column / COLUMNS)) / sqrt(COLUMNS / 2.0), 1e-7);
    }
    arena_free(&arena);
}

TEST(components_survive_equal_rows_and_equal_variances)
{
    Arena arena = {0};
    Error error;
    Components found;
    const double equal[] = {3, 4, 3, 4}, cross[] = {1e300, 0, -1e300, 0, 0, 1e300, 0, -1e300};
    assert_true(
        components_fit(&(Matrix){equal, 2, 2, .stride = 2}, 2, &found, NULL, &arena, &error));
    assert_near(found.shares[0], 0, 0);
    assert_true(
        components_fit(&(Matrix){cross, 4, 2, .stride = 2}, 2, &found, NULL, &arena, &error));
    assert_near(found.shares[0], 0.5, 1e-12);
    assert_near(found.shares[1], 0.5, 1e-12);
    arena_free(&arena);
}

// Of the six pairs of a positive and a negative, the positive wins four and ties one.
TEST(an_roc_curve_steps_past_tied_shares_at_once)
{
    Arena arena = {0};
    Error error;
    Roc roc;
    const double truth[] = {1, 0, 1, 1, 0}, shares[] = {0, 1, .5, .5, .5, .5, .75, .25, 1, 0};
    Answers answers = {
        .count = 5, .classes = 2, .truth = truth, .predictions = truth, .shares = shares};
    assert_true(roc_trace(answers, 1, &roc, &arena, &error));
    const double expected[][2] = {{0, 0}, {0, 1 / 3.}, {.5, 2 / 3.}, {.5, 1}, {1, 1}};
    assert_int_equal(roc.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_near(hypot(roc.false_rates[i] - expected[i][0], roc.true_rates[i] - expected[i][1]),
                    0, 1e-15);
    assert_near(roc.area, 4.5 / 6, 1e-15);
    arena_free(&arena);
}

static double nearest_class(const Problem *problem, double x, double y)
{
    double least = INFINITY, label = NAN;
    for (size_t row = 0; row < problem->table->rows; row++) {
        const double *cells = table_row(problem->table, row);
        double distance = hypot(cells[0] - x, cells[1] - y);
        label = distance < least ? problem->truth[row] : label;
        least = fmin(least, distance);
    }
    return label;
}

TEST(regions_by_blocks_are_those_of_every_pixel)
{
    enum { COLUMNS = 151, ROWS = 74 };
    Arena arena = {0};
    Error error;
    const Table *table =
        generator_run(generator_find("moons"),
                      &(GeneratorOptions){.rows = 60, .noise = 0.3, .factor = NAN}, &error);
    Problem problem = {.table = table,
                       .target = 2,
                       .task = TASK_CLASSIFICATION,
                       .features = {(size_t[]){0, 1}, 2}};
    Method method = {.metric = metric_default(),
                     .normalize = NORMALIZE_NONE,
                     .vote = {.k = 1, .radius = RADIUS_OFF}};
    Regions regions = {.window = {{-2, 3}, {-1.5, 2}}, .columns = COLUMNS, .rows = ROWS};
    Plane plane;
    require(problem_build(&problem, MISSING_IMPUTE, &arena, &error) &&
                plane_build(&plane, &(Training){&problem, &method, .rows = problem.rows},
                            (PlaneAxis[]){{PLANE_FEATURE, 0}, {PLANE_FEATURE, 1}}, &arena,
                            &error) &&
                plane_fit(&plane, NULL, &arena, &error) &&
                plane_predict(&plane, &regions, &arena, &error),
            "%s", error.message);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            assert_near(regions.predictions[row * COLUMNS + column],
                        nearest_class(&problem, -2 + 5 * (column + 0.5) / COLUMNS,
                                      2 - 3.5 * (row + 0.5) / ROWS),
                        0);
    table_release(table);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(components_of_wide_data_are_those_built_in),
        cmocka_unit_test(components_survive_equal_rows_and_equal_variances),
        cmocka_unit_test(an_roc_curve_steps_past_tied_shares_at_once),
        cmocka_unit_test(regions_by_blocks_are_those_of_every_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
