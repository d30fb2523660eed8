// The formats other than delimited text.
#include "support_load.h"
#include "unit.h"

#include <endian.h>
#include <stdio.h>
#include <zlib.h>

#define ARFF                                                                                       \
    "% remark\n@RELATION r\n@attribute 'a b' REAL\n@attribute c {1, 'x y', NA}\n@attribute "       \
    "kind{no,yes}\n@data\n"

TEST(arff)
{
    EXPECT_LOADS({ARFF "1.5,'x y',no % why\n\n%\n?, NA, \"yes\"\n2,1,?\n",
                  .table = "a b c *kind | 1.5 'x y' 'no' | ? 'NA' 'yes' | 2 '1' ? ."},
                 {ARFF "{0 2, 2 yes}\n{}\n", .table = "a b c *kind | 2 '1' 'yes' | 0 '1' 'no' ."},
                 {"@relation r\n@attribute s string\n@attribute y integer\n@data\n'it\\'s',1\n",
                  .table = "s *y | 'it's' 1 .", .note = "taken as amounts"},
                 {ARFF "1,1,no\n1,1,maybe\n", .error = "line 8, column kind: 'maybe' is not among"},
                 {ARFF "one,1,no\n", .error = "'one' is not a number"},
                 {ARFF "1,no\n", .error = "line 7: 2 values for 3 attributes"},
                 {ARFF "{3 1}\n", .error = "'3' is not a rising attribute number"},
                 {ARFF "1,1,no,{2}\n", .error = "weights"},
                 {"@relation r\n@attribute bag relational\n@data\n",
                  .error = "line 2: the attribute's type"},
                 {"@relation r\n@attribute u real\n", .error = "no @data"});
}

TEST(arff_values_stay_as_declared)
{
#define MARKS                                                                                      \
    "@relation r\n@attribute u real\n@attribute y {'?', 'a ', a, '\\351\\u00E9', ''}\n@data\n"
    EXPECT_LOADS({MARKS "1,'?'\n2,?\n' 3','a '\n'?',a%why\n5,'\\351\\351'\n6,''\n",
                  .table = "u *y | 1 '?' | 2 ? | 3 'a ' | ? 'a' | 5 'éé' | 6 '\'\'' ."},
                 {ARFF "1,1,'?'\n2,1,no\n", .table = "a b c *kind | 1 '1' ? | 2 '1' 'no' ."},
                 {"@relation r\n@attribute u {5%, 9%}\n@data\n", .error = "line 2: a % begins"});
}

TEST(keel)
{
#define KEEL                                                                                       \
    "@relation r\n@attribute y {p, q}\n@attribute u real [0, 9]\n@attribute v integer[0,9]\n"
    EXPECT_LOADS(
        {KEEL "@inputs u\n@outputs y\n@data\np, <null>, 2\n<null>, 3, 4\n",
         .table = "*y u <v> | 'p' ? 2 | ? 3 4 ."},
        {KEEL "@input u, v\n@data\np, 1, 2\n", .table = "*y u v | 'p' 1 2 ."},
        {KEEL "@output z\n@data\np, 1, 2\n", .error = "line 5: no attribute is called 'z'"});
}

TEST(quoting_of_other_programs)
{
    EXPECT_LOADS(
        {"\"u\" \"y\"\n1.5 \"3\\\" nail\"\n2.5 \"\\\"A\\\"\"\n",
         .table = "u *y | 1.5 '3\" nail' | 2.5 '\"A\"' ."},
        {"\"u\",\"y\"\n1.5,\"C:\\\"\n2.5,\"D:\\\"\n", .table = "u *y | 1.5 'C:\\' | 2.5 'D:\\' ."},
        {"\"u;y\"\r\n\"1,5;A\"\r\n\"2,5;B\"\r\n", .table = "u *y | 1.5 'A' | 2.5 'B' ."},
        {"u,y\n\"1.5,\"\"A, B\"\"\"\n2.5,C\n", .table = "u *y | 1.5 'A, B' | 2.5 'C' ."},
        {"u\ty\n7\t1.5\tA\n2\t2.5\tB\n", .table = "<c1> u *y | 7 1.5 'A' | 2 2.5 'B' ."},
        {"u,y\n7,5,A\n2,5,B\n", .error = "the header has 2 names"});
}

TEST(a_query_of_gaps_is_a_row)
{
    Arena arena = {0};
    LoadReport report = {.arena = &arena};
    LoadOptions options = {0};
    Error error;
    const Table *data = load_bytes("data", span_of("u,v,y\n1,2,A\n"), &options, &report, &error);
    const char *texts[] = {"u,v\n,\n\n3,4\n,\n", ",\n3,4\n\"\",\"\"\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const Table *queries = load_queries(files_write_text("q.csv", texts[i]).text, data,
                                            (bool[]){true, true, false}, &options, &report, &error);
        assert_string_equal(load_describe(queries, &arena), "u v *y | ? ? ? | 3 4 ? | ? ? ? .");
        table_release(queries);
    }
    table_release(data);
    arena_free(&arena);
}

TEST(the_last_letter_is_converted)
{
    EXPECT_LOADS({"u,y\n1,dog", .table = "u *y | 1 'dog' .", .options.encoding = "windows-1258"});
}

TEST(libsvm)
{
    EXPECT_LOADS({"-1\n+1 1:0.5 3:-2 # why\n-1 qid:4 2:1e1\n",
                  .table = "c1 c2 c3 *label | 0 0 0 -1 | 0.5 0 -2 1 | 0 10 0 -1 ."},
                 {"1 0:5 1:6\n", .table = "c0 c1 *label | 5 6 1 ."},
                 {"1 2:5\n", .test_text = "2 1:7\n", .table = "c1 c2 *label | 0 5 1 || 7 0 2 ."},
                 {"1 1:5\n", .test_text = "2 1:7 4:1\n", .table = "c1 *label | 5 1 || 7 2 .",
                  .note = "index 4"},
                 {"1 1:5 2:6\n", .test_text = "2 0:7 1:1\n",
                  .error = "from 0 to 1, but those of the data from 1 to 2"},
                 {"1 0:5 1:6\n", .test_text = "2 1:7 2:1\n", .error = "the same first index"},
                 {"1 1:nan 2:3\n0 1:2\n", .table = "c1 c2 *label | ? 3 1 | 2 0 0 ."},
                 {"1 1:5\n1 2:1 1:1\n", .error = "line 2: the indices must rise"},
                 {"1 1:5\n1 7\n", .error = "'7' is not a pair"},
                 {"1 99999999999999999999:1\n", .error = "limit of 100000"});
}

TEST(orange)
{
    EXPECT_LOADS(
        {"who\tkind\tlegs\tw\nstring\td\t2 4\tc\nmeta\tclass\n"
         "ann\t0\t2\t1.5\n",
         .table = "<who> *kind legs w | 'ann' '0' '2' 1.5 ."},
        {"u\tv\nc\td\n\t\n1\t2\n", .table = "u *v | 1 '2' ."},
        {"Title\n\nu;v\nd;c\nclass;\n1;2\n", .table = "*u v | '1' 2 ."},
        {"u\tv\nd\tc\n \nclass\t\n1\t2\n", .table = "*u v | '1' 2 ."},
        {"cD#kind\tC#u\ti#note\n0\t1.5\t7\n", .table = "*kind u <note> | '0' 1.5 7 ."},
        {"c#y\ti#leak\tu\tv\tC#4\tw\nA\t1\t2\t~\t4\t5\nB\t1\t2\t3\t4\t5\n",
         .table = "*y <leak> u v C#4 w | 'A' 1 2 ? 4 5 |"},
        {"u\tv\ty\nc\tc\td\nunit=in\\ m\t\tclass a=b\n1\t.\tnull\n2\t3\n",
         .table = "u v *y | 1 ? 'null' | 2 3 ? ."},
        {"u,y\nbig small,no not\\ yet\n,\nbig,not yet\n", .table = "u *y | 'big' 'not yet' ."},
        {"u,y\nNew York,San Jose\n,\nOslo,Rome\n", .table = "u *y | 'New York' 'San Jose' |"},
        {"a\tb\nc\td\nc\tc\nd\tc\n", .table = "a *b | 'c' 'd' | 'c' 'c' | 'd' 'c' ."});
}

#define TEXT_CELL(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define NAMES_ROW "<row>" TEXT_CELL("u") TEXT_CELL("y") "</row>"

static void expect_workbook(WorkbookParts parts, LoadCase expected)
{
    load_expect_file(files_write_workbook("book.xlsx", parts).text, expected);
}

TEST(xlsx_cells)
{
    expect_workbook(
        (WorkbookParts){
            .strings = "<si><r><t>a,</t></r><r><t>\"b\"</t></r><rPh><t>aid</t></rPh></si>",
            .first = "<row r='1'>" TEXT_CELL("Title") "</row><row r='3'>" TEXT_CELL("u") TEXT_CELL(
                "v") TEXT_CELL("y") "</row>"
                                    "<row><c><f>1+1</f><v>2</v></c><c t='b'><v>1</v></c><c "
                                    "t='s'><v>0</v></c></row>"
                                    "<x:row r='9'><x:c r='A9' t='e'><x:v>#N/A</x:v></x:c><x:c "
                                    "r='C9' t='str'><x:v>z</x:v></x:c></x:row>"
                                    "<row><c><v>1E-3</v></c></row>"},
        (LoadCase){.table = "u v *y | 2 'TRUE' 'a,\"b\"' | ? ? 'z' | 0.001 ? ? ."});
    expect_workbook(
        (WorkbookParts){.first = NAMES_ROW "<row>" TEXT_CELL("0,5") "<c><v>1.234</v></c></row>"},
        (LoadCase){.table = "u *y | 0.5 1.234 ."});
    expect_workbook((WorkbookParts){.first = NAMES_ROW
                                    "<row><c><v>1.5</v></c><c><v>0</v></c></row><row r='7'><c "
                                    "t='e'><v>#DIV/0!</v></c><c><v>0</v></c></row>"},
                    (LoadCase){.table = "u *y | 1.5 0 | ? 0 .", .note = "1 cell, from row 7"});
    expect_workbook((WorkbookParts){.first = NAMES_ROW "<row><c><f>1+1</f><v/></c></row>"},
                    (LoadCase){.error = "never calculated"});
    expect_workbook((WorkbookParts){.first = "<row><c t='s'><v>5</v></c></row>"},
                    (LoadCase){.error = "damaged"});
    expect_workbook((WorkbookParts){.first = "<row>"}, (LoadCase){.error = "damaged"});
}

TEST(xlsx_text)
{
    expect_workbook(
        (WorkbookParts){
            .strings = "<si><t>a_x0020_b_x005F_x0041__xD83D__xDE00_</t></si>",
            .first = NAMES_ROW
            "<row><c t='inlineStr'><v>7</v><is><t>7</t></is></c><c t='s'><v>0</v></c></row>"},
        (LoadCase){.table = "u *y | 7 'a b_x0041_\U0001F600' ."});
    expect_workbook(
        (WorkbookParts){.first =
                            NAMES_ROW "<row><c><v>1</v></c><c><v>1.125</v></c></row>"
                                      "<row><c><v>2</v></c><c><v>5.0999999999999996</v></c></row>"},
        (LoadCase){.table = "u *y | 1 '1.125' | 2 '5.1' .", .options.categorical = WORDS("y")});
    expect_workbook(
        (WorkbookParts){
            .first = NAMES_ROW "<row>" TEXT_CELL("d") TEXT_CELL(
                "continuous") "</row>"
                              "<row>" TEXT_CELL(
                                  "class") "</row><row><c><v>1</v></c><c><v>2</v></c></row>"},
        (LoadCase){.table = "*u y | '1' 2 ."});
}

TEST(xlsx_formulas_without_results)
{
    WorkbookParts parts = {.first =
                               NAMES_ROW "<row><c><v>1</v></c><c><f>A2-1</f><v>0</v></c></row>"};
    expect_workbook(parts, (LoadCase){.table = "u *y | 1 0 ."});
    parts.sheets = "<sheet name='Data' r:id='first'/><calcPr fullCalcOnLoad='1'/>";
    expect_workbook(parts, (LoadCase){.error = "row 2, column 2 holds a formula"});
    expect_workbook((WorkbookParts){.first = NAMES_ROW "<row><c t='str'><f>B1</f></c></row>"},
                    (LoadCase){.error = "never calculated"});
}

// A day and a quarter is 108,000 seconds.
TEST(xlsx_durations)
{
    expect_workbook(
        (WorkbookParts){.styles = "<numFmt numFmtId='164' formatCode='[h]:mm'/><cellXfs><xf "
                                  "numFmtId='164'/><xf numFmtId='47'/></cellXfs>",
                        .first = NAMES_ROW
                        "<row><c><v>1.25</v></c><c s='1'><v>0.0001108796296296296</v></c></row>"},
        (LoadCase){.table = "u *y | 108000 9.58 .", .note = "seconds"});
}

// 1 January 2000 is day 36526, or 35064 where the days count from 1904.
TEST(xlsx_dates)
{
    WorkbookParts parts = {
        .styles = "<numFmt numFmtId='164' formatCode='[Red]0 \"days\"'/>"
                  "<numFmt numFmtId='165' formatCode='d/m/yy h:mm'/>"
                  "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
                  "<cellXfs><xf numFmtId='164'/><xf numFmtId='14'/><xf numFmtId='165'/></cellXfs>",
        .first = "<row>" TEXT_CELL("u") TEXT_CELL("v") TEXT_CELL(
            "y") "</row>"
                 "<row><c><v>7</v></c><c s='1'><v>36526</v></c><c s='2'><v>36526.75</v></c></row>"};
    expect_workbook(parts, (LoadCase){.table = "u v *y | 7 '2000-01-01' '2000-01-01 18:00:00' ."});
    parts.sheets = "<workbookPr date1904='1'/><sheet name='Data' r:id='first'/>";
    expect_workbook(parts, (LoadCase){.table = "u v *y | 7 '2004-01-02'"});
}

TEST(xlsx_sheets)
{
    WorkbookParts parts = {
        .sheets = "<sheet name='Notes' r:id='first'/><sheet name='My data' r:id='second'/>",
        .first = "<row>" TEXT_CELL("Read me") "</row>",
        .second = NAMES_ROW "<row><c><v>1</v></c><c><v>2</v></c></row>"};
    expect_workbook(parts, (LoadCase){.error = "`sheet NAME` reads another: \"My data\""});
    expect_workbook(parts, (LoadCase){.table = "u *y | 1 2 .", .options.sheet = "my DATA"});
    expect_workbook(parts, (LoadCase){.error = "it has Notes", .options.sheet = "other"});
    parts.sheets =
        "<sheet name='Notes' state='hidden' r:id='first'/><sheet name='B' r:id='second'/>";
    expect_workbook(parts, (LoadCase){.table = "u *y | 1 2 ."});
    parts.sheets = "<sheet name='Chart' r:id='chart'/><sheet name='B' r:id='second'/>";
    expect_workbook(parts, (LoadCase){.table = "u *y | 1 2 ."});
}

#define BYTES(literal) literal, sizeof(literal) - 1
#define TWO_IMAGES                                                                                 \
    "\0\0\10\3"                                                                                    \
    "\0\0\0\2"                                                                                     \
    "\0\0\0\1"                                                                                     \
    "\0\0\0\2"
#define TWO_LABELS                                                                                 \
    "\0\0\10\1"                                                                                    \
    "\0\0\0\2"

TEST(idx)
{
    Path images = files_write_gzip("a-images-idx3-ubyte.gz", BYTES(TWO_IMAGES "\0\377\1\2"));
    load_expect_file(images.text, (LoadCase){.error = "a-labels-idx1-ubyte.gz: no such file"});
    Path labels = files_write("a-labels-idx1-ubyte", BYTES(TWO_LABELS "\7\11"));
    load_expect_file(
        images.text,
        (LoadCase){.table = "pixel1 pixel2 *label | 0 255 7 | 1 2 9 || 0 255 7 | 1 2 9 .",
                   .options.test_path = images.text});
    load_expect_file(labels.text, (LoadCase){.error = "load the images file"});

    files_write("b-labels", BYTES("\0\0\10\1"
                                  "\0\0\0\1"
                                  "\5"));
    load_expect_file(files_write("b-images", BYTES("\0\0\15\2"
                                                   "\0\0\0\1"
                                                   "\0\0\0\1"
                                                   "\277\300\0\0"))
                         .text,
                     (LoadCase){.table = "pixel1 *label | -1.5 5 ."});
    load_expect_file(files_write("b-images", BYTES(TWO_IMAGES "\0\0\0\0")).text,
                     (LoadCase){.error = "one label for each of 2 images"});
    load_expect_file(files_write("b-images", BYTES(TWO_IMAGES "\0")).text,
                     (LoadCase){.error = "promises 20 bytes, but it has 17"});
    load_expect_file(files_write("b-images", BYTES("\0\0\10\2"
                                                   "\377\377\377\377"
                                                   "\0\0\0\1"))
                         .text,
                     (LoadCase){.error = "limit"});
}

TEST(gzip)
{
    load_expect_file(files_write_gzip("a.gz", BYTES("u,y\n1,A\n")).text,
                     (LoadCase){.table = "u *y | 1 'A' ."});
    load_expect_file(files_write_gzip("a.gz", BYTES(ARFF "1,1,no\n")).text,
                     (LoadCase){.table = "a b c *kind | 1 '1' 'no' ."});
    load_expect_file(files_write("a.gz", BYTES("\x1F\x8B\10\0\0\0\0\0\0\3")).text,
                     (LoadCase){.error = "cut short"});
}

static Path append(Path path, const void *bytes, size_t size)
{
    FILE *file = fopen(path.text, "a");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

// Its checksum and its length are the last eight bytes.
TEST(gzip_with_a_wrong_or_short_end)
{
    static const char stored[] = "\x1F\x8B\10\0\0\0\0\0\0\3\1\10\0\367\377u,y\n1,A\n";
    uint32_t end[] = {htole32((uint32_t)crc32(0, (const Bytef *)"u,y\n1,A\n", 8)), htole32(8)};
    for (size_t kept = 0; kept <= sizeof end; kept++)
        load_expect_file(append(files_write("a.gz", stored, sizeof stored - 1), end, kept).text,
                         kept < sizeof end ? (LoadCase){.error = "cut short"}
                                           : (LoadCase){.table = "u *y | 1 'A' ."});
    end[0] ^= 1;
    load_expect_file(append(files_write("a.gz", stored, sizeof stored - 1), end, sizeof end).text,
                     (LoadCase){.error = "damaged"});
}

TEST(gzip_with_padding)
{
    Path path = append(files_write_gzip("a.gz", BYTES("u,y\n1,A\n")), BYTES("\0\0\0"));
    gzFile more = gzopen(path.text, "a");
    assert_true(more && gzputs(more, "2,B\n") > 0 && gzclose(more) == Z_OK);
    load_expect_file(path.text, (LoadCase){.table = "u *y | 1 'A' | 2 'B' ."});
    load_expect_file(append(path, BYTES("3,C\n")).text,
                     (LoadCase){.error = "4 bytes that are not"});
}

TEST(other_files_are_refused_by_name)
{
    EXPECT_LOADS({"\xD0\xCF\x11\xE0", .error = "cut short"}, {"PAR1\x15", .error = "Parquet"},
                 {"\n\n<!DOCTYPE html>\n", .error = "HTML page"},
                 {"[{\"u\": 1, \"y\": 2}]", .error = "JSON"}, {"PK\3\4", .error = "damaged"},
                 {"u,y\n1,A\n", .error = "no sheets", .options.sheet = "a"});
    load_expect_file(files_write("a", BYTES("u,y\n1,\0")).text,
                     (LoadCase){.error = "line 2 holds a NUL"});
    load_expect_file(files_path("").text, (LoadCase){.error = "folder"});
    load_expect_file(files_path("caf\xE9").text, (LoadCase){.error = "caf?: no such file"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arff),
        cmocka_unit_test(arff_values_stay_as_declared),
        cmocka_unit_test(keel),
        cmocka_unit_test(quoting_of_other_programs),
        cmocka_unit_test(a_query_of_gaps_is_a_row),
        cmocka_unit_test(the_last_letter_is_converted),
        cmocka_unit_test(libsvm),
        cmocka_unit_test(xlsx_text),
        cmocka_unit_test(xlsx_formulas_without_results),
        cmocka_unit_test(xlsx_durations),
        cmocka_unit_test(gzip_with_a_wrong_or_short_end),
        cmocka_unit_test(gzip_with_padding),
        cmocka_unit_test(orange),
        cmocka_unit_test(xlsx_cells),
        cmocka_unit_test(xlsx_dates),
        cmocka_unit_test(xlsx_sheets),
        cmocka_unit_test(idx),
        cmocka_unit_test(gzip),
        cmocka_unit_test(other_files_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
