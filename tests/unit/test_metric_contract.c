// Holds every metric in the list to what its descriptor promises. tests/search/equality.c does the
// same for the fast routes.
#include "unit.h"

#include "knnlab/base/random.h"
#include "knnlab/core/metric/metric.h"

enum { ROWS = 24, COLUMNS = 6, CLASSES = 3, BISECTIONS = 100 };

static const double TOLERANCE = 1e-8;

typedef struct {
    const Metric *metric;
    const Matrix *rows;
    const char *name;
} Fitted;

typedef void Check(const Fitted *fitted);

// Amounts with some zeros and some equal cells, and then any categories.
static void draw_rows(double *values, size_t categories)
{
    Random random = random_start(1, categories);
    for (size_t cell = 0; cell < (size_t)ROWS * COLUMNS; cell++) {
        bool is_code = cell % COLUMNS >= COLUMNS - categories;
        if (is_code || random_below(&random, 4) == 0)
            values[cell] = (double)random_below(&random, 3);
        else
            values[cell] = 4 * random_uniform(&random);
    }
}

static void check_fitted(const MetricType *type, const Parameters *parameters, size_t categories,
                         Check *check)
{
    double values[ROWS * COLUMNS], truth[ROWS];
    draw_rows(values, categories);
    for (size_t row = 0; row < ROWS; row++)
        truth[row] = (double)(row % CLASSES);
    Matrix rows = {values, ROWS, COLUMNS, COLUMNS, NULL, categories};
    MetricTraining training = {.rows = &rows, .truth = truth, .class_count = CLASSES};
    Arena arena = {0};
    Error error;
    const Metric *metric = metric_fit(type, parameters, &training, &arena, &error);
    require(metric, "%s: %s", type->name, error.message);
    check(&(Fitted){metric, &rows, type->name});
    arena_free(&arena);
}

// With the default parameters and with others, and with categories where it takes them.
static void check_every_metric(Check *check)
{
    const double numbers[] = {0.5, 1, 2, 3.5};
    for (size_t m = 0; metric_at(m); m++) {
        const MetricType *type = metric_at(m);
        check_fitted(type, NULL, 0, check);
        if (type->categories != CATEGORIES_ONE_HOT)
            check_fitted(type, NULL, 2, check);
        for (size_t own = 0; own < MOST_METRIC_SETTINGS && type->settings[own]; own++) {
            if (type->settings[own]->type != &type_positive)
                continue;
            for (size_t n = 0; n < COUNT_OF(numbers); n++) {
                Parameters parameters = {0};
                parameter_set(&parameters, type->settings[own],
                              (SettingValue){.number = numbers[n]});
                check_fitted(type, &parameters, 0, check);
            }
        }
    }
}

static double between(const Fitted *fitted, size_t a, size_t b)
{
    return metric_distance(fitted->metric, matrix_row(fitted->rows, a),
                           matrix_row(fitted->rows, b));
}

TEST(every_descriptor_is_complete)
{
    for (size_t m = 0; metric_at(m); m++) {
        const MetricType *type = metric_at(m);
        require(type->name && type->family && type->formula && type->meaning && type->distance,
                "metric %zu of the list lacks a required field", m + 1);
        require(metric_find(type->name) == type, "the name %s is taken", type->name);
        require(!metric_find(type->family), "the family %s has a metric's name", type->family);
        for (const char *const *alias = type->aliases; *alias; alias++)
            require(metric_find(*alias) == type, "the alias %s is taken", *alias);
    }
    for (size_t s = 0; metric_setting_at(s); s++) {
        const Setting *setting = metric_setting_at(s);
        require(setting->stage == STAGE_SEARCH, "%s must be of STAGE_SEARCH", setting->name);
    }
}

static void check_distances(const Fitted *fitted)
{
    for (size_t a = 0; a < ROWS; a++) {
        Neighbor measured[ROWS];
        for (uint32_t b = 0; b < ROWS; b++)
            measured[b].row = b;
        metric_measure(fitted->metric, matrix_row(fitted->rows, a), fitted->rows, measured, ROWS);
        for (size_t b = 0; b < ROWS; b++) {
            double distance = between(fitted, a, b);
            require(distance >= 0, "%s gives %g", fitted->name, distance);
            require(measured[b].distance == distance, "%s: `measure` differs", fitted->name);
            double general = fitted->metric->chosen->distance(
                fitted->metric, matrix_row(fitted->rows, a), matrix_row(fitted->rows, b));
            require(fabs(general - distance) <= TOLERANCE * distance,
                    "%s: its special case differs", fitted->name);
        }
    }
}

TEST(long_rows_are_measured_in_any_order)
{
    enum { COUNT = 7, SIDE = 21, WIDTH = SIDE * SIDE };
    static double values[COUNT * WIDTH];
    for (size_t row = 0; row < COUNT; row++)
        for (size_t column = 0; column < WIDTH; column++)
            values[row * WIDTH + column] = (double)row;
    Matrix rows = {.values = values, .rows = COUNT, .columns = WIDTH, .stride = WIDTH};
    Arena arena = {0};
    const Metric *metric =
        metric_fit(metric_default(), NULL, &(MetricTraining){.rows = &rows}, &arena, &(Error){0});
    for (size_t count = 0; count <= COUNT; count++) {
        Neighbor measured[COUNT];
        for (uint32_t i = 0; i < count; i++)
            measured[i] = (Neighbor){-1, (3 * i + 2) % COUNT};
        metric_measure(metric, values, &rows, measured, count);
        for (size_t i = 0; i < count; i++)
            assert_true(measured[i].distance == SIDE * measured[i].row);
    }
    arena_free(&arena);
}

TEST(every_way_to_measure_gives_one_distance)
{
    check_every_metric(check_distances);
}

static void check_symmetry(const Fitted *fitted)
{
    if (!fitted->metric->type->is_symmetric)
        return;
    for (size_t a = 0; a < ROWS; a++)
        for (size_t b = 0; b < a; b++)
            require(fabs(between(fitted, a, b) - between(fitted, b, a)) <=
                        TOLERANCE * between(fitted, a, b),
                    "%s is not symmetric", fitted->name);
}

TEST(symmetry_holds_where_it_is_promised)
{
    check_every_metric(check_symmetry);
}

static void check_ranking(const Fitted *fitted)
{
    const MetricType *type = fitted->metric->type;
    if (!type->ranks_like)
        return;
    const MetricType *like = metric_find(type->ranks_like);
    require(like && like != type, "%s must rank like another metric", type->name);
    require(like->data != DATA_NONNEGATIVE || type->data == DATA_NONNEGATIVE,
            "%s takes rows that %s refuses", type->name, like->name);
    if (fitted->rows->categories > 0 && like->categories == CATEGORIES_ONE_HOT)
        return; // it cannot be given these rows
    Arena arena = {0};
    MetricTraining training = {.rows = fitted->rows};
    Error error;
    Fitted other = {metric_fit(like, NULL, &training, &arena, &error), fitted->rows, NULL};
    for (size_t a = 0; a < ROWS; a++) {
        for (size_t b = 0; b < ROWS; b++) {
            for (size_t c = 0; c < b; c++) {
                double own = between(fitted, a, b) - between(fitted, a, c);
                double theirs = between(&other, a, b) - between(&other, a, c);
                require(fabs(own) < TOLERANCE ? fabs(theirs) < TOLERANCE : own * theirs > 0,
                        "%s does not rank like %s", type->name, like->name);
            }
        }
    }
    arena_free(&arena);
}

TEST(two_metrics_rank_alike_where_that_is_promised)
{
    check_every_metric(check_ranking);
}

// A row becomes the next one, column by column.
static void check_memos(const Fitted *fitted)
{
    const Metric *metric = fitted->metric;
    for (size_t a = 0; a + 2 < ROWS && metric->type->change_column; a++) {
        const double *next = matrix_row(fitted->rows, a + 1), *y = matrix_row(fitted->rows, a + 2);
        double x[COLUMNS];
        memcpy(x, matrix_row(fitted->rows, a), sizeof x);
        PairMemo memo = {.distance = NAN};
        for (size_t column = 0; column < COLUMNS; column++) {
            if (isnan(memo.distance)) {
                memo.distance = metric_distance(metric, x, y);
                if (metric->type->start_memo)
                    metric->type->start_memo(metric, x, y, &memo);
            }
            metric->type->change_column(metric, (ColumnChange){column, x[column], next[column]},
                                        y[column], &memo);
            x[column] = next[column];
            require(!(fabs(memo.distance - metric_distance(metric, x, y)) > 1e-12),
                    "%s: `change_column` differs", fitted->name);
        }
    }
}

TEST(a_changed_column_gives_the_distance_of_the_changed_row)
{
    check_every_metric(check_memos);
}

static void check_triangles(const Fitted *fitted)
{
    if (!metric_obeys_triangle(fitted->metric))
        return;
    double distances[ROWS][ROWS];
    for (size_t a = 0; a < ROWS; a++)
        for (size_t b = 0; b < ROWS; b++)
            distances[a][b] = between(fitted, a, b);
    for (size_t a = 0; a < ROWS; a++)
        for (size_t b = 0; b < ROWS; b++)
            for (size_t via = 0; via < ROWS; via++)
                require(distances[a][b] <= distances[a][via] + distances[via][b] + TOLERANCE,
                        "%s breaks the triangle inequality", fitted->name);
}

TEST(the_triangle_inequality_holds_where_it_is_promised)
{
    check_every_metric(check_triangles);
}

// The distance from x to the row that has y's value in one column alone.
static double in_one_column(const Metric *metric, const double *x, const double *y, size_t column)
{
    double mixed[COLUMNS];
    memcpy(mixed, x, sizeof mixed);
    mixed[column] = y[column];
    return metric_distance(metric, x, mixed);
}

static void check_gaps(const Fitted *fitted)
{
    const Metric *metric = fitted->metric;
    if (!metric->chosen->scales_with_gaps || fitted->rows->categories > 0)
        return;
    const double origin[COLUMNS] = {0};
    for (size_t row = 1; row < ROWS; row++) {
        const double *x = matrix_row(fitted->rows, row - 1), *y = matrix_row(fitted->rows, row);
        double doubled[COLUMNS], distance = metric_distance(metric, x, y);
        for (size_t i = 0; i < COLUMNS; i++)
            doubled[i] = 2 * fabs(x[i] - y[i]);
        require(fabs(metric_distance(metric, origin, doubled) - 2 * distance) <=
                    TOLERANCE * distance,
                "%s does not double with its gaps", fitted->name);
        for (size_t i = 0; i < COLUMNS; i++) {
            double alone = in_one_column(metric, x, y, i);
            require(alone <= distance + TOLERANCE, "%s falls as a gap grows", fitted->name);
            require(alone <= fabs(x[i] - y[i]) + TOLERANCE, "%s exceeds a lone gap", fitted->name);
        }
    }
}

TEST(a_distance_scales_with_its_gaps_where_that_is_promised)
{
    check_every_metric(check_gaps);
}

// Each of these writes what the columns add to a distance, in any common unit.
typedef void Terms(const Metric *metric, const double *x, const double *y, double *terms);

// Most distances are (sum of terms)^(1/q). Each term is then the q-th power of the distance in its
// column alone, and q is the power at which those add up. So `distance` is all that this needs.
static void terms_of_a_sum(const Metric *metric, const double *x, const double *y, double *terms)
{
    double low = 0, high = 64, distance = metric_distance(metric, x, y);
    for (int round = 0; round < BISECTIONS; round++) {
        double q = (low + high) / 2, sum = 0;
        for (size_t i = 0; i < COLUMNS; i++) {
            terms[i] = pow(in_one_column(metric, x, y, i) / distance, q);
            sum += terms[i];
        }
        if (sum > 1)
            low = q;
        else
            high = q;
    }
}

static void largest_terms(const Metric *metric, const double *x, const double *y, double *terms)
{
    for (size_t i = 0; i < COLUMNS; i++)
        terms[i] = in_one_column(metric, x, y, i) == metric_distance(metric, x, y);
}

static void angle_terms(const double *x, const double *y, bool centered, double *terms)
{
    double units[2][COLUMNS];
    for (size_t end = 0; end < 2; end++) {
        const double *row = end ? y : x;
        double mean = 0, length = 0;
        for (size_t i = 0; i < COLUMNS && centered; i++)
            mean += row[i] / COLUMNS;
        for (size_t i = 0; i < COLUMNS; i++)
            length = hypot(length, row[i] - mean);
        for (size_t i = 0; i < COLUMNS; i++)
            units[end][i] = (row[i] - mean) / length;
    }
    for (size_t i = 0; i < COLUMNS; i++)
        terms[i] = pow(units[0][i] - units[1][i], 2);
}

#define UNUSED __attribute__((unused))

static void cosine_terms(const Metric *metric UNUSED, const double *x, const double *y,
                         double *terms)
{
    angle_terms(x, y, false, terms);
}

static void correlation_terms(const Metric *metric UNUSED, const double *x, const double *y,
                              double *terms)
{
    angle_terms(x, y, true, terms);
}

static void jaccard_terms(const Metric *metric UNUSED, const double *x, const double *y,
                          double *terms)
{
    for (size_t i = 0; i < COLUMNS; i++)
        terms[i] = x[i] * y[i] == 0 && x[i] + y[i] > 0;
}

static void braycurtis_terms(const Metric *metric UNUSED, const double *x, const double *y,
                             double *terms)
{
    for (size_t i = 0; i < COLUMNS; i++)
        terms[i] = fabs(x[i] - y[i]);
}

// A quadratic form is half the sum of each gap times its slope (Euler), and a central difference
// gives that slope exactly.
static void quadratic_terms(const Metric *metric, const double *x, const double *y, double *terms)
{
    for (size_t i = 0; i < COLUMNS; i++) {
        double moved[COLUMNS];
        memcpy(moved, y, sizeof moved);
        moved[i] = y[i] + 1;
        double slope = pow(metric_distance(metric, x, moved), 2);
        moved[i] = y[i] - 1;
        slope -= pow(metric_distance(metric, x, moved), 2);
        terms[i] = fabs((y[i] - x[i]) * slope);
    }
}

static Terms *independent_terms(const char *name)
{
    static const struct {
        const char *name;
        Terms *terms;
    } NOT_SUMS[] = {
        {"chebyshev", largest_terms},       {"cosine", cosine_terms},
        {"correlation", correlation_terms}, {"jaccard", jaccard_terms},
        {"braycurtis", braycurtis_terms},   {"mahalanobis", quadratic_terms},
    };
    for (size_t i = 0; i < COUNT_OF(NOT_SUMS); i++)
        if (strcmp(NOT_SUMS[i].name, name) == 0)
            return NOT_SUMS[i].terms;
    return terms_of_a_sum;
}

static void check_parts(const Fitted *fitted)
{
    if (!metric_has_parts(fitted->metric))
        return;
    for (size_t row = 1; row < ROWS; row++) {
        const double *x = matrix_row(fitted->rows, row - 1), *y = matrix_row(fitted->rows, row);
        double parts[COLUMNS], terms[COLUMNS] = {0}, total = 0;
        metric_parts(fitted->metric, x, y, parts);
        if (metric_distance(fitted->metric, x, y) > 0)
            independent_terms(fitted->name)(fitted->metric, x, y, terms);
        for (size_t i = 0; i < COLUMNS; i++)
            total += terms[i];
        for (size_t i = 0; i < COLUMNS; i++) {
            double want = total > 0 ? terms[i] / total : 0;
            require(fabs(parts[i] - want) <= TOLERANCE,
                    "%s: a part is %g, not %g (a metric that is not a sum over the columns needs a "
                    "line in NOT_SUMS)",
                    fitted->name, parts[i], want);
        }
    }
}

TEST(parts_equal_an_independent_value)
{
    check_every_metric(check_parts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_descriptor_is_complete),
        cmocka_unit_test(long_rows_are_measured_in_any_order),
        cmocka_unit_test(every_way_to_measure_gives_one_distance),
        cmocka_unit_test(symmetry_holds_where_it_is_promised),
        cmocka_unit_test(two_metrics_rank_alike_where_that_is_promised),
        cmocka_unit_test(a_changed_column_gives_the_distance_of_the_changed_row),
        cmocka_unit_test(the_triangle_inequality_holds_where_it_is_promised),
        cmocka_unit_test(a_distance_scales_with_its_gaps_where_that_is_promised),
        cmocka_unit_test(parts_equal_an_independent_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
