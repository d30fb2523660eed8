// Documents, from results and prose made by hand.
#include "knnlab/report/document.h"
#include "unit.h"

static char *page;
static size_t page_size;

static Document open_document(const DocumentFormat *format)
{
    return (Document){.format = format, .stream = open_memstream(&page, &page_size)};
}

static void assert_prose(const DocumentFormat *format, const char *markdown, const char *expected)
{
    Document document = open_document(format);
    document_prose(&document, markdown);
    fclose(document.stream);
    assert_string_equal(page, expected);
    free(page);
}

static size_t count_of(const char *part)
{
    size_t count = 0;
    for (const char *at = page; (at = strstr(at, part)); at++)
        count++;
    return count;
}

TEST(prose_is_markdown)
{
    assert_prose(&document_html, "# A\n\n*b* `c` [d](https://example.org/?e&f)",
                 "<h1>A</h1>\n<p><em>b</em> <code>c</code> "
                 "<a href=\"https://example.org/?e&amp;f\">d</a></p>\n");
}

TEST(html_in_prose_is_shown_as_typed)
{
    assert_prose(&document_html, "a <b>c", "<p>a &lt;b&gt;c</p>\n");
    assert_prose(&document_html, "<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt; </p>\n");
    assert_prose(&document_html, "a\033b&#27;c", "<p>a?b?c</p>\n");
}

TEST(prose_runs_and_fetches_nothing)
{
    assert_prose(&document_html, "[a](JavaScript:b)", "<p>a (JavaScript:b)</p>\n");
    assert_prose(&document_html, "[a](java&#9;script&colon;b)", "<p>a (java script:b)</p>\n");
    assert_prose(&document_html, "[![a](data:b)](//c)", "<p>a (data:b) (//c)</p>\n");
    assert_prose(&document_html, "![a](b.png)", "<p><a href=\"b.png\">a</a></p>\n");
}

TEST(a_wide_table_is_cut_into_bands_that_lose_no_cell)
{
    Result *result = result_new("x");
    Listing *listing = result_listing(result, "<row>");
    for (int i = 0; i < 20; i++)
        listing_heading(listing, "12345678");
    for (int i = 0; i <= 20; i++)
        listing_add(listing, NUMBER(0.5));
    Document document = open_document(&document_html);
    document_result(&document, result);
    fclose(document.stream);
    assert_int_equal(count_of("<table>"), 3); // 9 columns of 10 fit beside the first
    assert_int_equal(count_of("&lt;row&gt;"), 3);
    assert_int_equal(count_of(">0.5<"), 23);
    free(page);
    result_release(result);
}

TEST(the_figures_of_a_page_share_no_id)
{
    static const double places[] = {1, 2};
    Result *result = result_new("x");
    Plot *plot = result_plot(result);
    ARENA_PUSH(&result->arena, plot->series, plot->series_count,
               (Series){.count = 2, .x = places, .y = places});
    Document document = open_document(&document_html);
    document_result(&document, result);
    document_result(&document, result);
    fclose(document.stream);
    assert_int_equal(count_of("<svg"), 2);
    char *first = strstr(page, " id='");
    require(first, "no id");
    char *id = strndup(first, strlen(" id='") + strcspn(first + strlen(" id='"), "'") + 1);
    assert_int_equal(count_of(id), 1);
    free(id);
    free(page);
    result_release(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prose_is_markdown),
        cmocka_unit_test(html_in_prose_is_shown_as_typed),
        cmocka_unit_test(prose_runs_and_fetches_nothing),
        cmocka_unit_test(a_wide_table_is_cut_into_bands_that_lose_no_cell),
        cmocka_unit_test(the_figures_of_a_page_share_no_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
