// Columns as a person would read them: labels, missing codes, marks, ids and the target.
#include "support_load.h"
#include "unit.h"

TEST(spellings_of_one_label)
{
    EXPECT_LOADS({"u,y\n1.5,Cat\n2,cat\n3,cat.\n4,ｃａｔ\n7,cat\n",
                  .table = "u *y | 1.5 'cat' | 2 'cat' | 3 'cat' | 4 'cat' | 7 'cat' .",
                  .note = "'Cat' as 'cat' in y"},
                 {"u,y\n1.5,好。\n2,好\n3,ÉTÉ\n4,été\n7,été\n",
                  .table = "u *y | 1.5 '好' | 2 '好' | 3 'été' | 4 'été' | 7 'été' ."},
                 {"sex,y\nm,NO\nM,no\nF,No\nf,no\n", .options.header = HEADER_YES,
                  .table = "sex *y | 'M' 'no' | 'M' 'no' | 'F' 'no' | 'F' 'no' ."},
                 {"u,y\n1.5,Cat\n2,cat\n", .test_text = "u,y\n1,CAT.\n2,dog\n3,Dog\n",
                  .table = "u *y | 1.5 'Cat' | 2 'Cat' || 1 'Cat' | 2 'dog' | 3 'dog' ."});
}

TEST(labels_whose_case_matters)
{
    EXPECT_LOADS(
        {"u,y\n1.5,AA\n2,Aa\n3,aa\n", .table = "u *y | 1.5 'AA' | 2 'Aa' | 3 'aa' ."},
        {"u,y\n1.5,RrYy\n2,rryy\n3,R/r\n", .table = "u *y | 1.5 'RrYy' | 2 'rryy' | 3 'R/r' ."},
        {"u,y\n1.5,B\n2,b\n", .table = "u *y | 1.5 'B' | 2 'b' ."},
        {"u,y\n1.5,A\n2,a\n3,B\n1,C\n4,D\n2,E\n7,F\n", .table = "u *y | 1.5 'A' | 2 'a'"},
        {"id,u,y\nxQ,1.5,A\nXq,2,B\n", .table = "<id> u *y | 'xQ' 1.5 'A' | 'Xq' 2 'B' ."},
        {"u,y\n1.5,Cat\n2,cat\n", .options.keeps_case = true, .test_text = "u,y\n1,CAT\n",
         .table = "u *y | 1.5 'Cat' | 2 'cat' || 1 'CAT' ."},
        {"@relation r\n@attribute u real\n@attribute y {Co,CO}\n@data\n1,Co\n2,CO\n",
         .table = "u *y | 1 'Co' | 2 'CO' ."});
}

#define ZEROS "a,b,y\n0,0,0\n5,7,1\n0,2,0\n"

TEST(missing_codes)
{
    EXPECT_LOADS(
        {ZEROS, .options.missing_words = WORDS("0"), .table = "a b *y | ? ? 0 | 5 7 1 | ? 2 0 .",
         .note = "`na y=0`"},
        {ZEROS, .options.missing_words = WORDS("b=0"), .table = "a b *y | 0 ? 0 | 5 7 1 | 0 2 0 ."},
        {ZEROS, .options.missing_words = WORDS("1..2=0", "y=1"),
         .table = "a b *y | ? ? 0 | 5 7 ? | ? 2 0 ."},
        {ZEROS, .options.missing_words = WORDS("b=0", "5"), .test_text = "y,b,a\n5,0,0\n0,5,5\n",
         .table = "a b *y | 0 ? 0 | ? 7 1 | 0 2 0 || 0 ? 5 | ? ? 0 ."},
        {ZEROS, .options.missing_words = WORDS("c=0"), .error = "no column is called 'c'"},
        {ZEROS, .options.missing_words = WORDS("a", "b=0"), .error = "`na a=0,b=0`"},
        {"a,b,y\n-,x,-\n$5,-,+\n$6,x,+\n", .options.missing_words = WORDS("-"),
         .table = "a b *y | ? 'x' '-' | 5 ? '+' | 6 'x' '+' ."},
        {"a,y\n1,0\n3,2.5\n2,-999\n", .options.missing_words = WORDS("0", "-999"),
         .table = "a *y | 1 0 | 3 2.5 | 2 ? ."},
        {"a,y\n1.5,NA\n,EU\n", .options.only_empty_is_missing = true,
         .table = "a *y | 1.5 'NA' | ? 'EU' ."},
        {"a,y\n1.5,NA\nNA,EU\n2,EU\n", .options.only_empty_is_missing = true,
         .options.missing_words = WORDS("NA"), .table = "a *y | 1.5 'NA' | ? 'EU'"});
}

#define HOT "1.5,0,1,0,0\n2.5,1,0,1,0\n3.5,1,0,0,1\n1,0,1,0,0\n2,0,0,1,0\n7,1,0,0,1\n"

TEST(a_one_hot_target)
{
    EXPECT_LOADS(
        {HOT, .table = "c1 c2 <c3> <c4> <c5> *c3..c5 | 1.5 0 1 0 0 'c3' | 2.5 1 0 1 0 'c4'"},
        {"u,v,a,b,c\n" HOT, .table = "u v <a> <b> <c> *a..c", .note = "one-hot"},
        {"u,label,a,b,c\n" HOT, .table = "u *label a b c |", .note = "such as a..c"},
        {HOT "4,0,0,1,1\n", .table = "c1 c2 c3 c4 *c5 |"},
        {HOT, .options.target = "2..5", .error = "not one-hot in row 2"},
        {"a,b,u\nTrue,False,1.5\nFalse,True,2\n", .options.target = "a..b",
         .test_text = "u,b,a\n3,True,False\n",
         .table = "<a> <b> u *a..b | 'True' 'False' 1.5 'a' | 'False' 'True' 2 'b' || 'False' "
                  "'True' 3 'b' ."},
        {HOT, .test_text = "1,0,0,0,0\n", .error = "row 1 of the test file"});
}

// Sixty rows: the format takes a number that runs from `least` in steps, in a shuffled order.
static const char *rows_of(const char *header, const char *format, size_t least, size_t step,
                           size_t distinct, Arena *arena)
{
    Strings lines = {0};
    strings_add(&lines, arena, header);
    Strings around = strings_split(format, '#', arena);
    for (size_t row = 0; row < 60; row++)
        strings_format(&lines, arena, "%s%zu%s", around.items[0],
                       least + step * (row * 37 % 61 % distinct), around.items[1]);
    return strings_join(lines, "\n", arena);
}

TEST(long_numbers_as_ids)
{
    Arena arena = {0};
    EXPECT_LOADS(
        {rows_of("", "#,1.5,A", 1000025, 7919, 56, &arena), .table = "<c1> c2 *c3"},
        {rows_of("u,phone,y", "1.5,#,A", 13800138001, 7919, 61, &arena), .table = "u <phone> *y"},
        {rows_of("income,u,y", "#,1.5,A", 1000025, 7919, 61, &arena), .table = "income u *y"},
        {rows_of("", "#,1.5,A", 1000000, 5000, 61, &arena), .table = "c1 c2 *c3"},
        {rows_of("", "#,1.5,A", 1000025, 7919, 20, &arena), .table = "c1 c2 *c3"},
        {rows_of("", "#,1.5,A", 19500101, 10000, 61, &arena), .table = "<c1> c2 *c3"}, // dates
        {rows_of("", "#,1.5,A", 20025, 719, 61, &arena), .table = "c1 c2 *c3"},
        {rows_of("", "2.5,1.5,#", 1000025, 7919, 61, &arena), .table = "c1 c2 *c3"});
    arena_free(&arena);
}

static Task task_of(const char *header, size_t least, size_t distinct)
{
    Arena arena = {0};
    Error error;
    Table *table = load_bytes("t", span_of(rows_of(header, "0.5,#", least, 1, distinct, &arena)),
                              &(LoadOptions){0}, &(LoadReport){.arena = &arena}, &error);
    require(table, "%s", error.message);
    Task task = table_task(table, 1);
    table_release(table);
    arena_free(&arena);
    return task;
}

TEST(marks_are_an_amount)
{
    assert_int_equal(task_of("u,v", 0, 21), TASK_REGRESSION);
    assert_int_equal(task_of("u,v", 1, 17), TASK_REGRESSION);
    assert_int_equal(task_of("u,v", 8, 9), TASK_REGRESSION);
    assert_int_equal(task_of("u,mark", 1, 10), TASK_REGRESSION);
    assert_int_equal(task_of("u,v", 0, 10), TASK_CLASSIFICATION);
    assert_int_equal(task_of("u,v", 1, 12), TASK_CLASSIFICATION); // five or so rows of each
    assert_int_equal(task_of("u,class", 1, 17), TASK_CLASSIFICATION);
    assert_int_equal(task_of("u,grade", 1, 5), TASK_CLASSIFICATION);
}

static const char *record_question(void *context, const Table *table, Strings likely)
{
    LoadReport *report = context;
    (void)table;
    report->notes = (Strings){0};
    strings_add(&report->notes, report->arena, strings_join(likely, " ", report->arena));
    report->ask_target = NULL;
    return likely.items[0];
}

// `wanted` is the likely columns, or "" if the file settles it.
static void expect_question(const char *header, const char *rows, const char *wanted)
{
    Arena arena = {0};
    Error error;
    LoadReport report = {.arena = &arena, .ask_target = record_question, .context = &report};
    const char *text = arena_format(&arena, "%s\n%s", header, rows);
    Table *table = load_bytes("t", span_of(text), &(LoadOptions){0}, &report, &error);
    require(table, "%s", error.message);
    assert_string_equal(report.ask_target ? "" : report.notes.items[0], wanted);
    table_release(table);
    arena_free(&arena);
}

TEST(when_the_target_is_asked_for)
{
    const char *one_class = "1.5,2.5,A\n2.5,1.5,B\n3.5,0.5,A\n0.5,7.5,B\n";
    const char *two_classes = "0,2.5,A\n1,1.5,B\n1,0.5,A\n0,7.5,B\n";
    const char *class_inside = "1.5,A,2.5\n2.5,B,1.5\n3.5,A,0.5\n0.5,B,7.5\n";
    const char *amounts = "1.5,2.5,3.5\n2.5,1.5,0.5\n";
    expect_question("u,v,kind", one_class, "");
    expect_question("bought,v,target", two_classes, "");
    expect_question("u,v,price", amounts, "");
    expect_question("u,v,w", amounts, "w u");
    expect_question("bought,v,Class", two_classes, "Class bought");
    expect_question("outcome,v,kind", two_classes, "outcome kind");
    expect_question("age,Class,fare", class_inside, "Class fare age");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_one_label),
        cmocka_unit_test(labels_whose_case_matters),
        cmocka_unit_test(missing_codes),
        cmocka_unit_test(a_one_hot_target),
        cmocka_unit_test(long_numbers_as_ids),
        cmocka_unit_test(marks_are_an_amount),
        cmocka_unit_test(when_the_target_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
