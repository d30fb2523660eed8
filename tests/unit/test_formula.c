// The formula language: its values, its mistakes, and its own log and exp.
#include "unit.h"

#include "core/metric/formula/program.h"
#include "core/metric/formula/record.h"
#include "knnlab/base/random.h"
#include "knnlab/core/metric/formula.h"

#include <float.h>

static const double X[] = {1, 2, 0, 5}, Y[] = {4, 6, 0, 3};

static const Metric *compile(const char *formula, size_t columns, Arena *arena)
{
    MetricType *type = ARENA_NEW(arena, MetricType, 1);
    FormulaFault fault;
    Error error;
    require(formula_describe(type, "test", formula, &fault, arena, &error), "%s: %s", formula,
            error.message);
    Matrix rows = {.values = X, .rows = 1, .columns = columns};
    return metric_fit(type, NULL, &(MetricTraining){.rows = &rows}, arena, &error);
}

static double value_of(const char *formula)
{
    Arena arena = {0};
    double value = metric_distance(compile(formula, COUNT_OF(X), &arena), X, Y);
    arena_free(&arena);
    return value;
}

TEST(a_formula_gives_what_arithmetic_gives)
{
    const struct {
        const char *formula;
        double value;
    } cases[] = {
        {"sum(abs(x - y))", 9},
        {"SUM(Abs(X-Y))/sum(max(x,y))", 0.6},
        {"mean(x + y) * n", 21},
        {"max(y - x) - min(y - x)", 6},
        {"sum(min(x, y))", 6},
        {"sum(abs(x - y)^p)", 27 + 64 + 8},
        {"sum((x - y)^3) + 100", 100 - 27 - 64 + 8},
        {"sum(x * y) + -2^2 + 2^3^2 + 2^-1", 31 - 4 + 512 + 0.5},
        {"sum(y) - sum(x) - 1 - 8 / 4 / 2", 3},
        {"sum(x < y) + 10 * sum(x <= y) + 100 * sum(x > y) + 1e3 * sum(x >= y)", 2132},
        {"sum(x == y) + 10 * sum(x != y)", 31},
        {"sum(if(x > y, sqrt(x - y)^2, y))", 12},
        {"sum(x / y)", 0.25 + 2.0 / 6 + 5.0 / 3},
        {"sum(x * log(y))", log(4) + 2 * log(6) + 5 * log(3)},
        {"sum(exp(x - y))", exp(-3) + exp(-4) + 1 + exp(2)},
        {"sum(x^y)", 1 + 64 + 1 + 125},
        {"sum(x^1.5 * y)", 4 + 6 * pow(2, 1.5) + 3 * pow(5, 1.5)},
        {"sum(share(x) * y)", 31.0 / 8},
        {"sum(rank(x) * y)", 2 * 4 + 3 * 6 + 4 * 3},
        {"sum(rank(x == y) * y)", 2 * 13},
        {"sum((x - mean(x - y)) * y)", 31 + 1.25 * 13},
        {"sum(abs(x - y) * abs(x - y) + abs(x - y)) + sum(abs(x - y))", 29 + 18},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        require(fabs(value_of(cases[i].formula) - cases[i].value) <= 1e-13 * cases[i].value,
                "%s is %.17g", cases[i].formula, value_of(cases[i].formula));
}

TEST(nothing_hides_an_undefined_value)
{
    const char *formulas[] = {
        "sum(sqrt(x - y))",          "max(sqrt(x - y))",          "min(log(x - y))",
        "sum(min(sqrt(x - y), 1))",  "sum(max(1, sqrt(x - y)))",  "sum(sqrt(x - y) > 0)",
        "sum(if(log(x - y), 1, 2))", "sum(exp(sqrt(x - y)))",     "sum(rank(sqrt(x - y)))",
        "sum((x - y)^1.5)",          "sum(log(1 + sqrt(x - y)))",
    };
    for (size_t i = 0; i < COUNT_OF(formulas); i++)
        require(isnan(value_of(formulas[i])), "%s is %g", formulas[i], value_of(formulas[i]));
}

TEST(rounding_leaves_a_row_at_distance_0_from_itself)
{
    enum { COLUMNS = 30 };
    Arena arena = {0};
    const Metric *metric =
        compile("sqrt(1 - sum(x * y) / sqrt(sum(x^2)) / sqrt(sum(y^2)))", COLUMNS, &arena);
    Random random = random_start(1, 0);
    for (int trial = 0; trial < 200; trial++) {
        double row[COLUMNS];
        for (size_t i = 0; i < COLUMNS; i++)
            row[i] = 1e6 * random_uniform(&random);
        assert_near(metric_distance(metric, row, row), 0, 0);
    }
    arena_free(&arena);
}

static double fold(Operation operation, double a)
{
    return formula_fold(operation, (double[MOST_OPERANDS]){a});
}

TEST(log_and_exp_equal_the_c_librarys_to_the_last_few_bits)
{
    Random random = random_start(2, 0);
    for (int trial = 0; trial < 100000; trial++) {
        double power = (random_uniform(&random) - 0.512) * (trial % 2 ? 1450 : 2), x = exp(power);
        assert_near(fold(OPERATION_EXP, power), x, 4 * DBL_EPSILON * x + DBL_TRUE_MIN);
        assert_near(fold(OPERATION_LOG, x), log(x), 4 * DBL_EPSILON * fabs(log(x)));
    }
    assert_true(fold(OPERATION_LOG, 1) == 0 && fold(OPERATION_EXP, 0) == 1);
    assert_true(fold(OPERATION_LOG, 0) == -INFINITY && fold(OPERATION_LOG, -0.0) == -INFINITY);
    assert_true(fold(OPERATION_EXP, -INFINITY) == 0 && fold(OPERATION_EXP, 710) == INFINITY);
    assert_true(fold(OPERATION_LOG, INFINITY) == INFINITY && isnan(fold(OPERATION_LOG, -1)));
}

TEST(a_sum_of_logarithms_neither_overflows_nor_loses_a_special_value)
{
    assert_near(value_of("sum(log(1 + abs(x - y)))"), log(4) + log(5) + log(3), 1e-14);
    assert_near(value_of("sum(log(1e200 * (1 + x + y)))"), 800 * log(10) + log(6 * 9 * 9), 1e-12);
    assert_near(value_of("-sum(log(1e-305 * (1 + x + y)))"), 1220 * log(10) - log(6 * 9 * 9),
                1e-12);
    assert_true(value_of("-sum(log(x + y))") == INFINITY);
    assert_true(isnan(value_of("sum(log(x - y))")));
}

// Few values are ranked by counting, and many by sorting.
TEST(equal_values_share_their_mean_rank_in_a_row_of_any_length)
{
    enum { LONGEST = 300 };
    double falling[LONGEST], first[LONGEST] = {1};
    for (size_t columns = 2; columns <= LONGEST; columns += 2) {
        Arena arena = {0};
        for (size_t i = 0; i < columns; i++)
            falling[i] = -floor((double)i / 2);
        const Metric *metric = compile("sum(rank(x + y - y) * y)", columns, &arena);
        assert_near(metric_distance(metric, falling, first), (double)columns - 0.5, 0);
        arena_free(&arena);
    }
}

static bool is_screened(const char *formula)
{
    Arena arena = {0};
    bool screened = compile(formula, COUNT_OF(X), &arena)->type->fast.formula != FAST_NONE;
    arena_free(&arena);
    return screened;
}

TEST(only_a_known_formula_gets_a_built_in_metrics_route)
{
    assert_true(is_screened("sum(abs(y - x) / (abs(y) + abs(x)))"));
    assert_true(is_screened("mean(abs(x - y) / (abs(x) + abs(y)))"));
    assert_true(is_screened("sum(abs(x - y) / (y + x))"));
    assert_true(is_screened("1-sum(y*x)/sqrt(sum(x^2)*sum(y^2))"));
    assert_true(is_screened("sum(max(y, x) - min(x, y))"));
    assert_true(is_screened("sum(if(x > y, x - y, y - x))"));
    assert_true(is_screened("sum(sqrt((x - y)^2))"));
    assert_true(is_screened("max(max(x - y), max(y - x))"));
    assert_false(is_screened("sum(if(x < y, x - y, y - x))"));
    assert_false(is_screened("sum(abs(x - y) / (abs(x) + abs(x)))"));
    assert_false(is_screened("2 - sum(x * y) / sqrt(sum(x^2) * sum(y^2))"));
    assert_false(is_screened("sum((x - y)^(p - 1))"));
    assert_false(is_screened("sum((x - y)^(n + 1))"));
}

static bool has_factors(const char *formula)
{
    Arena arena = {0};
    size_t count = formula_screened_program(compile(formula, 4, &arena), &arena)->factor_count;
    arena_free(&arena);
    return count > 0;
}

TEST(only_a_sum_of_products_has_factors)
{
    assert_true(has_factors("sqrt(mean((x - y)^2))"));
    assert_true(has_factors("1 - sum(x * y / sqrt(sum(x^2) * sum(y^2)))"));
    assert_true(has_factors("max(0, sum(x * (log(x) - log(y))))"));
    assert_false(has_factors("sum(x * y)^2"));
    assert_false(has_factors("sum(x * y) * sum(x + y)"));
    assert_false(has_factors("sum(x * sum(x * y))"));
    assert_false(has_factors("sum(x * y / (x + y))"));
    assert_false(has_factors("1 / sum(x * y)"));
    assert_false(has_factors("1 + sqrt(sum(x * y))"));
    assert_false(has_factors("max(x * y)"));
    assert_false(has_factors("1e300 * sum(x * y)"));
}

static void assert_refused(const char *formula, size_t start, size_t length, const char *reason)
{
    Arena arena = {0};
    MetricType type;
    FormulaFault fault;
    Error error;
    require(!formula_describe(&type, "test", formula, &fault, &arena, &error), "%s", formula);
    assert_contains(error.message, reason);
    require(fault.start == start && fault.length == length, "%s: blames %zu bytes at %zu", formula,
            fault.length, fault.start);
    arena_free(&arena);
}

TEST(a_mistake_has_a_place_and_a_reason)
{
    assert_refused("", 0, 0, "ends too soon");
    assert_refused("sum(x - ", 8, 0, "ends too soon");
    assert_refused("sum(abs(x - y)", 3, 1, "never closed");
    assert_refused("sum(x - y))", 10, 1, "does not belong");
    assert_refused("sum(2x - y)", 5, 1, "does not belong");
    assert_refused("sum(x \xE2\x88\x92 y)", 6, 3, "does not belong");
    assert_refused("sum(x - zed)", 8, 3, "no name 'zed'");
    assert_refused("sum x", 0, 3, "needs brackets");
    assert_refused("sum(if(x, y))", 4, 2, "if(test, a, b)");
    assert_refused("sum(max(x, y, 1, 2, 3))", 4, 3, "max(a) or max(a, b)");
    assert_refused("sum(sum(x - y))", 0, 3, "one number");
    assert_refused("sum(1.2.3 * x)", 4, 5, "not a number");
    assert_refused("abs(x - y)", 0, 10, "put sum");
    assert_refused("sum(x)", 0, 6, "both x");
}

TEST(the_limits_are_as_stated)
{
    char text[FORMULA_MOST_LENGTH + 2] = "sum(x*y)";
    memset(text + strlen(text), ' ', FORMULA_MOST_LENGTH - strlen(text));
    assert_near(value_of(text), 31, 0);
    text[FORMULA_MOST_LENGTH] = ' ';
    assert_refused(text, 0, FORMULA_MOST_LENGTH + 1, "at most 500");

    Arena arena = {0};
    const char *nested = "sum(x*y)";
    for (int depth = 1; depth < FORMULA_MOST_DEPTH; depth++)
        nested = arena_format(&arena, "(%s)", nested);
    assert_near(value_of(nested), 31, 0);
    assert_refused(arena_format(&arena, "(%s)", nested), FORMULA_MOST_DEPTH + 4, 1, "32 deep");
    arena_free(&arena);
}

TEST(what_depends_on_one_row_is_not_worked_out_for_each_pair)
{
    Arena arena = {0};
    const Metric *metric = compile("sum((log(share(x)) - log(share(y)))^2)", 4, &arena);
    assert_int_equal(metric->program->stages[ON_BOTH].count, 1);
    arena_free(&arena);
}

// Adding 0 changes no value here, but keeps a step from taking its shortcut.
TEST(shortcuts_change_no_value)
{
    static const char *const PAIRS[][2] = {
        {"sum(max(x - y, y - x))", "sum(max(x - y + 0, y - x + 0))"},
        {"sum(max(x, y) - min(y, x))", "sum(max(x, y) + 0 - min(y, x))"},
        {"sum(if(x < y, y - x, x - y))", "sum(if(x < y, y - x + 0, x - y))"},
        {"sum(if(x - y < 0, -(x - y), x - y))", "sum(if((x - y < 0) + 0, -(x - y), x - y))"},
        {"max(max(x - y), max(y - x))", "max(max(x - y) + 0, max(y - x))"},
        {"sum(sqrt((x - y)^2) + sqrt((-x)^2))", "sum(sqrt((x - y)^2 + 0) + sqrt((-x)^2 + 0))"},
        {"sum(abs(x + (3 - y)))", "sum(abs(x + (3 - y) + 0))"},
        {"sum(abs((x - y) / y^2) + abs(x / (5 - y)))",
         "sum(abs((x - y) / y^2 + 0) + abs(x / (5 - y) + 0))"},
        {"sum(if(x == y, 0, 1) + 2 * if(x < y, 1, 0))",
         "sum(if((x == y) + 0, 0, 1) + 2 * if((x < y) + 0, 1, 0))"},
        {"sum(abs(x - y) > 0)", "sum(abs(x - y) + 0 > 0)"},
        {"sum(max(x - y, 0))", "sum(max(x - y + 0, 0))"},
        {"sum(max(1, y - x))", "sum(max(1, y - x + 0))"},
        {"max(min(y - x, x)^2)", "max(min(y - x + 0, x)^2)"},
        {"sum((x - y) * (x^2 - y^3))", "sum((x - y + 0) * (x^2 - y^3 + 0))"},
        {"sum(x * (y - x))^2", "sum(x * (y - x + 0))^2"},
        {"sum(abs(x - y) / max(y, x))", "sum((abs(x - y) + 0) / (max(y, x) + 0))"},
        {"sum((y - x) / (x + y))", "sum((y - x + 0) / (x + y + 0))"},
        {"sum(x * y / (1 + x) + min(x, y) * (x - y)^2)",
         "sum((x * y + 0) / (1 + x) + (min(x, y) + 0) * ((x - y)^2 + 0))"},
        {"sum((x - y) * (x - y) + abs(x - y)^2)", "sum(2 * (x - y + 0)^2)"},
        {"sum(if(x * y == 0, 7, x)^1)", "sum(if((x * y == 0) + 0, 7, x))"},
        {"1 + sum((0 * x) * log(0 * y))", "1 + sum(0 * x * y)"},
    };
    for (size_t i = 0; i < sizeof PAIRS / sizeof *PAIRS; i++)
        assert_near(value_of(PAIRS[i][0]), value_of(PAIRS[i][1]), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_formula_gives_what_arithmetic_gives),
        cmocka_unit_test(shortcuts_change_no_value),
        cmocka_unit_test(nothing_hides_an_undefined_value),
        cmocka_unit_test(rounding_leaves_a_row_at_distance_0_from_itself),
        cmocka_unit_test(log_and_exp_equal_the_c_librarys_to_the_last_few_bits),
        cmocka_unit_test(a_sum_of_logarithms_neither_overflows_nor_loses_a_special_value),
        cmocka_unit_test(equal_values_share_their_mean_rank_in_a_row_of_any_length),
        cmocka_unit_test(only_a_known_formula_gets_a_built_in_metrics_route),
        cmocka_unit_test(only_a_sum_of_products_has_factors),
        cmocka_unit_test(a_mistake_has_a_place_and_a_reason),
        cmocka_unit_test(the_limits_are_as_stated),
        cmocka_unit_test(what_depends_on_one_row_is_not_worked_out_for_each_pair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
