// Old Excel workbooks: one that xlwt wrote, and records put together by [MS-XLS] and [MS-CFB].
#include "support_load.h"
#include "unit.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define KINDS "tests/fixtures/kinds.xls"

typedef struct {
    char bytes[1024];
    size_t size;
} XlsBytes;

static void put_number(char *at, uint64_t value, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        at[i] = (char)(value >> 8 * i);
}

static void add_record(XlsBytes *book, unsigned type, const char *body, size_t size)
{
    put_number(book->bytes + book->size, type | size << 16, 4);
    memcpy(book->bytes + book->size + 4, body, size);
    book->size += 4 + size;
}

#define RECORD(book, type, body) add_record(book, type, body, sizeof(body) - 1)
#define BEGIN(book) RECORD(book, 0x809, "\0\6\0\0\0\0\0\0\0\0\0\0\0\0\0\0")
#define END(book) RECORD(book, 0x0A, "")
#define AT(row, column) row "\0" column "\0\0\0"
#define TWO "\0\0\0\0\0\0\0\x40"
#define ZERO "\0\0\0\0\0\0\0\0"

// Ends the workbook's own records, and begins a sheet with the header u, y.
static void begin_sheet(XlsBytes *book)
{
    RECORD(book, 0x85, "....\0\0\1\0S");
    put_number(book->bytes + book->size - 9, book->size + 4, 4);
    END(book);
    BEGIN(book);
    RECORD(book, 0x204, AT("\0", "\0") "\1\0\0u");
    RECORD(book, 0x204, AT("\0", "\1") "\1\0\0y");
}

static XlsBytes one_row(void)
{
    XlsBytes book = {0};
    BEGIN(&book);
    begin_sheet(&book);
    RECORD(&book, 0x203, AT("\1", "\0") TWO);
    RECORD(&book, 0x204, AT("\1", "\1") "\1\0\0P");
    return book;
}

static void expect(XlsBytes book, LoadCase expected)
{
    END(&book);
    load_expect_file(files_write("a.xls", book.bytes, book.size).text, expected);
}

TEST(every_kind_of_cell_is_read_from_the_first_visible_sheet)
{
    load_expect_file(KINDS, (LoadCase){.table = "a b <day> time flag *label | "
                                                "-3 1.25 1970-01-02 129600 'TRUE' 'cafés' | "
                                                "0.1234567 ? 1970-01-03 259200 'FALSE' '山s' .",
                                       .note = "#DIV/0! is a missing value: 1 cell, from row 3"});
    load_expect_file(KINDS, (LoadCase){.options.sheet = "x", .error = "it has kinds, formulas"});
}

TEST(formulas_give_their_saved_results)
{
    XlsBytes book = one_row();
    RECORD(&book, 0x06, AT("\2", "\0") TWO);
    RECORD(&book, 0x06, AT("\2", "\1") "\0\0\0\0\0\0\xFF\xFF");
    RECORD(&book, 0x4BC, "shared");
    RECORD(&book, 0x207, "\1\0\0Q");
    RECORD(&book, 0x06, AT("\3", "\0") "\2\0\7\0\0\0\xFF\xFF");
    RECORD(&book, 0x06, AT("\3", "\1") "\1\0\1\0\0\0\xFF\xFF");
    RECORD(&book, 0x06, AT("\4", "\0") "\3\0\0\0\0\0\xFF\xFF");
    RECORD(&book, 0x06, AT("\4", "\1") "\1\0\0\0\0\0\xFF\xFF");
    expect(book, (LoadCase){.table = "u *y | 2 'P' | 2 'Q' | ? 'TRUE' | ? 'FALSE' ."});
}

TEST(formulas_that_were_never_calculated_are_refused)
{
    load_expect_file(KINDS, (LoadCase){.options.sheet = "formulas",
                                       .error = "row 1, column 2 holds a formula that was never"});
    XlsBytes book = one_row();
    RECORD(&book, 0x06, AT("\2", "\0") ZERO);
    expect(book, (LoadCase){.error = "row 3, column 1 holds a formula"});

    book = (XlsBytes){0};
    BEGIN(&book);
    RECORD(&book, 0x1C1, ZERO); // Excel's mark
    begin_sheet(&book);
    RECORD(&book, 0x06, AT("\1", "\0") ZERO);
    RECORD(&book, 0x204, AT("\1", "\1") "\1\0\0P");
    expect(book, (LoadCase){.table = "u *y | 0 'P' ."});
}

TEST(cells_may_come_in_any_order_and_those_of_a_chart_do_not_count)
{
    XlsBytes book = one_row();
    RECORD(&book, 0x204, AT("\2", "\1") "\1\0\0Q");
    RECORD(&book, 0x27E, AT("\2", "\0") "\0\0\xF0\x3F");
    RECORD(&book, 0x27E, AT("\1", "\0") "\xEF\xFF\xFF\xFF"); // -5 hundredths
    BEGIN(&book);
    RECORD(&book, 0x203, AT("\2", "\0") TWO);
    END(&book);
    expect(book, (LoadCase){.table = "u *y | -0.05 'P' | 1 'Q' ."});
}

TEST(a_shared_string_may_change_its_width_in_the_next_record)
{
    XlsBytes book = {0};
    BEGIN(&book);
    RECORD(&book, 0xFC, "\2\0\0\0\2\0\0\0\3\0\4\2\0\0\0\xE9");
    RECORD(&book, 0x3C, "\1\x3D\xD8\0\xDE.");
    RECORD(&book, 0x3C, ".\1\0\0Q"); // the end of a pronunciation guide, and the next string
    begin_sheet(&book);
    RECORD(&book, 0x203, AT("\1", "\0") TWO);
    RECORD(&book, 0xFD, AT("\1", "\1") "\0\0\0\0");
    RECORD(&book, 0xFD, AT("\2", "\1") "\1\0\0\0");
    expect(book, (LoadCase){.table = "u *y | 2 'é😀' | ? 'Q' ."});
    RECORD(&book, 0xFD, AT("\3", "\1") "\2\0\0\0");
    expect(book, (LoadCase){.error = "damaged"});
}

TEST(excel_5_has_text_in_a_code_page)
{
    XlsBytes book = {0};
    BEGIN(&book);
    book.bytes[5] = 5;
    RECORD(&book, 0x42, "\xA8\3"); // 936
    RECORD(&book, 0x85, "\x2A\0\0\0\0\0\1S");
    END(&book);
    BEGIN(&book);
    RECORD(&book, 0x204, AT("\0", "\0") "\1\0u");
    RECORD(&book, 0x204, AT("\0", "\1") "\1\0y");
    RECORD(&book, 0x203, AT("\1", "\0") TWO);
    RECORD(&book, 0x204, AT("\1", "\1") "\2\0\xC9\xBD");
    expect(book, (LoadCase){.table = "u *y | 2 '山' ."});
    expect(book, (LoadCase){.table = "u *y | 2 'É½' .", .options.encoding = "windows-1252"});
}

enum { SECTOR = 512, SMALL_FILE = 5 * SECTOR };

// After the header come the table, the directory, the mini table and the mini sectors.
static void make_small_file(char file[SMALL_FILE], XlsBytes book)
{
    static const struct {
        size_t at, value;
    } numbers[] = {{0, 0xE011CFD0},
                   {30, 9},
                   {44, 1},
                   {48, 1},
                   {60, 2},
                   {2 * SECTOR + 76, 1},
                   {2 * SECTOR + 116, 3},
                   {2 * SECTOR + 120, SECTOR}};
    memset(file, 0, SMALL_FILE);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        put_number(file + numbers[i].at, numbers[i].value, 4);
    char *table = file + SECTOR, *entry = table + SECTOR + 128;
    char *mini_table = table + SECTOR + SECTOR;
    for (size_t i = 0; i < 8; i++) {
        put_number(table + 4 * i, 0xFFFFFFFE, 4);
        put_number(mini_table + 4 * i, i + 1, 4);
        entry[2 * i] = "Workbook"[i];
    }
    END(&book);
    put_number(entry + 68, UINT64_MAX, 8);
    put_number(entry + 120, book.size, 4);
    memcpy(mini_table + SECTOR, book.bytes, book.size);
}

TEST(a_small_workbook_lies_in_mini_sectors)
{
    char file[SMALL_FILE];
    make_small_file(file, one_row());
    load_expect_file(files_write("a.xls", file, sizeof file).text,
                     (LoadCase){.table = "u *y | 2 'P' ."});
    for (size_t size = 8; size < sizeof file; size += 101)
        load_expect_file(files_write("a.xls", file, size).text, (LoadCase){.error = "cut short"});

    file[2 * SECTOR + 128] = 'X';
    load_expect_file(files_write("a.xls", file, sizeof file).text,
                     (LoadCase){.error = "is not a workbook"});
    put_number(file + SECTOR + 4, 1, 4); // the directory follows itself
    load_expect_file(files_write("a.xls", file, sizeof file).text, (LoadCase){.error = "damaged"});
}

TEST(a_password_and_older_versions_are_named)
{
    XlsBytes book = {0};
    BEGIN(&book);
    RECORD(&book, 0x2F, ZERO);
    expect(book, (LoadCase){.error = "password"});
    book = (XlsBytes){0};
    RECORD(&book, 0x409, "\0\0\x10\0\0\0");
    expect(book, (LoadCase){.error = "before Excel 5"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_cell_is_read_from_the_first_visible_sheet),
        cmocka_unit_test(formulas_give_their_saved_results),
        cmocka_unit_test(formulas_that_were_never_calculated_are_refused),
        cmocka_unit_test(cells_may_come_in_any_order_and_those_of_a_chart_do_not_count),
        cmocka_unit_test(a_shared_string_may_change_its_width_in_the_next_record),
        cmocka_unit_test(excel_5_has_text_in_a_code_page),
        cmocka_unit_test(a_small_workbook_lies_in_mini_sectors),
        cmocka_unit_test(a_password_and_older_versions_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
