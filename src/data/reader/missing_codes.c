// The words and numbers that the user gave with `na`. They stay in the table until the target is
// known, so that `na 0` does not delete the class 0.
#include "data/table/label.h"
#include "data/table/levels.h"
#include "data/table/value_counts.h"
#include "reader.h"

#include <math.h>

bool reader_is_usual_missing(const Reader *reader, Span text)
{
    if (!reader->options.only_empty_is_missing)
        return label_is_missing(text);
    return !span_length(text) || (reader->format->literal_labels && span_is(text, "?"));
}

static const Table *table_with_names(const Reader *reader)
{
    return reader->training ? reader->training : reader->table;
}

// The = of COLUMN=WORD, or NULL. A word such as <=5 has no column.
static const char *equals_sign(const char *text)
{
    const char *sign = strrchr(text, '=');
    return sign && sign > text && sign[1] && !strchr("<>=", sign[-1]) ? sign : NULL;
}

// `na a,b=0` reads as the word a, and 0 in b.
static bool check_is_no_column(Reader *reader, const char *word, const char *next)
{
    size_t column;
    Error unused;
    if (!equals_sign(next) || is_digit(*word) ||
        !table_find_column(table_with_names(reader), word, &column, &unused))
        return true;
    const char *name = reader_quote(reader, word);
    error_set(reader->error, "`na` needs a word for the column %s", name);
    error_hint(reader->error, "give each column its own, as in `na %s%s,%s`", name,
               equals_sign(next), reader_quote(reader, next));
    return false;
}

static bool read_code(Reader *reader, const char *text, MissingCode *code)
{
    const char *sign = equals_sign(text);
    *code = (MissingCode){.word = sign ? sign + 1 : text};
    if (!number_parse(code->word, &code->number))
        code->number = NAN;
    if (!sign)
        return true;
    const Table *table = table_with_names(reader);
    const char *columns = arena_copy(&reader->arena, text, (size_t)(sign - text));
    code->columns = ARENA_NEW(&reader->arena, bool, table->column_count);
    return table_mark_columns(table, (Strings){&columns, 1}, code->columns, reader->error);
}

bool reader_find_missing_codes(Reader *reader)
{
    Strings words = reader->options.missing_words;
    reader->missing_codes = ARENA_NEW(&reader->arena, MissingCode, words.count);
    for (size_t i = 0; i < words.count; i++) {
        if (!read_code(reader, words.items[i], &reader->missing_codes[i]))
            return false;
        if (i + 1 < words.count && !check_is_no_column(reader, words.items[i], words.items[i + 1]))
            return false;
    }
    reader->missing_code_count = words.count;
    return true;
}

static bool is_for_column(const Reader *reader, const MissingCode *code, size_t column)
{
    size_t named = reader->training ? reader->columns[column].match : column;
    return !code->columns || (named != NO_COLUMN && code->columns[named]);
}

static bool spells_code(const Reader *reader, const MissingCode *code, Span text)
{
    double number;
    if (span_is(text, code->word))
        return true;
    return number_scan(text.start, text.end, reader->layout.decimal, &number) == text.end &&
           number == code->number;
}

bool reader_is_missing_code(const Reader *reader, size_t column, Span text)
{
    for (size_t i = 0; i < reader->missing_code_count; i++) {
        const MissingCode *code = &reader->missing_codes[i];
        if (is_for_column(reader, code, column) && spells_code(reader, code, text))
            return true;
    }
    return false;
}

static size_t count_cells(const Reader *reader, size_t column, const MissingCode *code)
{
    const Table *table = reader->table;
    const Column *own = &table->columns[column];
    size_t count = 0;
    for (size_t row = 0; row < table->rows; row++) {
        double cell = table_row(table, row)[column];
        if (own->level_count && !isnan(cell))
            count += spells_code(reader, code, span_of(own->levels[(size_t)cell]));
        else
            count += cell == code->number;
    }
    return count;
}

static bool erase_levels(Reader *reader, size_t column, const MissingCode *code)
{
    const Column *own = &reader->table->columns[column];
    Arena scratch = {0};
    size_t *into = ARENA_TRY(&scratch, size_t, own->level_count, reader->error);
    if (!into)
        return false;
    for (size_t level = 0; level < own->level_count; level++)
        into[level] =
            spells_code(reader, code, span_of(own->levels[level])) ? NO_LEVEL_LEFT : level;
    levels_merge(reader->table, column, into);
    arena_free(&scratch);
    return true;
}

// The numbers go a row at a time, because that is how the table lies in memory.
static bool erase_code(Reader *reader, const MissingCode *code, const bool *marked)
{
    Table *table = reader->table;
    for (size_t row = 0; row < table->rows && !isnan(code->number); row++) {
        double *cells = builder_cell(table, row, 0);
        for (size_t column = 0; column < table->column_count; column++) {
            if (cells[column] != code->number || !marked[column] ||
                table->columns[column].level_count)
                continue;
            cells[column] = NAN;
            table->columns[column].has_missing = true;
        }
    }
    for (size_t column = 0; column < table->column_count; column++) {
        if (marked[column] && table->columns[column].level_count &&
            !erase_levels(reader, column, code))
            return false;
    }
    return reader_check_cancel(reader);
}

bool reader_erase_column_codes(Reader *reader)
{
    bool *marked = ARENA_NEW(&reader->arena, bool, reader->table->column_count);
    for (size_t i = 0; i < reader->missing_code_count; i++) {
        const MissingCode *code = &reader->missing_codes[i];
        if (!code->columns)
            continue;
        for (size_t column = 0; column < reader->table->column_count; column++)
            marked[column] = is_for_column(reader, code, column);
        if (!erase_code(reader, code, marked))
            return false;
    }
    return true;
}

// Any code may be a class, and 0 may be an amount. An amount of -999 would spoil every prediction.
static bool target_keeps_code(const Reader *reader, size_t column, const MissingCode *code)
{
    const Table *table = table_with_names(reader);
    size_t named = reader->training ? reader->columns[column].match : column;
    if (named == NO_COLUMN || named < reader->target.first || named > reader->target.last)
        return false;
    return code->number == 0 || value_counts_suggest_classes(value_counts(table, named, SIZE_MAX),
                                                             &table->columns[named]);
}

static void note_kept_code(Reader *reader, size_t column, const MissingCode *code)
{
    size_t cells = count_cells(reader, column, code);
    if (!cells || reader->training || reader->target.first != reader->target.last)
        return;
    const char *word = reader_quote(reader, code->word);
    reader_note(reader, "the target stays %s in %zu row%s; `na %s=%s` makes it missing there too",
                word, cells, text_plural(cells),
                reader_quote(reader, reader->table->columns[column].name), word);
}

bool reader_erase_feature_codes(Reader *reader)
{
    bool *marked = ARENA_NEW(&reader->arena, bool, reader->table->column_count);
    for (size_t i = 0; i < reader->missing_code_count; i++) {
        const MissingCode *code = &reader->missing_codes[i];
        if (code->columns)
            continue;
        for (size_t column = 0; column < reader->table->column_count; column++) {
            marked[column] = !target_keeps_code(reader, column, code);
            if (!marked[column])
                note_kept_code(reader, column, code);
        }
        if (!erase_code(reader, code, marked))
            return false;
    }
    return true;
}
