// Friedman's and Wilcoxon's tests against scipy, and how often they call equal entries different.
#include "knnlab/base/random.h"
#include "knnlab/core/study/rank_tests.h"
#include "unit.h"

typedef struct {
    size_t count;
    double p_value;
    const double *differences;
} WilcoxonCase;

typedef struct {
    size_t sets, entries;
    double statistic, p_value;
    const double *scores;
} FriedmanCase;

#include "../fixtures/rank_tests.inc"

static RankTests run(size_t sets, size_t entries, const double *scores, Arena *arena)
{
    RankTests tests;
    Error error;
    ScoreTable table = {sets, entries, scores, NULL};
    require(rank_tests_run(&table, NULL, &tests, arena, &error), "%s", error.message);
    return tests;
}

TEST(wilcoxon_equals_scipy)
{
    for (size_t i = 0; i < COUNT_OF(wilcoxon_cases); i++) {
        const WilcoxonCase *known = &wilcoxon_cases[i];
        assert_near(rank_test_wilcoxon(known->differences, known->count).p_value, known->p_value,
                    1e-9 * known->p_value);
    }
    assert_near(rank_test_wilcoxon((double[]){0, 0}, 2).p_value, 1, 0);
}

TEST(friedman_equals_scipy)
{
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(friedman_cases); i++) {
        const FriedmanCase *known = &friedman_cases[i];
        RankTests tests = run(known->sets, known->entries, known->scores, &arena);
        assert_near(tests.friedman_statistic, known->statistic, 1e-9);
        assert_near(tests.friedman_p, known->p_value, 1e-9);
    }
    arena_free(&arena);
}

// Three pairs, each with p = 2 / 2^sets: 7 sets give 0.047, and 6 give 0.094.
TEST(the_sets_needed_are_just_enough)
{
    Arena arena = {0};
    double scores[7 * 3];
    for (size_t i = 0; i < COUNT_OF(scores); i++)
        scores[i] = (double)(i % 3);
    RankTests enough = run(7, 3, scores, &arena), too_few = run(6, 3, scores, &arena);
    assert_int_equal(enough.sets_needed, 7);
    assert_true(rank_tests_is_worse(&enough, 1));
    assert_false(rank_tests_is_worse(&too_few, 2));
    arena_free(&arena);
}

// Entry 0 beats the three others on 7 of 8 sets, for p = 2 / 2^7. Those three always tie, so of the
// six pairs only three could get such a p.
TEST(pairs_that_always_tie_cost_no_power)
{
    Arena arena = {0};
    double scores[8 * 4] = {0};
    for (size_t set = 0; set < 7; set++)
        scores[4 * set] = 1;
    assert_near(run(8, 4, scores, &arena).places[1].p_adjusted, 3 * 2.0 / 128, 1e-12);
    arena_free(&arena);
}

// `equal` entries differ by luck alone, and one more is far worse, so Friedman's test is no guard.
// The smaller the `spread` of the scores, the more of them tie.
static double false_alarm_rate(size_t sets, size_t equal, double spread)
{
    enum { TRIALS = 1000 };
    Random random = random_start(1, equal);
    size_t alarms = 0, entries = equal + 1;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        Arena arena = {0};
        double *scores = ARENA_NEW(&arena, double, sets *entries);
        for (size_t i = 0; i < sets * entries; i++)
            scores[i] = i % entries == equal ? -1 : round(spread * random_uniform(&random));
        RankTests tests = run(sets, entries, scores, &arena);
        assert_true(rank_tests_is_worse(&tests, equal));
        alarms += rank_tests_is_worse(&tests, equal - 1);
        for (size_t place = 1; place < entries; place++) // so the bars agree with p
            assert_int_equal(rank_tests_is_worse(&tests, place),
                             tests.places[place].p_adjusted < 0.05);
        arena_free(&arena);
    }
    print_message("%zu equal entries on %zu sets: %zu of %d\n", equal, sets, alarms, TRIALS);
    return (double)alarms / TRIALS;
}

TEST(equal_entries_are_rarely_called_different)
{
    static const double spreads[] = {30, 3, 1};
    for (size_t i = 0; i < COUNT_OF(spreads); i++) {
        assert_true(false_alarm_rate(13, 2, spreads[i]) < 0.065); // 5%, and two standard errors
        assert_true(false_alarm_rate(20, 5, spreads[i]) < 0.065);
        assert_true(false_alarm_rate(13, 11, spreads[i]) < 0.065);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wilcoxon_equals_scipy),
        cmocka_unit_test(friedman_equals_scipy),
        cmocka_unit_test(the_sets_needed_are_just_enough),
        cmocka_unit_test(pairs_that_always_tie_cost_no_power),
        cmocka_unit_test(equal_entries_are_rarely_called_different),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
