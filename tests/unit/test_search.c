// What search.h promises. tests/search/equality.c holds the routes to one another.
#include "unit.h"

#include "core/search/equal_rows.h"
#include "core/search/simd/kernels.h"
#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"
#include "knnlab/core/search/search.h"

enum { KEPT = 8 };

typedef struct {
    Neighbor first[KEPT]; // of query 0
    size_t count;
    atomic_size_t calls, total;
    Progress progress;
    size_t cancel_after; // calls
    const char *path;
    Error error;
} Seen;

static void look(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                 size_t count)
{
    (void)worker;
    Seen *seen = context;
    for (size_t i = 0; query == 0 && i < count && i < KEPT; i++)
        seen->first[i] = neighbors[i];
    if (query == 0)
        seen->count = count;
    seen->total += count;
    if (++seen->calls == seen->cancel_after)
        seen->progress.cancelled = true;
}

static bool run(Search search, const char *metric, Seen *seen)
{
    Arena arena = {0};
    search.metric = metric_fit(metric_find(metric), NULL, &(MetricTraining){.rows = search.train},
                               &arena, &seen->error);
    search.sink = look;
    search.context = seen;
    search.progress = &seen->progress;
    progress_plan(search.progress, "searching", search.queries->rows);
    bool done = search_run(&search, &seen->path, &seen->error);
    arena_free(&arena);
    return done;
}

// The rows found on a line, as digits.
static void expect_on_line(Search search, double query, const char *rows)
{
    static const double LINE[] = {0.3, 0.9, 0.1, 0.2, 0.2};
    search.train = &(Matrix){LINE, COUNT_OF(LINE), 1, 1, NULL, 0};
    search.queries = &(Matrix){&query, 1, 1, 1, NULL, 0};
    Seen seen = {0};
    assert_true(run(search, "euclidean", &seen));
    char found[KEPT + 1] = "";
    for (size_t i = 0; i < seen.count && i < KEPT; i++)
        found[i] = (char)('0' + seen.first[i].row);
    assert_string_equal(found, rows);
    assert_int_equal(seen.calls, 1);
}

TEST(every_row_that_ties_on_paper_is_a_neighbor)
{
    expect_on_line((Search){.k = 1}, 0.2, "34");
    expect_on_line((Search){.k = 3}, 0.2, "3402"); // as doubles, 0.3 - 0.2 < 0.2 - 0.1
    expect_on_line((Search){.k = 5}, 0.2, "34021");
}

TEST(a_radius_includes_its_rim_and_may_be_empty)
{
    expect_on_line((Search){.radius = 0.7}, 0.2, "34021");
    expect_on_line((Search){.radius = 0}, 0.2, "34");
    expect_on_line((Search){.radius = 0.1}, 0.6, "");
}

TEST(leaving_a_row_out_keeps_its_duplicate)
{
    expect_on_line((Search){.k = 1, .left_out = (uint32_t[]){3}}, 0.2, "4");
}

typedef struct {
    const char *metric;
    size_t rows, columns, categories, queries;
    const char *path;
} Shape;

static const Shape SHAPES[] = {
    {"euclidean", 20000, 2, 0, 3000, "k-d tree"}, {"euclidean", 500, 12, 0, 150, "16-bit scan"},
    {"manhattan", 500, 30, 0, 300, "8-bit scan"}, {"hamming", 500, 30, 30, 300, "category scan"},
    {"euclidean", 3000, 2, 2, 300, "plain"}, // only 16 rows are distinct
    {"canberra", 500, 30, 0, 300, "float scan"},  {"euclidean", 20, 30, 0, 300, "plain"},
    {"euclidean", 5000, 30, 0, 1, "plain"},
};

static bool run_shape(const Shape *shape, Seen *seen)
{
    Arena arena = {0};
    Random random = random_start(1, 0);
    size_t columns = shape->columns, cells = (shape->rows + shape->queries) * columns;
    double *values = ARENA_NEW(&arena, double, cells);
    for (size_t i = 0; i < cells; i++)
        values[i] = shape->categories ? (double)random_below(&random, 4) : random_uniform(&random);
    Matrix train = {values, shape->rows, columns, columns, NULL, shape->categories},
           queries = train;
    queries.values += shape->rows * columns;
    queries.rows = shape->queries;
    bool done = run((Search){&train, &queries, .k = 3}, shape->metric, seen);
    arena_free(&arena);
    return done;
}

TEST(each_shape_takes_its_route_and_counts_its_queries)
{
    for (const Shape *shape = SHAPES; shape < SHAPES + COUNT_OF(SHAPES); shape++) {
        Seen seen = {0};
        assert_true(run_shape(shape, &seen));
        assert_string_equal(seen.path, shape->path);
        assert_int_equal(seen.calls, shape->queries);
        assert_int_equal(seen.progress.done, shape->queries);
    }
}

TEST(every_route_stops_when_cancelled)
{
    for (const Shape *shape = SHAPES; shape < SHAPES + COUNT_OF(SHAPES); shape++) {
        Seen midway = {.cancel_after = 1}, at_once = {.progress.cancelled = true};
        assert_false(run_shape(shape, &midway));
        assert_true(midway.error.cancelled);
        assert_in_range(midway.calls, 1, parallel_workers());
        assert_false(run_shape(shape, &at_once));
        assert_int_equal(at_once.calls, 0);
    }
}

// With so many threads, each has room for fewer rows than this in any route but the plain one.
TEST(a_crowd_of_ties_arrives_whole)
{
    enum { ROWS = 40000, QUERIES = 100, THREADS = 32 };
    const double values[] = {1, 2};
    Matrix train = {values, ROWS, 2, 0, NULL, 0}, queries = {values, QUERIES, 2, 0, NULL, 0};
    Seen seen = {0};
    size_t workers = parallel_workers();
    parallel_set_workers(THREADS);
    assert_true(run((Search){&train, &queries, .k = 1}, "manhattan", &seen));
    parallel_set_workers(workers);
    assert_int_equal(seen.progress.done, QUERIES);
    assert_int_equal(seen.total, ROWS * QUERIES);
    assert_int_equal(seen.first[KEPT - 1].row, KEPT - 1);
}

TEST(the_environment_chooses_among_the_instruction_sets_at_hand)
{
    const Kernels *sets[MAX_KERNEL_SETS];
    size_t count = kernels_available(sets);
    for (size_t i = 0; i < count; i++) {
        setenv("KNNLAB_SIMD", sets[i]->name, 1);
        assert_ptr_equal(kernels_choose(), sets[i]);
    }
    setenv("KNNLAB_SIMD", "mmx", 1);
    assert_ptr_equal(kernels_choose(), sets[0]);
    unsetenv("KNNLAB_SIMD");
}

TEST(each_row_finds_its_first_copy_on_any_number_of_threads)
{
    enum { COUNT = 30000, PERIOD = 7 * 11 * 13 };
    static double values[COUNT][3], tags[COUNT];
    for (size_t row = 0; row < COUNT; row++) {
        values[row][0] = (double)(row % 7);
        values[row][1] = (double)(row % 11);
        values[row][2] = (double)(row % 13);
        tags[row] = (double)(row % 2);
    }
    Matrix matrix = {.values = (double *)values, .rows = COUNT, .columns = 3, .stride = 3};
    for (size_t workers = 1; workers <= 4; workers++) {
        Arena arena = {0};
        Error error;
        parallel_set_workers(workers);
        const uint32_t *plain = first_equal_rows(&matrix, NULL, NULL, &arena, &error);
        const uint32_t *tagged = first_equal_rows(&matrix, tags, NULL, &arena, &error);
        require(plain && tagged, "%s", error.message);
        for (uint32_t row = 0; row < COUNT; row++) {
            assert_int_equal(plain[row], row % PERIOD);
            assert_int_equal(tagged[row], row % (2 * PERIOD));
        }
        arena_free(&arena);
    }
    parallel_set_workers(0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_that_ties_on_paper_is_a_neighbor),
        cmocka_unit_test(a_radius_includes_its_rim_and_may_be_empty),
        cmocka_unit_test(leaving_a_row_out_keeps_its_duplicate),
        cmocka_unit_test(each_shape_takes_its_route_and_counts_its_queries),
        cmocka_unit_test(every_route_stops_when_cancelled),
        cmocka_unit_test(a_crowd_of_ties_arrives_whole),
        cmocka_unit_test(each_row_finds_its_first_copy_on_any_number_of_threads),
        cmocka_unit_test(the_environment_chooses_among_the_instruction_sets_at_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
