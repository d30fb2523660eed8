// What the steps of a reading share.
#include "reader.h"

#include "data/table/label.h"
#include "knnlab/base/dictionary.h"

#include <stdio.h>

enum { MOST_LISTED = 4 };

bool reader_begin_columns(Reader *reader, size_t count)
{
    reader->table = builder_new(reader->name, count, reader->error);
    if (reader->table)
        reader->columns = ARENA_TRY(&reader->arena, ReaderColumn, count, reader->error);
    for (size_t column = 0; reader->columns && column < count; column++)
        reader->columns[column] = (ReaderColumn){.unnamed = true, .zero.text = span_of("0")};
    return reader->columns;
}

bool reader_label(TextField field, Span *label, Buffer *scratch, Error *error)
{
    char escape = field.quoting == QUOTES_DOUBLED ? '"' : '\\';
    *label = field.text;
    if (field.quoting != UNQUOTED && span_has(field.text, escape)) {
        scratch->size = 0;
        if (!buffer_reserve(scratch, span_length(field.text), error))
            return false;
        for (const char *at = field.text.start; at < field.text.end; at++) {
            bool escaped = *at == escape && at + 1 < field.text.end;
            at += escaped;
            bool blank = escaped && strchr("nrt", *at);
            scratch->bytes[scratch->size++] = (char)(blank ? ' ' : *at);
        }
        *label = (Span){scratch->bytes, scratch->bytes + scratch->size};
    }
    return label_tidy(label, scratch, error);
}

static bool keep_name(Reader *reader, size_t column, TextField field, Buffer *scratch)
{
    Span name;
    if (!reader_label(field, &name, scratch, reader->error))
        return false;
    if (!span_length(name))
        return true;
    char *kept = builder_store_text(reader->table, name, reader->error);
    if (!kept)
        return false;
    // A name that wraps in its spreadsheet cell must still be one that can be typed.
    char *to = kept;
    for (const char *at = kept; *at; at++)
        if (!is_line_end(*at) && !is_blank(*at))
            *to++ = *at;
        else if (to > kept && to[-1] != ' ')
            *to++ = ' ';
    to[to > kept && to[-1] == ' ' ? -1 : 0] = '\0';
    if (*kept) {
        reader->table->columns[column].name = kept;
        reader->columns[column].unnamed = false;
    }
    return true;
}

// A name that is taken gets the column's number after it.
static bool make_names_unique(Reader *reader)
{
    Table *table = reader->table;
    Dictionary names = {0};
    Strings renamed = {0};
    bool ok = true;
    for (size_t column = 0; ok && column < table->column_count;) {
        const char **name = &table->columns[column].name;
        DictionaryEntry *word = dictionary_add(&names, 0, span_of(*name), reader->error);
        if ((ok = word) && !word->value++) {
            column++;
        } else if (ok) {
            const char *longer = arena_format(&reader->arena, "%s_%zu", *name, column + 1);
            if ((ok = (*name = builder_store_text(table, span_of(longer), reader->error))))
                reader_list_column(reader, &renamed, column);
        }
    }
    dictionary_free(&names);
    if (ok && renamed.count)
        reader_note(reader, "repeated column names got their column's number: %s",
                    reader_summary(reader, renamed));
    return ok;
}

bool reader_name_columns(Reader *reader, const TextField *names)
{
    reader->layout.has_names = true;
    Buffer scratch = {0};
    bool ok = true;
    for (size_t column = 0; ok && column < reader->table->column_count; column++)
        ok = keep_name(reader, column, names[column], &scratch);
    buffer_free(&scratch);
    return ok && make_names_unique(reader);
}

bool reader_is_missing(const Reader *reader, Span text)
{
    Strings words = reader->options.missing_words;
    for (size_t i = 0; i < words.count; i++)
        if (span_is(text, words.items[i]))
            return true;
    return label_is_missing(text);
}

NumberText reader_place(const Reader *reader, const char *at)
{
    NumberText place;
    snprintf(place.text, sizeof place.text, "%s %zu", reader->layout.from_sheet ? "row" : "line",
             input_line(&reader->input, at));
    return place;
}

NumberText reader_row_place(const Reader *reader, size_t row)
{
    return reader_place(reader, ((const char **)(void *)reader->row_starts.bytes)[row]);
}

bool reader_fail_at(const Reader *reader, const char *at)
{
    if (!reader->error->cancelled)
        error_prefix(reader->error, "%s: ", reader_place(reader, at).text);
    return false;
}

void reader_note(Reader *reader, const char *format, ...)
{
    LoadReport *report = reader->report;
    va_list arguments;
    va_start(arguments, format);
    const char *note = arena_vformat(&reader->arena, format, arguments);
    va_end(arguments);
    strings_format(&report->notes, report->arena, "%s%s%s", reader->training ? reader->name : "",
                   reader->training ? ": " : "", note);
}

const char *reader_quote(Reader *reader, const char *word)
{
    const char *quote = strpbrk(word, " \t,;#") ? "\"" : "";
    return arena_format(&reader->arena, "%s%s%s", quote, label_excerpt(span_of(word)).text, quote);
}

void reader_list_column(Reader *reader, Strings *list, size_t column)
{
    const char *name = reader->table->columns[column].name;
    strings_add(list, &reader->arena,
                list->count < MOST_LISTED ? reader_quote(reader, name) : name);
}

const char *reader_summary(Reader *reader, Strings list)
{
    return strings_summary(list, MOST_LISTED, &reader->arena);
}

bool reader_check_cancel(const Reader *reader)
{
    return progress_check(reader->report->progress, reader->error);
}
