#include "knnlab/shell/words.h"

#include "knnlab/base/keyboard.h"
#include "knnlab/base/parse.h"

#include <string.h>
#include <utf8proc.h>

#define BLANKS " \t\r"

// A list may have blanks after its commas. A comma on its own is a word, as in `sep ,`.
static size_t word_end(const char *line, size_t start, bool *open_quote)
{
    size_t at = start;
    for (; line[at] && (*open_quote || !strchr(BLANKS ";", line[at])); at++) {
        *open_quote ^= line[at] == '"';
        size_t gap = line[at] == ',' && at > start ? strspn(line + at + 1, BLANKS) : 0;
        if (!*open_quote && gap && !strchr(";#", line[at + 1 + gap]))
            at += gap;
    }
    return at;
}

// The line break that the sign at the start of this text stands for, or 0.
static char line_break_of(const char *text)
{
    if (strncmp(text, LINE_FEED_SIGN, strlen(LINE_FEED_SIGN)) == 0)
        return '\n';
    return strncmp(text, CARRIAGE_RETURN_SIGN, strlen(CARRIAGE_RETURN_SIGN)) == 0 ? '\r' : '\0';
}

static Word read_word(const char *source, size_t length, Arena *arena)
{
    char *text = ARENA_NEW(arena, char, length + 1), *end = text, *part = text;
    Word word = {.text = text, .length = length};
    bool in_quotes = false;
    for (size_t i = 0; i < length; i++) {
        if (source[i] == '"' && in_quotes && i + 1 < length && source[i + 1] == '"') {
            *end++ = source[i++];
        } else if (source[i] == '"') {
            in_quotes = !in_quotes;
            word.quoted = true;
        } else if (source[i] == ',' && !in_quotes) {
            strings_add(&word.parts, arena, arena_copy(arena, part, (size_t)(end - part)));
            *end++ = ',';
            part = end;
            word.last_part = i + 1 + strspn(source + i + 1, BLANKS);
        } else if (in_quotes && line_break_of(source + i)) {
            *end++ = line_break_of(source + i);
            i += strlen(LINE_FEED_SIGN) - 1;
        } else if (in_quotes || !strchr(BLANKS, source[i])) {
            *end++ = source[i];
        }
    }
    strings_add(&word.parts, arena, part);
    return word;
}

Statement words_next(const char *line, size_t *position, Arena *arena)
{
    const char *typed = line + *position;
    NarrowText narrow = keyboard_narrow(typed, arena);
    const char *text = narrow.text;
    const size_t *origins = narrow.origins;
    size_t at = strspn(text, BLANKS), end = at, start = origins[at];
    Statement statement = {.start = *position + start};
    while (text[at] && text[at] != ';' && text[at] != '#') {
        end = word_end(text, at, &statement.open_quote);
        Word word = read_word(text + at, end - at, arena);
        word.start = origins[at] - start;
        word.length = origins[end] - origins[at];
        word.last_part = origins[at + word.last_part] - start;
        ARENA_PUSH(arena, statement.words, statement.count, word);
        at = end + strspn(text + end, BLANKS);
    }
    statement.text = arena_copy(arena, typed + start, origins[end] - start);
    statement.ends_line = !text[at];
    statement.has_comment = text[at] == '#';
    *position += text[at] == ';' ? origins[at + 1] : strlen(typed);
    return statement;
}

bool text_is_utf8(const char *text)
{
    return utf8proc_decompose((const utf8proc_uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0;
}

Word word_of(const char *text, Arena *arena)
{
    Word word = {.text = text};
    strings_add(&word.parts, arena, text);
    return word;
}

ValueText word_value(const Word *word)
{
    return (ValueText){.text = word->text, .parts = word->parts, .quoted = word->quoted};
}

bool word_is(const Word *word, const char *keyword)
{
    return !word->quoted && text_same(word->text, keyword);
}
