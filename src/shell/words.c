#include "knnlab/shell/words.h"

#include <string.h>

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
        } else if (in_quotes || !strchr(BLANKS, source[i])) {
            *end++ = source[i];
        }
    }
    strings_add(&word.parts, arena, part);
    return word;
}

Statement words_next(const char *line, size_t *position, Arena *arena)
{
    size_t at = *position + strspn(line + *position, BLANKS), end = at;
    Statement statement = {.start = at};
    while (line[at] && line[at] != ';' && line[at] != '#') {
        end = word_end(line, at, &statement.open_quote);
        Word word = read_word(line + at, end - at, arena);
        word.start = at - statement.start;
        ARENA_PUSH(arena, statement.words, statement.count, word);
        at = end + strspn(line + end, BLANKS);
    }
    statement.text = arena_copy(arena, line + statement.start, end - statement.start);
    statement.ends_line = !line[at];
    *position = line[at] == ';' ? at + 1 : at + strlen(line + at);
    return statement;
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
