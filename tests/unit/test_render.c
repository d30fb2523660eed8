// Text, tables, errors and files, from results made by hand.
#include "support_render.h"

static const Screen PLAIN = {.width = 40, .height = 24};

TEST(paragraphs_wrap_and_notes_come_last)
{
    Result *result = result_new("x");
    result_note(result, "one two three four five six seven eight nine");
    result_text(result, TONE_PLAIN, "  alpha beta gamma delta epsilon zeta eta theta");
    assert_shown(result, &PLAIN,
                 "  alpha beta gamma delta epsilon zeta\n"
                 "  eta theta\n"
                 "note: one two three four five six seven\n"
                 "      eight nine\n");
}

TEST(columns_line_up_with_chinese_and_common_decimals)
{
    Result *result = result_new("x");
    Listing *listing = result_listing(result, "name|size|right");
    Value values[] = {TEXT("青绿"),       NUMBER(115.2779), PERCENT(1),   //
                      TEXT("cafe\u0301"), NUMBER(2.5),      PERCENT(NAN), //
                      TEXT("x"),          NUMBER(-3),       PERCENT(0.0512)};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        listing_add(listing, values[i]);
    assert_shown(result, &PLAIN,
                 "name    size   right\n"
                 "青绿  115.28  100.0%\n"
                 "cafe\u0301    2.50       -\n"
                 "x      -3.00    5.1%\n");
}

TEST(a_tiny_number_is_not_shown_as_zero)
{
    Result *result = result_new("x");
    Listing *listing = result_listing(result, "p");
    listing_add(listing, NUMBER(0.25));
    listing_add(listing, NUMBER(3e-9));
    assert_shown(result, &PLAIN, "     p\n0.2500\n 3e-09\n");
}

static Result *wide_table(void)
{
    Result *result = result_new("x");
    Listing *listing = result_listing(result, "a|b|c|d|e|f|g|h|label");
    for (int i = 0; i < 18; i++)
        listing_add(listing, i % 9 == 8 ? TEXT("yes") : NUMBER(10000 + i));
    listing->keep_last = 1;
    listing->screen_rows = 1;
    return result;
}

TEST(a_wide_table_gives_up_its_middle_but_not_in_a_file)
{
    assert_shown(wide_table(), &PLAIN,
                 "    a      b      c      d  ~  label\n"
                 "10000  10001  10002  10003  ~  yes\n"
                 "(1 more row and 4 more columns)\n");
    char *text = written(wide_table(), "txt");
    assert_contains(text, "10009  10010  10011  10012  10013  10014  10015  10016  yes\n");
    free(text);
}

TEST(a_sideways_table_wraps_into_even_bands)
{
    Result *result = result_new("x");
    Listing *listing = result_listing(result, "k|score");
    listing->sideways = true;
    for (int k = 1; k <= 6; k++) {
        listing_add(listing, NUMBER(k));
        listing_add(listing, PERCENT(k / 10.0));
    }
    assert_shown(result, &PLAIN,
                 "k          1      2      3\n"
                 "score  10.0%  20.0%  30.0%\n"
                 "k          4      5      6\n"
                 "score  40.0%  50.0%  60.0%\n");
}

TEST(control_characters_and_bad_bytes_are_not_shown)
{
    Result *result = result_new("x");
    result_text(result, TONE_PLAIN, "a\033[2Jb\xc2\x9b|\xff\xe4\xb8|\xe2\x80\x8f\x7f\tz");
    assert_shown(result, &PLAIN, "a?[2Jb?|???|? z\n");
}

TEST(the_caret_stands_under_the_word)
{
    Error error;
    error_set(&error, "no\033 such");
    error_hint(&error, "try k");
    strcpy(error.line, "好 kk 3");
    error.word_start = 4;
    error.word_length = 2;
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    render_error(&error, &PLAIN, stream);
    fclose(stream);
    assert_string_equal(text, "  好 kk 3\n     ^~\nerror: no? such\nhint: try k\n");
    free(text);
}

TEST(json_is_short_exact_and_valid)
{
    Result *result = result_new("x");
    field_number(result->fields, "tenth", 0.1);
    field_number(result->fields, "sum", 0.1 + 0.2);
    field_number(result->fields, "none", INFINITY);
    field_text(field_item(field_array(result->fields, "list")), "k\xff", "\"\x7f好");
    char *text = written(result, "json");
    assert_string_equal(text, "{\"command\":\"x\",\"tenth\":0.1,\"sum\":0.30000000000000004,"
                              "\"none\":null,\"list\":[{\"k\\ufffd\":\"\\\"\\u007f好\"}],"
                              "\"notes\":[]}\n");
    free(text);
}

static Result *awkward_labels(void)
{
    Result *result = result_new("x");
    Listing *listing = result_listing(result, "=label|n");
    const char *labels[] = {"=1+1", " @x", "-1", "a,\"b\"", "<b>|*"};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        listing_add(listing, TEXT(labels[i]));
        listing_add(listing, NUMBER(i ? -0.125 : NAN));
    }
    return result;
}

TEST(labels_stay_text_in_csv_and_markdown)
{
    char *text = written(awkward_labels(), "csv");
    assert_string_equal(text, "'=label,n\n'=1+1,\n' @x,-0.125\n-1,-0.125\n"
                              "\"a,\"\"b\"\"\",-0.125\n<b>|*,-0.125\n");
    free(text);
    text = written(awkward_labels(), "md");
    assert_contains(text, "| --- | ---: |\n");
    assert_contains(text, "| \\<b\\>\\|\\* | -0.125 |\n");
    free(text);
}

TEST(a_format_refuses_a_result_without_its_part)
{
    assert_null(written(result_new("x"), "csv"));
    assert_null(written(wide_table(), "svg"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paragraphs_wrap_and_notes_come_last),
        cmocka_unit_test(columns_line_up_with_chinese_and_common_decimals),
        cmocka_unit_test(a_tiny_number_is_not_shown_as_zero),
        cmocka_unit_test(a_wide_table_gives_up_its_middle_but_not_in_a_file),
        cmocka_unit_test(a_sideways_table_wraps_into_even_bands),
        cmocka_unit_test(control_characters_and_bad_bytes_are_not_shown),
        cmocka_unit_test(the_caret_stands_under_the_word),
        cmocka_unit_test(json_is_short_exact_and_valid),
        cmocka_unit_test(labels_stay_text_in_csv_and_markdown),
        cmocka_unit_test(a_format_refuses_a_result_without_its_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
