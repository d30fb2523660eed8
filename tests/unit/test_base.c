#include "knnlab/base/number.h"
#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"
#include "knnlab/base/sort.h"
#include "knnlab/base/text.h"
#include "unit.h"

#include <stdio.h>

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

TEST(random_bits_are_those_of_splitmix64)
{
    Random random = {0};
    assert_true(random_bits(&random) == 0xE220A8397B1DCDAFU);
    assert_true(random_bits(&random) == 0x6E789E6AA1B965F4U);
}

TEST(an_impossible_size_is_an_error)
{
    Arena arena = {0};
    Error error;
    assert_null(arena_try(&arena, SIZE_MAX / 4, 8, &error));
    assert_contains(error.message, "out of memory");
}

TEST(a_long_message_is_cut_between_characters)
{
    Error error;
    error_set(&error, "%507s%s", "", "好瓜好瓜");
    assert_string_equal(error.message + 507, "...");
}

TEST(case_and_composition_do_not_matter)
{
    assert_true(text_same("CAF\u00c9", "cafe\u0301"));
    assert_false(text_same("cafe", "caf\u00e9"));
    assert_false(text_same("cafes", "cafe"));
    assert_true(text_starts_with("cafes", "Cafe"));
}

TEST(a_slip_finds_its_word)
{
    const char *words[] = {"euclidean", "manhattan", "sweep"};
    Strings candidates = {words, COUNT_OF(words)};
    assert_string_equal(text_closest("manhatan", candidates), "manhattan");
    assert_string_equal(text_closest("wseep", candidates), "sweep");
    assert_string_equal(text_closest("eucl", candidates), "euclidean");
    assert_null(text_closest("banana", candidates));
}

TEST(numbers_are_written_short)
{
    assert_string_equal(number_exact(0.1).text, "0.1");
    assert_string_equal(number_exact(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(number_brief(115.2779).text, "115.28");
    assert_string_equal(number_brief(1000000003).text, "1000000003");
}

enum { JOBS = 200, WORKERS = 3, CALLERS = 2, LOOPS = 100 };

typedef struct {
    atomic_int runs[JOBS];
    atomic_bool busy[WORKERS];
    atomic_int faults;
} LoopRecord;

static void record_job(void *context, size_t index, size_t worker)
{
    LoopRecord *record = context;
    if (worker >= WORKERS || parallel_workers() != 1 ||
        atomic_exchange(&record->busy[worker], true)) {
        record->faults++;
        return;
    }
    record->runs[index]++;
    if (index % 100 == 0)
        usleep(1); // lets the other threads in, even on one core
    record->busy[worker] = false;
}

static void *run_loops(void *record)
{
    parallel_set_workers(WORKERS);
    for (int loop = 0; loop < LOOPS; loop++)
        parallel_for(JOBS, record_job, record);
    return NULL;
}

TEST(each_job_runs_once_when_two_threads_start_loops)
{
    static LoopRecord records[CALLERS];
    pthread_t callers[CALLERS];
    for (size_t i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, run_loops, &records[i]), 0);
    for (size_t i = 0; i < CALLERS; i++) {
        pthread_join(callers[i], NULL);
        assert_int_equal(records[i].faults, 0);
        for (size_t job = 0; job < JOBS; job++)
            assert_int_equal(records[i].runs[job], LOOPS);
    }
}

TEST(a_number_is_written_as_printf_would_with_the_fewest_digits)
{
    Random random = random_start(1, 0);
    for (int trial = 0; trial < 30000; trial++) {
        double power = pow(10, (double)random_below(&random, 20) - 5);
        double kinds[] = {random_normal(&random) * power,
                          round(random_normal(&random) * 999) / power,
                          nextafter(power, trial % 2 ? 0 : INFINITY), power,
                          ldexp((double)random_below(&random, 1 << 20), -(trial % 23))};
        double number = kinds[trial % 5] + 0.0;
        char wanted[32];
        for (int digits = 15; digits <= 17; digits++) {
            snprintf(wanted, sizeof wanted, "%.*g", digits, number);
            if (strtod(wanted, NULL) == number)
                break;
        }
        assert_string_equal(number_exact(number).text, wanted);
    }
}

TEST(a_long_array_is_sorted_unless_the_work_is_cancelled)
{
    enum { COUNT = 70000 };
    static double values[COUNT];
    for (size_t kinds = 1; kinds <= 1000000; kinds *= 100) {
        Random random = random_start(kinds, 0);
        double sum = 0;
        for (size_t i = 0; i < COUNT; i++)
            sum += values[i] = (double)random_below(&random, kinds);
        values[0] += 1e9;
        sort_numbers(values, COUNT, &(Progress){.cancelled = true});
        assert_true(values[0] >= 1e9);
        sort_numbers(values, COUNT, NULL);
        for (size_t i = 0; i < COUNT; i++) {
            assert_true(i == 0 || values[i - 1] <= values[i]);
            sum -= values[i];
        }
        assert_near(sum, -1e9, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_bits_are_those_of_splitmix64),
        cmocka_unit_test(an_impossible_size_is_an_error),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
        cmocka_unit_test(case_and_composition_do_not_matter),
        cmocka_unit_test(a_slip_finds_its_word),
        cmocka_unit_test(numbers_are_written_short),
        cmocka_unit_test(a_number_is_written_as_printf_would_with_the_fewest_digits),
        cmocka_unit_test(a_long_array_is_sorted_unless_the_work_is_cancelled),
        cmocka_unit_test(each_job_runs_once_when_two_threads_start_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
