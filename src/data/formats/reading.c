// What the steps of a reading share.
#include "reading.h"

#include "data/table/label.h"
#include "data/table/words.h"

#include <stdio.h>

enum { MOST_LISTED = 4 };

bool reading_begin_columns(Reading *reading, size_t count)
{
    reading->draft = draft_new(reading->name, count, reading->error);
    if (reading->draft)
        reading->columns = ARENA_TRY(&reading->arena, ColumnState, count, reading->error);
    for (size_t column = 0; reading->columns && column < count; column++)
        reading->columns[column] = (ColumnState){.unnamed = true, .zero.text = span_of("0")};
    return reading->columns;
}

bool reading_label(Field field, Span *label, Buffer *scratch, Error *error)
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

static bool keep_name(Reading *reading, size_t column, Field field, Buffer *scratch)
{
    Span name;
    if (!reading_label(field, &name, scratch, reading->error))
        return false;
    if (!span_length(name))
        return true;
    char *kept = draft_keep(reading->draft, name, reading->error);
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
        reading->draft->columns[column].name = kept;
        reading->columns[column].unnamed = false;
    }
    return true;
}

// A name that is taken gets the column's number after it.
static bool make_names_unique(Reading *reading)
{
    Table *draft = reading->draft;
    Words names = {0};
    Strings renamed = {0};
    bool ok = true;
    for (size_t column = 0; ok && column < draft->column_count;) {
        const char **name = &draft->columns[column].name;
        Word *word = words_add(&names, 0, span_of(*name), reading->error);
        if ((ok = word) && !word->value++) {
            column++;
        } else if (ok) {
            const char *longer = arena_format(&reading->arena, "%s_%zu", *name, column + 1);
            if ((ok = (*name = draft_keep(draft, span_of(longer), reading->error))))
                reading_list_column(reading, &renamed, column);
        }
    }
    words_free(&names);
    if (ok && renamed.count)
        reading_note(reading, "repeated column names got their column's number: %s",
                     reading_summary(reading, renamed));
    return ok;
}

bool reading_name_columns(Reading *reading, const Field *names)
{
    reading->layout.has_names = true;
    Buffer scratch = {0};
    bool ok = true;
    for (size_t column = 0; ok && column < reading->draft->column_count; column++)
        ok = keep_name(reading, column, names[column], &scratch);
    buffer_free(&scratch);
    return ok && make_names_unique(reading);
}

bool reading_is_missing(const Reading *reading, Span text)
{
    Strings words = reading->options.missing_words;
    for (size_t i = 0; i < words.count; i++)
        if (span_is(text, words.items[i]))
            return true;
    return label_is_missing(text);
}

NumberText reading_place(const Reading *reading, const char *at)
{
    NumberText place;
    snprintf(place.text, sizeof place.text, "%s %zu", reading->layout.from_sheet ? "row" : "line",
             source_line(&reading->source, at));
    return place;
}

NumberText reading_row_place(const Reading *reading, size_t row)
{
    return reading_place(reading, ((const char **)(void *)reading->row_starts.bytes)[row]);
}

bool reading_blame(const Reading *reading, const char *at)
{
    if (!reading->error->cancelled)
        error_prefix(reading->error, "%s: ", reading_place(reading, at).text);
    return false;
}

void reading_note(Reading *reading, const char *format, ...)
{
    LoadReport *report = reading->report;
    va_list arguments;
    va_start(arguments, format);
    const char *note = arena_vformat(&reading->arena, format, arguments);
    va_end(arguments);
    strings_format(&report->notes, report->arena, "%s%s%s", reading->model ? reading->name : "",
                   reading->model ? ": " : "", note);
}

const char *reading_quote(Reading *reading, const char *word)
{
    const char *quote = strpbrk(word, " \t,;#") ? "\"" : "";
    return arena_format(&reading->arena, "%s%s%s", quote, label_excerpt(span_of(word)).text, quote);
}

void reading_list_column(Reading *reading, Strings *list, size_t column)
{
    const char *name = reading->draft->columns[column].name;
    strings_add(list, &reading->arena,
                list->count < MOST_LISTED ? reading_quote(reading, name) : name);
}

const char *reading_summary(Reading *reading, Strings list)
{
    return strings_summary(list, MOST_LISTED, &reading->arena);
}

bool reading_goes_on(const Reading *reading)
{
    return progress_check(reading->report->progress, reading->error);
}
