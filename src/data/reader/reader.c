#include "reader.h"

#include "data/table/label.h"
#include "knnlab/base/dictionary.h"
#include "knnlab/base/keyboard.h"
#include "knnlab/base/spreadsheet.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utf8proc.h>

enum { MOST_LISTED = 4 };

bool reader_begin_columns(Reader *reader, size_t count)
{
    assert(!reader->table);
    reader->table = builder_new(reader->name, count, reader->error);
    if (!reader->table)
        return false;
    reader->columns = ARENA_TRY(&reader->arena, ReaderColumn, count, reader->error);
    if (!reader->columns)
        return false;
    for (size_t column = 0; column < count; column++)
        reader->columns[column] = (ReaderColumn){.unnamed = true, .zero.text = span_of("0")};
    return true;
}

// The character for what follows a backslash, as in Java: \t, \351 or \u00E9. Else 0.
static int32_t take_escaped(Span *text)
{
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    const char *letter = strchr(letters, *text->start);
    if (letter) {
        text->start++;
        return controls[letter - letters];
    }
    bool hex = *text->start == 'u';
    char digits[5] = {0};
    memcpy(digits, text->start + hex, MIN(span_length(*text) - hex, hex ? 4U : 3U));
    size_t count = strspn(digits, hex ? "0123456789ABCDEFabcdef" : "01234567");
    digits[count] = '\0';
    int32_t character = (int32_t)strtol(digits, NULL, hex ? 16 : 8);
    if (!character || (hex && count < 4) || !utf8proc_codepoint_valid(character))
        return 0;
    text->start += hex + count;
    return character;
}

// A character is never longer than its escape.
static Span unescape(Span text, char escape, char *into)
{
    char *to = into;
    for (const char *at;
         (at = memchr(text.start, escape, span_length(text))) && at + 1 < text.end;) {
        to = mempcpy(to, text.start, (size_t)(at - text.start));
        text.start = at + 1;
        int32_t character = *text.start == escape ? 0 : take_escaped(&text);
        if (character)
            to += utf8proc_encode_char(character, (utf8proc_uint8_t *)to);
        else
            *to++ = *text.start++;
    }
    return (Span){into, mempcpy(to, text.start, span_length(text))};
}

bool reader_label(TextField field, Span *label, Buffer *scratch, Error *error)
{
    char escape = field.quoting == QUOTES_DOUBLED ? '"' : '\\';
    *label = field.text;
    if (field.quoting != UNQUOTED && span_has(field.text, escape)) {
        scratch->size = 0;
        if (!buffer_reserve(scratch, span_length(field.text), error))
            return false;
        *label = unescape(field.text, escape, scratch->bytes);
    }
    if (field.quoting != QUOTES_BACKSLASHED)
        *label = spreadsheet_drop_apostrophe(*label);
    // In ARFF, 'a ' differs from 'a', and '' is a value.
    if (field.quoting == QUOTES_BACKSLASHED && !span_length(*label))
        *label = span_of("''");
    if (field.quoting == QUOTES_BACKSLASHED && !span_equal(*label, span_trim(*label)))
        return true;
    return label_tidy(label, scratch, error);
}

// A name that wraps in its spreadsheet cell must still be one that can be typed.
static void collapse_blanks(char *name)
{
    char *to = name;
    for (const char *at = name; *at; at++) {
        if (!is_line_end(*at) && !is_blank(*at))
            *to++ = *at;
        else if (to > name && to[-1] != ' ')
            *to++ = ' ';
    }
    if (to > name && to[-1] == ' ')
        to--;
    *to = '\0';
}

static bool store_names(Reader *reader, const TextField *names, Buffer *scratch)
{
    for (size_t column = 0; column < reader->table->column_count; column++) {
        Span label;
        if (!reader_label(names[column], &label, scratch, reader->error))
            return false;
        if (!span_length(label))
            continue;
        char *name = builder_store_text(reader->table, label, reader->error);
        if (!name)
            return false;
        collapse_blanks(name);
        if (!*name)
            continue;
        reader->table->columns[column].name = name;
        reader->columns[column].unnamed = false;
    }
    return true;
}

// A name that is taken gets the column's number after it.
static bool make_names_unique(Reader *reader, Dictionary *taken)
{
    Table *table = reader->table;
    Strings renamed = {0};
    for (size_t column = 0; column < table->column_count; column++) {
        const char **name = &table->columns[column].name;
        while (dictionary_find(taken, 0, span_of(*name))) {
            const char *longer = arena_format(&reader->arena, "%s_%zu", *name, column + 1);
            *name = builder_store_text(table, span_of(longer), reader->error);
            if (!*name)
                return false;
            reader_list_column(reader, &renamed, column);
        }
        if (!dictionary_add(taken, 0, span_of(*name), reader->error))
            return false;
    }
    if (renamed.count)
        reader_note(reader, "repeated column names got their column's number: %s",
                    reader_summary(reader, renamed));
    return true;
}

bool reader_name_columns(Reader *reader, const TextField *names)
{
    assert(reader->table);
    reader->layout.has_names = true;
    Buffer scratch = {0};
    Dictionary taken = {0};
    bool ok = store_names(reader, names, &scratch) && make_names_unique(reader, &taken);
    buffer_free(&scratch);
    dictionary_free(&taken);
    return ok;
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
    snprintf(place.text, sizeof place.text, "%s %zu", reader->format->has_sheets ? "row" : "line",
             input_line(&reader->input, at));
    return place;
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
    if (reader->training) // two files are in play, so say which
        strings_format(&report->notes, report->arena, "%s: %s", reader->name, note);
    else
        strings_format(&report->notes, report->arena, "%s", note);
}

const char *reader_quote(Reader *reader, const char *word)
{
    bool is_plain =
        !strpbrk(word, " \t,;#") && !keyboard_has_wide(word) && strcmp(word, "none") != 0;
    const char *quote = is_plain ? "" : "\"";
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

bool reader_check_line_length(const Reader *reader, Span line)
{
    if (span_length(line) <= LONGEST_LINE)
        return true;
    error_set(reader->error, "longer than the limit of %d MB", LONGEST_LINE / 1000000);
    return reader_fail_at(reader, line.start);
}
