#include "knnlab/base/arena.h"
#include "knnlab/base/random.h"
#include "knnlab/base/statistics.h"
#include "knnlab/core/evaluate/significance.h"
#include "unit.h"

typedef struct {
    size_t only_first, only_second;
    double p;
} Mcnemar;

#include "../fixtures/statistics.inc"

TEST(mcnemar_agrees_with_scipy)
{
    for (const Mcnemar *test = mcnemar; test < mcnemar + COUNT_OF(mcnemar); test++)
        assert_near(significance_mcnemar(test->only_first, test->only_second) / test->p, 1, 1e-9);
    assert_near(significance_mcnemar(0, 0), 1, 0);
    assert_near(significance_mcnemar(0, 100000), 0, 0);
    // 2,000 apart in 4 million is one deviation, where the normal distribution leaves 31.73%.
    assert_near(significance_mcnemar(1999000, 2001000), 0.3173, 1e-3);
    assert_near(significance_mcnemar(8000000, 8000002), 1, 1e-3);
}

TEST(a_quantile_by_selection_equals_one_by_sorting)
{
    Random random = random_start(1, 0);
    for (size_t count = 1; count <= 200; count++) {
        double values[200], sorted[200];
        for (size_t i = 0; i < count; i++)
            values[i] = sorted[i] = (double)random_below(&random, count % 2 ? 5 : 1000);
        statistics_sort(sorted, count);
        for (int quarter = 0; quarter <= 4; quarter++) {
            double place = quarter / 4.0 * (double)(count - 1), beyond = place - floor(place);
            assert_near(statistics_quantile(values, count, quarter / 4.0),
                        sorted[(size_t)place] * (1 - beyond) + sorted[(size_t)ceil(place)] * beyond,
                        0);
        }
    }
}

TEST(the_deviation_neither_overflows_nor_vanishes)
{
    const double values[] = {0, 2, 2, 2, NAN, 3, 3, 5, 7}; // mean 3, squares 32
    const double units[] = {1, 1e200, -2e307, 1e-200};
    for (size_t u = 0; u < COUNT_OF(units); u++) {
        Moments moments = {0};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            moments_add(&moments, values[i] * units[u]);
        assert_near(moments_mean(&moments) / units[u], 3, 1e-14);
        assert_near(moments_population_deviation(&moments) / fabs(units[u]), 2, 1e-14);
        assert_near(moments_sample_deviation(&moments) / fabs(units[u]), sqrt(32 / 7.0), 1e-14);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_deviation_neither_overflows_nor_vanishes),
        cmocka_unit_test(mcnemar_agrees_with_scipy),
        cmocka_unit_test(a_quantile_by_selection_equals_one_by_sorting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
