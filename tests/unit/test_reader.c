// The reader's quick ways give what the plain ones give.
#include "data/reader/short_number.h"
#include "data/table/label.h"
#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"
#include "knnlab/data/load.h"
#include "knnlab/data/table/date.h"
#include "unit.h"

#include <stdio.h>
#include <time.h>
#include <utf8proc.h>

#define PICK(random, array) ((array)[random_below(random, COUNT_OF(array))])

TEST(short_numbers_are_those_of_strtod)
{
    static const char bytes[] = "01234567890123456789012345678901234567890123456789...-e ";
    Random random = random_start(1, 0);
    size_t read = 0;
    for (int trial = 0; trial < 50000; trial++) {
        char text[SHORT_NUMBER_READS], *end;
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = bytes[random_below(&random, sizeof bytes - 1)];
        if (trial % 2)
            text[0] = '-';
        size_t length = random_below(&random, 19);
        double number;
        if (!short_number_read(text, text + length, '.', &number))
            continue;
        text[length] = '\0';
        double expected = strtod(text, &end) + 0.0;
        require(length && !*end && number == expected && !signbit(number) == !signbit(expected),
                "'%s' was read as %.17g", text, number);
        read++;
    }
    assert_true(read > 10000);
}

TEST(plain_dates_are_those_of_timegm)
{
    Random random = random_start(2, 0);
    for (int trial = 0; trial < 10000; trial++) {
        int day = 1 + (int)random_below(&random, 31);
        struct tm parts = {.tm_year = (int)random_below(&random, 701) - 400,
                           .tm_mon = (int)random_below(&random, 12),
                           .tm_mday = day,
                           .tm_hour = (int)random_below(&random, 24),
                           .tm_min = (int)random_below(&random, 60),
                           .tm_sec = (int)random_below(&random, 60)};
        char text[32];
        strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", &parts);
        double days = NAN, expected = (double)timegm(&parts) / 86400;
        bool exists = parts.tm_mday == day;
        require(date_parse(text, DATE_ISO, &days) == exists, "%s is misjudged", text);
        require(!exists || days == expected, "%s is day %.17g", text, days);
    }
}

TEST(an_invalid_byte_is_found_wherever_it_is)
{
    char text[300];
    for (size_t at = 2; at < sizeof text; at++) {
        memset(text, 'a', sizeof text);
        text[at - 2] = '\xC3';
        text[at - 1] = '\xA9';
        Span all = {text, text + sizeof text};
        assert_ptr_equal(label_first_invalid(all), all.end);
        text[at] = at % 2 ? '\0' : '\xA9';
        assert_ptr_equal(label_first_invalid(all), text + at);
    }
}

TEST(invalid_bytes_are_those_of_utf8proc)
{
    static const int32_t characters[] = {'a',    0x7F,   0x80,   0x7FF,   0x800,
                                         0xD7FF, 0xE000, 0xFFFF, 0x10000, 0x10FFFF};
    static const uint8_t faults[] = {0,    'a',  0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0,
                                     0xC1, 0xC2, 0xE0, 0xED, 0xF0, 0xF4, 0xF5, 0xFF};
    Random random = random_start(4, 0);
    for (int trial = 0; trial < 10000; trial++) {
        uint8_t text[404] = {0};
        ptrdiff_t size = (ptrdiff_t)random_below(&random, 400), valid = 0, length;
        for (ptrdiff_t at = 0; at < size;)
            at += utf8proc_encode_char(PICK(&random, characters), text + at);
        text[random_below(&random, sizeof text)] = PICK(&random, faults);
        int32_t character;
        while ((length = utf8proc_iterate(text + valid, size - valid, &character)) > 0 && character)
            valid += length;
        Span all = {(char *)text, (char *)text + size};
        assert_ptr_equal(label_first_invalid(all), text + valid);
    }
}

// After a Latin letter, a kana and a Hangul syllable, each of which some characters combine with.
TEST(labels_are_composed_as_by_utf8proc)
{
    static const char *const bases[] = {"e", "\u304B", "\uAC00"};
    Buffer scratch = {0};
    for (int32_t character = 0x80; character < 0xFFFF; character++) {
        if (utf8proc_category(character) == UTF8PROC_CATEGORY_ZS || character == 0x200B ||
            character == 0xFEFF || !utf8proc_codepoint_valid(character))
            continue;
        for (size_t i = 0; i < COUNT_OF(bases); i++) {
            char text[8] = {0};
            utf8proc_encode_char(character, (uint8_t *)stpcpy(text, bases[i]));
            char *expected = (char *)utf8proc_NFC((uint8_t *)text);
            Span label = span_of(text);
            require(label_tidy(&label, &scratch, &(Error){0}) &&
                        span_equal(label, span_of(expected)),
                    "U+%04X is composed wrongly", character);
            free(expected);
        }
    }
    buffer_free(&scratch);
}

enum { ROWS = 6000 };

typedef struct {
    const char *written, *label; // the label is NULL for a missing value
} Spelling;

// The last two make a block irregular. The lines inside quotes look like rows.
static const Spelling SPELLINGS[] = {
    {"plain", "plain"},
    {"\"plain\"", "plain"},
    {" plain\t", "plain"},
    {"' plain'", "plain"},
    {"", NULL},
    {"\"\"", NULL},
    {"NA", NULL},
    {"\"a,\"\"b\"\"\"", "a,\"b\""},
    {"\"x\n1,y,z\n2,y,z\n3,y,\"", "x\n1,y,z\n2,y,z\n3,y,"},
    {"sixteen bytes and one end", "sixteen bytes and one end"},
    {"sixteen bytes and two end", "sixteen bytes and two end"},
    {"e\u0301", "\u00E9"},
    {"\u00E9", "\u00E9"},
    {"5\" disk", "5\" disk"},
    {" \"p,q\" ", "p,q"},
};

typedef struct {
    char *text;
    size_t size;
    const char *labels[ROWS];
    size_t last_line; // where the last row begins
} Sample;

// One row in `rarity` is irregular or follows a comment. The second column has many words.
static void write_sample(Sample *sample, size_t rarity, const char *last_number)
{
    static const char *const line_ends[] = {"\n", "\n", "\r\n", "\n\n"};
    Random random = random_start(3, rarity);
    FILE *file = open_memstream(&sample->text, &sample->size);
    require(file, "no memory");
    fputs("x,code,label", file);
    for (size_t row = 0; row < ROWS; row++) {
        bool is_odd = random_below(&random, rarity) == 0;
        fputs(is_odd && row % 2 ? "\n# a \"comment\n" : PICK(&random, line_ends), file);
        Spelling word = SPELLINGS[random_below(&random, COUNT_OF(SPELLINGS) - (is_odd ? 0 : 2))];
        sample->labels[row] = word.label;
        fflush(file);
        sample->last_line = 1;
        for (size_t i = 0; row + 1 == ROWS && i < sample->size; i++)
            sample->last_line += sample->text[i] == '\n';
        if (row + 1 == ROWS && last_number)
            fputs(last_number, file);
        else
            fprintf(file, "%zu.25", row);
        fprintf(file, ",w%zu,%s", row % 2500, word.written);
    }
    fclose(file);
}

static Table *load_sample(const Sample *sample, size_t workers, Error *error)
{
    Arena arena = {0};
    parallel_set_workers(workers);
    Table *table = load_bytes("sample", (Span){sample->text, sample->text + sample->size},
                              &(LoadOptions){0}, &(LoadReport){.arena = &arena}, error);
    arena_free(&arena);
    return table;
}

static void check_sample(const Sample *sample, const Table *table)
{
    assert_int_equal(table->rows, ROWS);
    assert_int_equal(table->columns[1].level_count, 2500);
    assert_true(table->columns[2].has_missing);
    double levels = 0;
    for (size_t row = 0; row < ROWS; row++) {
        const double *cells = table_row(table, row);
        NumberText buffer;
        assert_true(cells[0] == (double)row + 0.25 && cells[1] == (double)(row % 2500));
        assert_string_equal(table_text(table, row, 2, &buffer),
                            sample->labels[row] ? sample->labels[row] : "?");
        assert_false(cells[2] > levels); // they come in order of first appearance
        levels += cells[2] == levels;
    }
    const Column *last = &table->columns[2];
    for (size_t level = 0; level < last->level_count; level++)
        for (size_t other = 0; other < level; other++)
            assert_string_not_equal(last->levels[level], last->levels[other]);
}

TEST(blocks_give_the_rows_that_were_written)
{
    static const size_t rarities[] = {3, 700, 2000, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(rarities); i++) {
        Sample sample;
        write_sample(&sample, rarities[i], NULL);
        for (size_t workers = 1; workers <= 3; workers += 2) {
            Error error;
            Table *table = load_sample(&sample, workers, &error);
            require(table, "%s", error.message);
            check_sample(&sample, table);
            table_release(table);
        }
        free(sample.text);
    }
}

TEST(a_fault_in_a_late_block_has_its_line)
{
    static const char *const faults[] = {"1.O", "1,2", "\"1\n"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        Sample sample;
        Error error;
        char place[32];
        write_sample(&sample, 700, faults[i]);
        assert_null(load_sample(&sample, 3, &error));
        snprintf(place, sizeof place, "line %zu", sample.last_line);
        assert_contains(error.message, place);
        free(sample.text);
    }
}

// The last row changes how the first three columns are read. The last three have many words.
TEST(late_dates_and_words_give_a_column_its_kind)
{
    Sample sample;
    FILE *file = open_memstream(&sample.text, &sample.size);
    require(file, "no memory");
    fputs("empty,dates,codes,a,b,c\n", file);
    for (size_t row = 0; row < ROWS; row++)
        fprintf(file, ",1970-01-%02zu,%s,w%zu,w%zu,w%zu\n", 1 + row % 31,
                row % 2 ? "1970-01-01" : "", row, row / 2, row % 5000);
    fputs("1970-01-03 12:00:00,1970-02-30,never,x,x,x\n", file);
    fclose(file);
    for (size_t workers = 1; workers <= 3; workers += 2) {
        Error error;
        Table *table = load_sample(&sample, workers, &error);
        require(table, "%s", error.message);
        for (size_t row = 0; row < ROWS; row++) {
            const double *cells = table_row(table, row);
            assert_true(isnan(cells[0]) && cells[1] == (double)(row % 31));
            assert_true(row % 2 ? cells[2] == 0 : isnan(cells[2]));
            assert_true(cells[3] == (double)row && cells[4] == floor((double)row / 2));
            assert_true(cells[5] == (double)(row % 5000));
        }
        assert_true(table_row(table, ROWS)[0] == 2.5 && isnan(table_row(table, ROWS)[1]));
        assert_non_null(table->columns[0].date_format);
        assert_int_equal(table->columns[2].level_count, 2);
        table_release(table);
    }
    free(sample.text);
}

// Each word has one piece that must be rewritten, at every place in words of many lengths.
TEST(a_word_is_tidied_whatever_its_length)
{
    static const Spelling pieces[] = {{"\"\"", "\""}, {"e\u0301", "\u00E9"}};
    static const char padding[] = "abcdefghijklmnopqrstuvwxyz";
    enum { SIDE = sizeof padding, WORDS = 2 * SIDE * SIDE };
    Sample sample;
    FILE *file = open_memstream(&sample.text, &sample.size);
    require(file, "no memory");
    fputs("word,y\n", file);
    for (int row = 0; row < 2 * WORDS; row++)
        fprintf(file, "\"%.*s%s%.*s\",%d\n", row / 2 % SIDE, padding, pieces[row % 2].written,
                row / 2 / SIDE % SIDE, padding, row % 3);
    fclose(file);
    Error error;
    Table *table = load_sample(&sample, 2, &error);
    require(table, "%s", error.message);
    assert_int_equal(table->columns[0].level_count, WORDS);
    for (int row = 0; row < 2 * WORDS; row++) {
        char label[3 * SIDE];
        snprintf(label, sizeof label, "%.*s%s%.*s", row / 2 % SIDE, padding, pieces[row % 2].label,
                 row / 2 / SIDE % SIDE, padding);
        assert_true(table_row(table, (size_t)row)[0] == row % WORDS);
        assert_string_equal(table->columns[0].levels[row % WORDS], label);
    }
    table_release(table);
    free(sample.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_numbers_are_those_of_strtod),
        cmocka_unit_test(plain_dates_are_those_of_timegm),
        cmocka_unit_test(an_invalid_byte_is_found_wherever_it_is),
        cmocka_unit_test(invalid_bytes_are_those_of_utf8proc),
        cmocka_unit_test(labels_are_composed_as_by_utf8proc),
        cmocka_unit_test(late_dates_and_words_give_a_column_its_kind),
        cmocka_unit_test(a_word_is_tidied_whatever_its_length),
        cmocka_unit_test(blocks_give_the_rows_that_were_written),
        cmocka_unit_test(a_fault_in_a_late_block_has_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
