#include "support_load.h"

#include "unit.h"

const char *load_describe(const Table *table, Arena *arena)
{
    enum { MOST_ROWS_SHOWN = 50 };
    Strings words = {0};
    for (size_t column = 0; column < table->column_count; column++) {
        const Column *own = &table->columns[column];
        strings_format(&words, arena, own->exclusion ? "<%s%s>" : "%s%s",
                       column == table->target ? "*" : "", own->name);
    }
    for (size_t row = 0; row < table->rows + table->test_rows && row < MOST_ROWS_SHOWN; row++) {
        strings_add(&words, arena, row == table->rows ? "||" : "|");
        for (size_t column = 0; column < table->column_count; column++) {
            NumberText buffer;
            bool text =
                table->columns[column].kind == COLUMN_TEXT && !isnan(table_row(table, row)[column]);
            strings_format(&words, arena, text ? "'%s'" : "%s",
                           table_text(table, row, column, &buffer));
        }
    }
    return arena_format(arena, "%s .", strings_join(words, " ", arena));
}

void load_expect_file(const char *path, LoadCase expected)
{
    Arena arena = {0};
    LoadReport report = {.arena = &arena};
    Error error;
    const Table *table = load_file(path, &expected.options, &report, &error);
    const char *input = expected.text ? expected.text : path;
    const char *outcome = table ? load_describe(table, &arena)
                                : arena_format(&arena, "%s; %s", error.message, error.hint);
    if (expected.error)
        require(!table && strstr(outcome, expected.error), "%s\ngave %s\nnot the error %s", input,
                outcome, expected.error);
    else
        require(table && strncmp(outcome, expected.table, strlen(expected.table)) == 0,
                "%s\ngave %s\nnot  %s", input, outcome, expected.table);
    const char *notes = strings_join(report.notes, "\n", &arena);
    require(!expected.note || strstr(notes, expected.note), "%s\nhas no note '%s' in: %s", input,
            expected.note, notes);
    table_release(table);
    arena_free(&arena);
}

void load_expect(const LoadCase *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        LoadCase expected = cases[i];
        Path test = files_write_text("test.csv", expected.test_text ? expected.test_text : "");
        expected.options.test_path = expected.test_text ? test.text : NULL;
        Path data = files_write_text(expected.name ? expected.name : "data.csv", expected.text);
        load_expect_file(data.text, expected);
    }
}
