#include "knnlab/base/number.h"
#include "knnlab/base/random.h"
#include "knnlab/base/text.h"
#include "unit.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_bits_are_those_of_splitmix64),
        cmocka_unit_test(an_impossible_size_is_an_error),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
        cmocka_unit_test(case_and_composition_do_not_matter),
        cmocka_unit_test(a_slip_finds_its_word),
        cmocka_unit_test(numbers_are_written_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
