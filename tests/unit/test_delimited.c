// Delimited text as people and programs save it.
#include "support_load.h"
#include "unit.h"

#define PLAIN "u v *y | 1.5 2 'A' | 3 4.5 'B' ."
#define ROWS "1.5,2,A\n3,4.5,B\n"
#define SIX_ROWS "0.1,0.9,A\n0.4,0.3,B\n0.2,0.5,A\n0.8,0.1,B\n0.7,0.7,A\n0.3,0.2,B\n"

TEST(line_ends_and_padding)
{
    EXPECT_LOADS({"u,v,y\n" ROWS, .table = PLAIN}, {"u,v,y\r\n1.5,2,A\r\n3,4.5,B", .table = PLAIN},
                 {"u,v,y\r1.5,2,A\n3,4.5,B\r\n\x1A", .table = PLAIN},
                 {"\uFEFFu , v,\ty\n 1.5 ,2, A\u00A0\n3,\" 4.5\" ,B \n", .table = PLAIN},
                 {"\nu,v,y\n\n1.5,2,A\n  \n,,\n3,4.5,B\n\"\",\"\",\"\"\n", .table = PLAIN},
                 {"u,v,y,\n" ROWS, .table = PLAIN},
                 {"u,v,y\n1.5,2,A,\n3,4.5,B,\n", .table = PLAIN});
}

TEST(separators)
{
    EXPECT_LOADS({"u;v;y\n1.5;2;A\n3;4.5;B\n", .table = PLAIN, .note = "semicolons"},
                 {"u\tv\ty\n1.5\t2\tA\n3\t4.5\tB\n", .table = PLAIN, .note = "tabs"},
                 {"u  v y\n  1.5 2\tA\n3     4.5 \"B\" \n", .table = PLAIN, .note = "spaces"},
                 {"u\tv\ty\n1.5\t\t2\tA\n3\t4.5\tB\n", .table = PLAIN},
                 {"u\tv\ty\n1.5\t\tA\n\t4.5\tB\n", .table = "u v *y | 1.5 ? 'A' | ? 4.5 'B' ."},
                 {"u|v|y\n---|---|---\n1.5|2|A\n3|4.5|B\n", .table = PLAIN},
                 {"sep=:\nu:v:y\n1.5:2:A\n3:4.5:B\n", .table = PLAIN},
                 {"u:v:y\n1.5:2:A\n3:4.5:B\n", .table = PLAIN, .options.separator = ':'},
                 {"u:v:y\n1.5:2:A\n3:4.5:B\n", .error = "sep S"},
                 {"a b\ty\nwell, yes\tA\nwell, no\tB\n", .table = "a b *y | 'well, yes' 'A'"});
}

TEST(quotes)
{
    EXPECT_LOADS(
        {"t,y\n\"a,\"\"b\"\"\",A\n\"c\nd\",B\n", .table = "t *y | 'a,\"b\"' 'A' | 'c\nd' 'B' ."},
        {"t,y\n5\" disk,A\n\"Big\" Jim,B\n",
         .table = "t *y | '5\" disk' 'A' | '\"Big\" Jim' 'B' ."},
        {"'u','v','y'\n'1.5','2','A'\n'3','4.5','B'\n", .table = PLAIN},
        {"\"two\r\nlines\",y\n1,A\n", .table = "two lines *y | 1 'A' ."},
        {"t,y\na,A\n\"b,B\n", .error = "line 3: a quote is opened and not closed"},
        {"t,y\n\"a,A\n\"b\",B\nc,A\nd,A\n", .error = "line 2: a quote is opened"});
}

TEST(lines_above_the_table)
{
    EXPECT_LOADS({"My data\n\nu,v,y\n" ROWS, .table = PLAIN, .note = "My data"},
                 {"Results,,\n,,\nu,v,y\n" ROWS, .table = PLAIN},
                 {"Results, 2020, final\nu,v,y\n" ROWS, .table = PLAIN},
                 {"Exported,Monday,\nRows,2,\n\nu,v,y\n" ROWS, .table = PLAIN},
                 {"size,,kind\nu,v,y\n" ROWS, .table = PLAIN},
                 {"# a \"remark\n#more\nu,v,y\n1.5,2,A\n# 9,9,C\n3,4.5,B\n", .table = PLAIN,
                  .note = "line 5"},
                 {"```csv\nu,v,y\n" ROWS "```\n", .table = PLAIN},
                 {"# u,v,y\n" ROWS, .table = PLAIN, .note = "comment"},
                 {"c,y\n#f00,A\n#0f0,B\n", .table = "c *y | '#f00' 'A' | '#0f0' 'B' ."});
}

TEST(header_or_none)
{
    EXPECT_LOADS(
        {ROWS, .table = "c1 c2 *c3 | 1.5 2 'A' | 3 4.5 'B' .", .note = "header yes"},
        {"?,?,A\n" ROWS, .table = "c1 c2 *c3 | ? ? 'A' | 1.5"},
        {"1,2,3,A\n4,5,6,B\n", .table = "c1 c2 c3 *c4 | 1 2 3 'A'"},
        {"sky,play\nsun,no\nrain,yes\nsun,yes\n", .table = "sky *play | 'sun'",
         .note = "header no"},
        {"sun,no\nrain,yes\nsun,yes\n", .table = "c1 *c2 | 'sun' 'no'"},
        {"sun,no\nrain,yes\n", .table = "c1 *c2 | 'sun'", .options.header = HEADER_NO},
        {ROWS, .table = "1.5 2 *A | 3 4.5 'B' .", .options.header = HEADER_YES},
        {"0,1,2\n0.5,0.2,1\n0.1,0.7,0\n", .table = "0 1 *2 | 0.5"},
        {",sky,play\n1,sun,no\n2,rain,yes\n", .table = "<c1> sky *play | 1"},
        {"u,y\n1.5,y\n2,n\n", .table = "u *y | 1.5"},
        {"age,married,kind\n30,married,A\n25,single,B\n", .table = "age married *kind | 30",
         .note = "header no"},
        {"more,more,A\n2,2,A\n4,more,B\n2,4,B\nmore,2,A\n4,4,B\nmore,more,B\n2,2,B\n4,2,A\n",
         .table = "c1 c2 *c3 | 'more' 'more' 'A'"},
        {"None,None,A\n" ROWS, .error = "line 1, column c1: 'None'"},
        {"1st,2nd,y\n" ROWS, .table = "1st 2nd *y | 1.5"},
        {"0,1,target\n" ROWS, .table = "0 1 *target | 1.5"},
        {"2019,2020,kind\n" SIX_ROWS, .table = "2019 2020 *kind | 0.1"},
        {"u,u,y\n" ROWS, .table = "u u_2 *y |", .note = "u_2"},
        {"u,,y\n" ROWS, .table = "u c2 *y |"});
}

TEST(header_of_the_wrong_length)
{
    EXPECT_LOADS({"\"u\" \"y\"\n\"7\" 1.5 \"A\"\n\"4\" 3 \"B\"\n", .table = "<c1> u *y | 7 1.5 'A'",
                  .note = "one name short"},
                 {"u,v\n" ROWS, .error = "line 1: the header has 2 names, but the rows have 3"},
                 {"u,v,w,y\n" ROWS, .error = "line 1: the header has 4 names"},
                 {"u,y\n1,5,A\n3,25,B\n", .error = "the header has 2 names"});
}

TEST(ragged_rows_are_named)
{
    EXPECT_LOADS(
        {"u,v,y\n" ROWS "5,A\n" ROWS, .error = "line 4: 2 fields where the table has 3: '5,A'"},
        {"u,v,y\r\n" ROWS "5,6,7,A\n", .error = "line 4: 4 fields"},
        {"5.5,A\n" ROWS, .error = "line 1: 2 fields"}, {"u,v,y\n", .error = "no rows"},
        {"", .error = "empty"}, {" \n\n", .error = "empty"});
}

TEST(decimal_marks_and_thousands)
{
    EXPECT_LOADS(
        {"u;v;y\n1,5;2;A\n3;4,5;B\n", .table = PLAIN, .note = "decimal comma"},
        {"1,5;2,5;0\n3,5;4,5;1\n", .table = "c1 c2 *c3 | 1.5 2.5 0 | 3.5 4.5 1 ."},
        {"u,v,y\n\"1,5\",2,A\n3,\"4,5\",B\n", .table = PLAIN},
        {"u,y\n\"1,234.5\",A\n\"12,34,567\",B\n", .table = "u *y | 1234.5 'A' | 1234567 'B' .",
         .note = "thousands"},
        {"u;v;y\n1.234;0,5;A\n2\u00A0000;1.000,5;B\n",
         .table = "u v *y | 1234 0.5 'A' | 2000 1000.5 'B' ."},
        {"u;y\n1,234;A\n2,500;B\n", .error = "line 2, column u: '1,234' may have a decimal mark"},
        {"u;y\n1,234;A\n2,500;B\n", .table = "u *y | 1.234 'A'", .options.decimal = ','},
        {"u;y\n1,234;A\n2,500;B\n", .table = "u *y | 1234 'A'", .options.decimal = '.'},
        {"u;y\n1.234;A\n987;B\n", .table = "u *y | 1.234 'A'", .note = "decimal comma"},
        {"u,v,y\n１．５,２,A\n3,4.5,B\n", .table = PLAIN},
        {"u;y\n1,5;A\n2.5;B\n3,5;A\n", .error = "'2.5'"},
        {"u,v,w,y\n$5,10%,−2 kg,A\n-$7.5,0,3 kg,B\n",
         .table = "u v w *y | 5 10 -2 'A' | -7.5 0 3 'B' .", .note = "kg in w"});
}

TEST(missing_values)
{
    EXPECT_LOADS({"a,b,c,d,e,f,g,y\n,?,NA,NaN,n/a,null,#N/A,A\n1,1,1,1,1,1,x,B\n",
                  .table = "a b c d e f g *y | ? ? ? ? ? ? ? 'A' | 1 1 1 1 1 1 'x' 'B' ."},
                 {"c,y\nNone,A\nNa,B\nNone,A\n", .table = "c *y | 'None' 'A' | 'Na' 'B'"},
                 {"u,c,y\n-,-,A\n-999.0,x,B\n1.5,x,A\n",
                  .table = "u c *y | ? ? 'A' | ? 'x' 'B' | 1.5",
                  .options.missing_words = WORDS("-", "-999")});
}

TEST(the_hint_pairs_each_language_with_an_encoding_that_reads_it)
{
    static const struct {
        const char *text, *encoding, *hint, *table;
    } files[] = {
        {"u,y\n1,\xCB\xAE\xCF\xC9\n", "gb18030", "gb18030 or big5 (Chinese)", "u *y | 1 '水仙' ."},
        {"u,y\n1,\x95\x5C\n", "cp932", "cp932 (Japanese)", "u *y | 1 '表' ."},
        {"u,y\n1,\xE4\xE0\n", "cp1251", "cp1251 (Cyrillic)", "u *y | 1 'да' ."},
        {"u,y\n1,\xB0\xA1\n", "cp949", "cp949 (Korean)", "u *y | 1 '가' ."},
        {"u,y\n1,\x9Cuf\n", "windows-1252", "`encoding windows-1252` (Western", "u *y | 1 'œuf' ."},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        EXPECT_LOADS({files[i].text, .error = files[i].hint},
                     {files[i].text, files[i].table, .options.encoding = files[i].encoding});
}

TEST(encodings)
{
    EXPECT_LOADS(
        {"u,y\n1,caf\u00E9\n2,cafe\u0301\n", .table = "u *y | 1 'caf\u00E9' | 2 'caf\u00E9' ."},
        {"u,y\n1,A\n2,caf\xE9\n",
         .error = "line 3 is not UTF-8 text: the file is binary, or needs `encoding"},
        {"u,y\n1,caf\xE9\n", .table = "u *y | 1 'café' .", .options.encoding = "latin1"},
        {"u,y\n1,\xFF\n", .error = "line 2 is not text in the encoding gbk",
         .options.encoding = "gbk"},
        {"u,y\n1,A\n", .error = "no encoding is called", .options.encoding = "klingon"});
    static const char wide[] = "\xFF\xFEu\0,\0y\0\n\0005\0,\0A\0";
    Path path = files_write("wide.csv", wide, sizeof wide - 1);
    load_expect_file(path.text, (LoadCase){.error = "encoding utf-16"});
    load_expect_file(path.text,
                     (LoadCase){.table = "u *y | 5 'A' .", .options.encoding = "utf-16"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_and_padding),
        cmocka_unit_test(separators),
        cmocka_unit_test(quotes),
        cmocka_unit_test(lines_above_the_table),
        cmocka_unit_test(header_or_none),
        cmocka_unit_test(header_of_the_wrong_length),
        cmocka_unit_test(ragged_rows_are_named),
        cmocka_unit_test(decimal_marks_and_thousands),
        cmocka_unit_test(missing_values),
        cmocka_unit_test(the_hint_pairs_each_language_with_an_encoding_that_reads_it),
        cmocka_unit_test(encodings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
