// Edits, the bundled datasets and the generators.
#include "knnlab/data/datasets.h"
#include "knnlab/data/table/generators.h"
#include "support_load.h"
#include "unit.h"

#define ROW(...) ((const char *const[]){__VA_ARGS__})

// Releases the table that was edited, and hands on the new one.
static const Table *expect_edit(const Table *old, const Table *table, const char *wanted)
{
    Arena arena = {0};
    require(table, "no table for %s", wanted);
    assert_string_equal(load_describe(table, &arena), wanted);
    arena_free(&arena);
    table_release(old);
    return table;
}

TEST(typing_a_table_in)
{
    Error error;
    const Table *table =
        expect_edit(NULL, table_new((Strings)WORDS("name", "u", "y"), &error), "<name> u *y .");
    table = expect_edit(table, table_add_row(table, ROW("a", "?", "red"), &error),
                        "<name> u *y | 'a' ? 'red' .");
    table = expect_edit(table, table_add_row(table, ROW("b", "2", NULL), &error),
                        "<name> u *y | 'a' ? 'red' | 'b' 2 ? .");
    assert_null(table_add_row(table, ROW("c", "two", "red"), &error));
    assert_contains(error.message, "u holds numbers, and 'two'");
    table_release(expect_edit(NULL, table_query(table, ROW(NULL, "5", "blue"), &error),
                              "<name> u *y | ? 5 'blue' ."));

    table = expect_edit(table, table_remove_row(table, 1, &error), "<name> u *y | 'a' ? 'red' .");
    assert_false(table->columns[2].has_missing);
    table = expect_edit(table, table_add_row(table, ROW("c", "3", "red"), &error),
                        "<name> u *y | 'a' ? 'red' | 'c' 3 'red' .");
    assert_int_equal(table_find_row(table, 3, false), 1);
    assert_int_equal(table_find_row(table, 2, false), NO_ROW);
    table_release(table);
    assert_null(table_new((Strings)WORDS("u", "U"), &error));
}

static const Table *load_bundled(const char *name, const char *test_path)
{
    Arena arena = {0};
    Error error;
    const Table *table = dataset_load(dataset_find(name), &(LoadOptions){.test_path = test_path},
                                      &(LoadReport){.arena = &arena}, &error);
    require(table, "%s", error.message);
    arena_free(&arena);
    return table;
}

TEST(an_added_row_goes_before_the_test_file)
{
    Error error;
    const Table *old = load_bundled("shapes", files_write_text("test.csv", "7,8,square\n").text);
    const Table *table = table_add_row(old, ROW("1", "2", "circle"), &error);
    require(table, "%s", error.message);
    assert_true(old->rows == 12 && table->rows == 13 && table->test_rows == 1);
    assert_true(table_row(table, table_find_row(table, 13, false))[0] == 1);
    assert_true(table_row(table, table_find_row(table, 1, true))[0] == 7);
    table_release(table);
    table_release(old);
}

TEST(ordering_categories)
{
    Error error;
    const Table *movies = load_bundled("movies", NULL);
    const Table *table =
        table_order(movies, 3, (Strings)WORDS("Action", "drama", "romance"), &error);
    require(table, "%s", error.message);
    assert_int_equal(table->columns[3].kind, COLUMN_NUMBER);
    assert_true(table_row(table, 0)[3] == 2 && table_row(table, 5)[3] == 0);
    assert_string_equal(table_text(table, 5, 3, &(NumberText){{0}}), "action");
    assert_null(table_query(table, ROW(NULL, "1", "1", "horror"), &error));
    assert_null(table_order(movies, 3, (Strings)WORDS("action"), &error));
    assert_contains(error.message, "leaves out 'romance'");
    assert_null(table_order(movies, 3, (Strings)WORDS("action", "ACTION", "romance"), &error));
    assert_contains(error.message, "twice");
    table_release(table);
    table_release(movies);
}

TEST(finding_columns)
{
    Error error;
    const Table *table = load_bundled("movies", NULL);
    size_t column;
    assert_true(table_find_column(table, "KISSES", &column, &error) && column == 2);
    assert_true(table_find_column(table, "4", &column, &error) && column == 3);
    assert_false(table_find_column(table, "5", &column, &error));
    assert_false(table_find_column(table, "fihgts", &column, &error));
    assert_contains(error.message, "did you mean 'fights'");
    bool marked[4] = {0};
    assert_true(table_mark_columns(table, (Strings)WORDS("fights..4:2"), marked, &error));
    assert_memory_equal(marked, ((bool[]){false, true, false, true}), sizeof marked);
    table_release(table);
}

// The sizes are those that the datasets' authors publish.
TEST(bundled_datasets)
{
    static const struct {
        const char *name, *target;
        size_t rows, features, classes;
    } facts[] = {{"iris", "species", 150, 4, 3},      {"movies", "genre", 6, 2, 2},
                 {"shapes", "shape", 12, 2, 2},       {"wine", "cultivar", 178, 13, 3},
                 {"cancer", "diagnosis", 569, 30, 2}, {"penguins", "species", 344, 6, 3},
                 {"sonar", "object", 208, 60, 2},     {"digits", "digit", 1797, 64, 0},
                 {"mushroom", "class", 8124, 22, 2},  {"cars", "mpg", 406, 7, 0},
                 {"glass", "type", 214, 9, 6},        {"ionosphere", "class", 351, 34, 2},
                 {"vehicle", "class", 846, 18, 4},    {"votes", "party", 435, 16, 2},
                 {"zoo", "type", 101, 16, 7},         {"vowel", "vowel", 990, 9, 11}};
    assert_null(dataset_at(COUNT_OF(facts)));
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        const Table *table = load_bundled(facts[i].name, NULL);
        bool cars = text_same(table->name, "cars"),
             named = cars || text_same(table->name, "movies") || text_same(table->name, "zoo");
        size_t features = 0;
        for (size_t column = 0; column < table->column_count; column++)
            features += column != table->target && !table->columns[column].exclusion;
        assert_int_equal(table->rows, facts[i].rows);
        assert_int_equal(features, facts[i].features);
        assert_string_equal(table->columns[table->target].name, facts[i].target);
        assert_int_equal(table->columns[table->target].level_count, facts[i].classes);
        assert_int_equal(table_task(table, table->target),
                         cars ? TASK_REGRESSION : TASK_CLASSIFICATION);
        assert_int_equal(table->name_column, named ? 0 : NO_COLUMN);
        assert_int_equal(table->image_width, text_same(table->name, "digits") ? 8 : 0);
        table_release(table);
    }
}

static const Table *try_shape(const char *name, GeneratorOptions options, Error *error)
{
    options.factor = options.factor == 0 ? NAN : options.factor;
    return generator_run(generator_find(name), &options, error);
}

static const Table *generate(const char *name, GeneratorOptions options)
{
    Error error;
    const Table *table = try_shape(name, options, &error);
    require(table, "%s", error.message);
    return table;
}

static char class_letter(const Table *table, size_t row)
{
    return table->columns[table->target].levels[(size_t)table_row(table, row)[table->target]][0];
}

TEST(shapes_without_noise)
{
    const Table *circles = generate("circles", (GeneratorOptions){.factor = 0.4});
    const Table *moons = generate("moons", (GeneratorOptions){0});
    const Table *quarters = generate("xor", (GeneratorOptions){0});
    const Table *sine = generate("sine", (GeneratorOptions){0});
    for (size_t row = 0; row < circles->rows; row++) {
        const double *at = table_row(circles, row);
        assert_near(hypot(at[0], at[1]), class_letter(circles, row) == 'i' ? 0.4 : 1, 1e-12);
        at = table_row(moons, row);
        double lower = class_letter(moons, row) == 'l';
        assert_near(hypot(at[0] - lower, at[1] - lower / 2), 1, 1e-12);
        at = table_row(quarters, row);
        assert_int_equal(at[0] * at[1] > 0, class_letter(quarters, row) == 'A');
        assert_near(table_row(sine, row)[1], sin(table_row(sine, row)[0]), 1e-12);
    }
    assert_int_equal(table_task(sine, sine->target), TASK_REGRESSION);
    table_release(circles);
    table_release(moons);
    table_release(quarters);
    table_release(sine);
}

TEST(classes_are_equal_and_more_dims_keep_the_points)
{
    for (size_t shape = 0; shape < 2; shape++) {
        const char *name = shape ? "blobs" : "spirals";
        GeneratorOptions options = {.rows = 400, .classes = 4, .noise = NAN, .seed = 7};
        const Table *flat = generate(name, options);
        options.dims = 5;
        const Table *deep = generate(name, options);
        size_t counts[4] = {0};
        double squares = 0;
        for (size_t row = 0; row < 400; row++) {
            assert_memory_equal(table_row(flat, row), table_row(deep, row), 2 * sizeof(double));
            counts[class_letter(deep, row) - 'A']++;
            squares += pow(table_row(deep, row)[4], 2);
        }
        assert_memory_equal(counts, ((size_t[]){100, 100, 100, 100}), sizeof counts);
        assert_near(squares / 400, 1, 0.25);
        table_release(flat);
        table_release(deep);
    }
}

// The best rule errs when the noise along the diagonal passes 1: a normal tail of 0.158655.
TEST(the_bayes_error_is_what_the_best_rule_makes)
{
    const Table *table =
        generate("gaussians", (GeneratorOptions){.rows = 30000, .classes = 3, .noise = 1});
    assert_near(table->bayes_error, 0.158655 * 4 / 3, 1e-6);
    double errors = 0;
    for (size_t row = 0; row < table->rows; row++) {
        double along = (table_row(table, row)[0] + table_row(table, row)[1]) / M_SQRT2;
        errors += class_letter(table, row) != 'A' + (along > -1) + (along > 1);
    }
    assert_near(errors / 30000, table->bayes_error, 0.008);
    table_release(table);
}

TEST(generators_state_their_limits)
{
    Error error;
    assert_null(try_shape("blobs", (GeneratorOptions){.rows = SIZE_MAX}, &error));
    assert_contains(error.message, "rows must be from 3 to 10000000");
    assert_null(try_shape("blobs", (GeneratorOptions){.rows = 1000000, .dims = 101}, &error));
    assert_contains(error.message, "at most 100000000");
    assert_null(try_shape("moons", (GeneratorOptions){.classes = 3}, &error));
    assert_null(try_shape("sine", (GeneratorOptions){.classes = 2}, &error));
    assert_null(try_shape("circles", (GeneratorOptions){.factor = 1}, &error));
    assert_null(try_shape("xor", (GeneratorOptions){.noise = -1}, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typing_a_table_in),
        cmocka_unit_test(an_added_row_goes_before_the_test_file),
        cmocka_unit_test(ordering_categories),
        cmocka_unit_test(finding_columns),
        cmocka_unit_test(bundled_datasets),
        cmocka_unit_test(shapes_without_noise),
        cmocka_unit_test(classes_are_equal_and_more_dims_keep_the_points),
        cmocka_unit_test(the_bayes_error_is_what_the_best_rule_makes),
        cmocka_unit_test(generators_state_their_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
