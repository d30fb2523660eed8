#include "roster.h"

#include "commands/class/answer.h"
#include "commands/data/reading.h"
#include "knnlab/base/dictionary.h"
#include "knnlab/report/canvas.h"

#include <math.h>

enum { LONGEST_ID = 100 };

static const char *cell_text(const Table *table, size_t row, size_t column)
{
    double cell = table_row(table, row)[column];
    return isnan(cell) ? "" : table->columns[column].levels[(size_t)cell];
}

static bool is_column_name(const char *text, Arena *arena)
{
    static const char *const names[] = {"id",       "ids",   "student", "students", "studentid",
                                        "name",     "names", "surname", "user",     "userid",
                                        "username", "login", "email",   "number",   NULL};
    if (strpbrk(text, "0123456789@"))
        return false;
    char *rest = arena_format(arena, "%s", text);
    for (const char *word; (word = strsep(&rest, " _-."));)
        if (span_among(span_of(word), names))
            return true;
    return false;
}

// In doubt the row is a student: a sheet too many costs less than a student with none.
static bool starts_with_names(const Table *table, Arena *arena)
{
    static const char id_marks[] = "0123456789@";
    if (strpbrk(cell_text(table, 0, 0), id_marks))
        return false;
    if (is_column_name(cell_text(table, 0, 0), arena))
        return true;
    if (table->column_count > 1 && is_column_name(cell_text(table, 0, 1), arena))
        return true;
    for (size_t row = 1; row < table->rows; row++)
        if (!strpbrk(cell_text(table, row, 0), id_marks))
            return false;
    return table->rows > 1;
}

static bool check_id(Call *call, const char *id, size_t student)
{
    const char *mark = strpbrk(id, "/\\:*?\"<>|");
    if (!*id)
        return FAIL(call->error, "student %zu has no ID in the first column", student);
    if (strlen(id) > LONGEST_ID)
        return FAIL(call->error, "the ID of student %zu is longer than %d bytes", student,
                    LONGEST_ID);
    if (strcmp(glyphs_clean(id, call->arena), id) != 0)
        return FAIL(call->error, "the ID of student %zu holds a control character", student);
    if (mark)
        return FAIL(call->error, "the ID '%s' cannot name a file, because it holds %c", id, *mark);
    if (*id == '.')
        return FAIL(call->error, "the ID '%s' cannot name a file, because it starts with a dot",
                    id);
    return true;
}

static bool check_new_id(Call *call, Strings ids, size_t index, Dictionary *seen)
{
    const char *id = ids.items[index];
    if (!check_id(call, id, index + 1))
        return false;
    DictionaryEntry *first =
        dictionary_add(seen, 0, span_of(answer_plain_form(id, call->arena)), call->error);
    if (!first)
        return false;
    if (!first->value) {
        first->value = (uint32_t)index + 1;
        return true;
    }
    const char *other = ids.items[first->value - 1];
    if (strcmp(other, id) == 0)
        return FAIL(call->error, "students %u and %zu have the same ID, '%s'", first->value,
                    index + 1, id);
    return FAIL(call->error, "the IDs '%s' and '%s' are so alike that they could name one file",
                other, id);
}

static bool check_ids(Call *call, Strings ids)
{
    if (ids.count == 0)
        return FAIL(call->error, "it lists no students");
    Dictionary seen = {0};
    size_t checked = 0;
    while (checked < ids.count && check_new_id(call, ids, checked, &seen))
        checked++;
    dictionary_free(&seen);
    return checked == ids.count;
}

static bool take_ids(Call *call, const Table *table, HeaderChoice header, Strings *ids)
{
    bool has_names = header == HEADER_YES;
    if (header == HEADER_GUESS && table->rows)
        has_names = starts_with_names(table, call->arena);
    size_t first = has_names ? 1 : 0;
    if (table->rows > MOST_STUDENTS + first)
        return FAIL(call->error, "a roster may list at most %d students", MOST_STUDENTS);
    for (size_t row = first; row < table->rows; row++)
        strings_format(ids, call->arena, "%s", cell_text(table, row, 0));
    return check_ids(call, *ids);
}

bool roster_read(Call *call, Word *word, Strings *ids)
{
    *ids = (Strings){0};
    LoadOptions options;
    const char *path = reading_path(call, word);
    if (!path || !reading_options(call, &options))
        return false;
    // The reader's own guess is made for measurements, and takes any first name for a heading.
    HeaderChoice header = options.header;
    options.header = HEADER_NO;
    LoadReport report = reading_report(call);
    const Table *table = load_texts(path, &options, &report, call->error);
    if (!table)
        return false;
    bool ok = take_ids(call, table, header, ids);
    table_release(table);
    if (!ok)
        error_prefix(call->error, "%s: ", word->text);
    return ok;
}
