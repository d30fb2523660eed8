// Numbers to the last bit, files of many blocks, limits and cancellation.
#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"
#include "support_load.h"
#include "unit.h"

#include <stdio.h>

static void expect_as_strtod(const char *text)
{
    double number = 0, wanted = strtod(text, NULL);
    bool read = number_parse(text, &number);
    require(isfinite(wanted) ? read && number == wanted : !read, "%s is %a, not %a", text, number,
            wanted);
}

TEST(numbers_are_correctly_rounded)
{
    // Halfway cases, and the edges of each way of scaling.
    static const char *const hard[] = {"9007199254740993",
                                       "9007199254740993.001",
                                       "4503599627370497.5",
                                       "4503599627370496.5",
                                       "9999999999999999999",
                                       "18446744073709551616",
                                       "1e22",
                                       "1e23",
                                       "0.000000000000000000000000001",
                                       "2.2250738585072011e-308",
                                       "4.9e-324",
                                       "1.7976931348623159e308",
                                       "0e99999999999",
                                       "-.5",
                                       "+5.",
                                       "000000000000000000000012"};
    for (size_t i = 0; i < COUNT_OF(hard); i++)
        expect_as_strtod(hard[i]);
    Random random = random_start(1, 0);
    for (int trial = 0; trial < 100000; trial++) {
        char text[80];
        double number = random_normal(&random) * pow(10, (double)random_below(&random, 44) - 22);
        snprintf(text, sizeof text, trial % 2 ? "%.*e" : "%.*f", (int)random_below(&random, 24),
                 number);
        expect_as_strtod(text);
    }
    static const char *const wrong[] = {"",      "-",    ".",   "1e", "1e+", "e5",
                                        "1.2.3", "0x10", "nan", " 1", "--1"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        require(!number_parse(wrong[i], &(double){0}), "'%s' is no number", wrong[i]);
}

enum { ROWS = 40000 };

// Over a megabyte, with line breaks inside quotes, and whatever `last` adds.
static Path write_long_file(const char *last)
{
    Path path = files_path("long.csv");
    FILE *file = fopen(path.text, "w");
    require(file, "cannot write %s", path.text);
    fputs("u,code,y\n", file);
    for (int row = 0; row < ROWS; row++)
        fprintf(file, "%d.25,%d,\"the é\nclass, number %d\"\n", row, row % 7, row / 1000);
    fputs(last, file);
    fclose(file);
    return path;
}

TEST(blocks_join_up_at_any_thread_count)
{
    Path path = write_long_file("");
    size_t workers = parallel_workers();
    for (size_t threads = 1; threads <= 3; threads += 2) {
        parallel_set_workers(threads);
        Arena arena = {0};
        Error error;
        const Table *table =
            load_file(path.text, &(LoadOptions){0}, &(LoadReport){.arena = &arena}, &error);
        require(table && table->rows == ROWS, "%s", error.message);
        assert_string_equal(table->columns[2].levels[39], "the é\nclass, number 39");
        for (size_t row = 0; row < ROWS; row++) {
            const double *cells = table_row(table, row);
            require(cells[0] == (double)row + 0.25 && (size_t)cells[1] == row % 7 &&
                        (size_t)cells[2] == row / 1000,
                    "row %zu", row);
        }
        table_release(table);
        arena_free(&arena);
    }
    parallel_set_workers(workers);
}

TEST(faults_far_down_are_placed)
{
    load_expect_file(write_long_file("1,x,A\n").text,
                     (LoadCase){.error = "line 80002, column code: 'x'"});
    load_expect_file(write_long_file("1,A\n").text, (LoadCase){.error = "line 80002: 2 fields"});
    load_expect_file(write_long_file("1,1,\xE9\n").text,
                     (LoadCase){.error = "line 80002 is not UTF-8"});
    load_expect_file(write_long_file("\"1,000.5\",1,A\n").text,
                     (LoadCase){.table = "u code *y | 0.25 0"});
}

static void cancel_at_once(void *progress, const char *activity, double fraction)
{
    (void)activity, (void)fraction;
    ((Progress *)progress)->cancelled = true;
}

TEST(a_load_can_be_cancelled)
{
    Arena arena = {0};
    Progress progress = {.show = cancel_at_once, .context = &progress};
    Error error;
    Path path = files_write_text("short.csv", "u,y\n1,A\n");
    assert_null(load_file(path.text, &(LoadOptions){0},
                          &(LoadReport){.progress = &progress, .arena = &arena}, &error));
    assert_true(error.cancelled);
    arena_free(&arena);
}

static void expect_refusal(const char *head, const char *piece, size_t times, const char *error)
{
    Arena arena = {0};
    char *text = ARENA_NEW(&arena, char, strlen(head) + strlen(piece) * times + 1);
    char *end = stpcpy(text, head);
    for (size_t i = 0; i < times; i++)
        end = stpcpy(end, piece);
    load_expect_file(files_write_text("large", text).text, (LoadCase){.error = error});
    arena_free(&arena);
}

TEST(limits)
{
    expect_refusal("1", ",1", 100000, "more columns than the limit of 100000");
    expect_refusal("", "1 99999:1\n", 5001, "more cells than the limit of 500000000");
    expect_refusal("u,y\n", "long long long long ", 800001,
                   "line 2: longer than the limit of 16 MB");
    expect_refusal("u,y\n1,e", "\u0301", 31, "accents");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_correctly_rounded),
        cmocka_unit_test(blocks_join_up_at_any_thread_count),
        cmocka_unit_test(faults_far_down_are_placed),
        cmocka_unit_test(a_load_can_be_cancelled),
        cmocka_unit_test(limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
