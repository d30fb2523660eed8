// What each column is taken to be, and how a second file is matched to the first.
#include "support_load.h"
#include "unit.h"

TEST(the_target)
{
    EXPECT_LOADS(
        {"Survived,class,age\n0,x,1.5\n1,z,2.5\n", .table = "*Survived class age",
         .note = "such as class"},
        {"u,fruit_label,v\n1.5,1,2.5\n2.5,2,3.5\n", .table = "u *fruit_label v"},
        {"x,y,colour\n1.5,2.5,red\n2.5,3.5,blue\n", .table = "x y *colour"},
        {"1,0.5,700\n1,0.7,950\n2,0.1,430\n2,0.2,610\n", .table = "*c1 c2 c3",
         .note = "such as c3"},
        {"1,0.5,0\n1,0.7,1\n2,0.1,0\n2,0.2,1\n", .table = "c1 c2 *c3", .note = "such as c1"},
        {"1 5 8\n1 6 9\n2 5 9\n2 6 8\n", .table = "*c1 c2 c3", .name = "codes.dat"},
        {"1 5.5 8\n1 6 9\n2 5 9\n2 6 8\n", .table = "c1 c2 *c3", .name = "amounts.dat"},
        {"u,kind,remarks\n1.5,A,ok\n2.5,B,ok\n3.5,A,redo\n", .table = "u *kind remarks"},
        {"u,kind,title\n1.5,A,Up\n2.5,B,Jaws\n3.5,A,Heat\n", .table = "u *kind <title>"},
        {"u,v,y\n1.5,2.5,A\n", .table = "u *v y", .options.target = "V"},
        {"u,v,y\n1.5,2.5,A\n", .table = "u *v y", .options.ignore = WORDS("3")},
        {"u,v,y\n1.5,2.5,A\n", .error = "no column is called 'w'", .options.target = "w"},
        {"u,v,y\n1.5,2.5,\n", .error = "has no values", .options.target = "y"});
}

static Task task_of(const char *name, size_t rows, size_t distinct, double step)
{
    Arena arena = {0};
    Strings lines = {0};
    strings_format(&lines, &arena, "u,%s", name);
    for (size_t row = 0; row < rows; row++)
        strings_format(&lines, &arena, "0.5,%g", step * (double)(row * 8 % distinct));
    Path path = files_write_text("task.csv", strings_join(lines, "\n", &arena));
    Error error;
    const Table *table =
        load_file(path.text, &(LoadOptions){0}, &(LoadReport){.arena = &arena}, &error);
    require(table, "%s", error.message);
    Task task = table_task(table, 1);
    table_release(table);
    arena_free(&arena);
    return task;
}

TEST(the_task)
{
    assert_int_equal(task_of("y", 30, 3, 1), TASK_CLASSIFICATION);
    assert_int_equal(task_of("y", 30, 3, 0.5), TASK_REGRESSION);
    assert_int_equal(task_of("y", 5, 5, 10), TASK_REGRESSION);
    assert_int_equal(task_of("y", 200, 41, 3), TASK_REGRESSION);
    assert_int_equal(task_of("y", 410, 41, 1), TASK_CLASSIFICATION);
    assert_int_equal(task_of("species", 200, 41, 3), TASK_CLASSIFICATION);
    assert_int_equal(task_of("class", 50, 41, 3), TASK_REGRESSION);
}

TEST(columns_that_are_no_features)
{
    EXPECT_LOADS(
        {"n,u,y\n1,7,A\n2,3,A\n3,9,B\n4,1,B\n5,4,B\n", .table = "<n> u *y"},
        {"n,y\n1,A\n2,A\n3,B\n4,B\n5,B\n", .table = "n *y"},
        {",u,y\n8,1.5,A\n3,2.5,B\n", .table = "<c1> u *y"},
        {"PatientID,userid,acid,y\n81,5,7,A\n35,6,3,B\n", .table = "<PatientID> <userid> acid *y"},
        {"has_id,u,y\n0,5,A\n1,6,B\n0,2,B\n", .table = "has_id u *y"},
        {"gap,same,u,y\n,1,5,A\nNA,1,6,B\n", .table = "<gap> same u *y"},
        {"who,u,y\nAl,5,A\nBo,6,B\nCy,2,B\n", .table = "<who> u *y"},
        {"who,u,y\nAl,5,A\nBo,6,B\nCy,2,B\n", .table = "who u *y",
         .options.categorical = WORDS("who")},
        {"zip,u,y\n01,5,A\n02,6,B\n", .table = "zip u *y | '01' '5' 'A'",
         .options.categorical = WORDS("1..2")});
}

#define HEIGHTS "h,v,y\n1.5,7,A\n1.6,3,A\n1.7,9,B\n"

TEST(words_among_numbers)
{
    EXPECT_LOADS(
        {HEIGHTS "1.O,2,B\n", .error = "line 5, column h: '1.O' is not a number"},
        {HEIGHTS "none,2,B\n", .error = "na \"none\""},
        {HEIGHTS "-inf,2,B\n", .error = "'-inf' is not a finite number"},
        {HEIGHTS "1e999,2,B\n", .error = "not a finite number"},
        {HEIGHTS "2,5 kg,B\n", .error = "column v: '5 kg'"},
        {HEIGHTS "tall,2,B\n", .table = "h v *y | '1.5'", .options.categorical = WORDS("h")},
        {HEIGHTS "tall,2,B\n", .table = "h v *y | 1.5", .options.ignore = WORDS("h"),
         .note = "not in use"},
        {HEIGHTS "tall,2,B\n", .table = "h v *y | 1.5", .options.features = WORDS("v")},
        {"1.O,7,A\n1.6,3,A\n1.7,9,B\n", .error = "line 1, column c1: '1.O'"},
        {"doors,y\n2,A\n4,A\nmore,B\n2,A\nmore,B\nmore,B\n", .table = "doors *y | '2'",
         .note = "read as categories"});
}

TEST(rows_that_are_not_data)
{
    EXPECT_LOADS({"h,v,y\nm,kg,\n1.5,7,A\n1.6,3,B\n", .error = "line 2 looks like units"},
                 {"h,v,y\nm,kg,text\n1.5,7,A\n1.6,3,B\n", .error = "line 2 looks like units"},
                 {HEIGHTS "4.8,19,Total\n", .error = "line 5 looks like a row of totals"},
                 {HEIGHTS "4.8,19,\n", .error = "line 5 looks like a row of totals"},
                 {HEIGHTS "Total,19,\n", .error = "totals"},
                 {"day,v,y\n2020-01-01,-2,1.5\n2020-01-02,3,-1\n2020-01-03,1,2\nTotal,2,2.5\n",
                  .error = "line 5 looks like a row of totals"},
                 {HEIGHTS "1.6,4,average\n", .table = "h v *y"},
                 {HEIGHTS HEIGHTS, .error = "line 5 looks like a second header"},
                 {"c,y\nx,A\nz,B\nc,y\nx,B\n", .error = "line 4 looks like a second header"});
}

TEST(remarks)
{
    EXPECT_LOADS(
        {"u,y\n1.5,Aa\n2.5,aa\n", .table = "u *y", .note = "'Aa' and 'aa' in y"},
        {"code,u,y\n7,1.5,A\n7,1,A\n7,3,A\n4,2,B\n4,1,B\n4,8,B\n", .table = "code u *y",
         .note = "ignore code"},
        {"cents,y\n150,1.5\n250,2.5\n50,0.5\n700,7\n110,1.1\n90,0.9\n", .table = "cents *y",
         .note = "cents repeats the target"},
        {"u,y\n1.5,3\n2.5,4\n1,5\n2,3\n3,4\n7,5\n", .table = "u *y", .note = "task regression"});
}

#define TRAIN "u,code,y\n1.5,x,A\n2.5,z,B\n3.5,x,B\n"
#define TRAINED "u code *y | 1.5 'x' 'A' | 2.5 'z' 'B' | 3.5 'x' 'B' "

TEST(a_test_file_follows_the_training_file)
{
    EXPECT_LOADS(
        {TRAIN, .test_text = "Y;extra;code;u\nB;9;z;0,5\n", .table = TRAINED "|| 0.5 'z' 'B' ."},
        {TRAIN, .test_text = "4,7,A.\n", .table = TRAINED "|| 4 '7' 'A' .", .note = "'7' in code"},
        {TRAIN, .test_text = "u,code,y\nbig,x,A\n", .error = "test.csv: line 2, column u: 'big'"},
        {TRAIN, .test_text = "u,code\n1,x\n", .error = "predict from"},
        {TRAIN, .test_text = "1,A\n", .error = "its rows have 2 fields"},
        {TRAIN, .test_text = "u,y\n1,A\n", .table = TRAINED "|| 1 ? 'A' .",
         .options.ignore = WORDS("code")},
        {"u;y\n0,5;A\n", .test_text = "u;y\n1.500;A\n", .table = "u *y | 0.5 'A' || 1500 'A' ."},
        {"u,y\n1,A\n2,B\n", .test_text = "u,y\n2.0,A\n",
         .table = "u *y | '1' 'A' | '2' 'B' || '2' 'A' .", .options.categorical = WORDS("u")});
}

static void expect_queries(const char *model_text, const char *text, const char *wanted)
{
    Arena arena = {0};
    LoadReport report = {.arena = &arena};
    LoadOptions options = {0};
    Error error;
    const Table *model =
        load_file(files_write_text("model.csv", model_text).text, &options, &report, &error);
    require(model, "%s", error.message);
    bool needed[3] = {true, true, true};
    needed[model->target] = false;
    const Table *queries = load_queries(files_write_text("new.csv", text).text, model, needed,
                                        &options, &report, &error);
    assert_contains(queries ? load_describe(queries, &arena) : error.message, wanted);
    table_release(queries);
    table_release(model);
    arena_free(&arena);
}

TEST(rows_to_predict)
{
    expect_queries(TRAIN, "ref,code,u\n007,z,1\n", "u code *y ref | 1 'z' ? '007' .");
    expect_queries(TRAIN, "1,z\n2,new\n", "u code *y | 1 'z' ? | 2 'new' ? .");
    expect_queries(TRAIN, "u,cod\n1,z\n", "lacks the column code");
    expect_queries("a,b,y\nx,p,A\nz,p,B\n", "z,p\n", "a b *y | 'z' 'p' ? .");
    expect_queries("u,y\n1.5,A\n", "u\n0,5\n", "u *y | 0.5 ? .");
    expect_queries("u,y\n1.5,A\n", "7\n8\n", "u *y | 7 ? | 8 ? .");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_target),
        cmocka_unit_test(the_task),
        cmocka_unit_test(columns_that_are_no_features),
        cmocka_unit_test(words_among_numbers),
        cmocka_unit_test(rows_that_are_not_data),
        cmocka_unit_test(remarks),
        cmocka_unit_test(a_test_file_follows_the_training_file),
        cmocka_unit_test(rows_to_predict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
