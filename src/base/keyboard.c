#include "knnlab/base/keyboard.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#define SEPARATORS " \t\r,;=\""

enum { WIDE_BYTES = 3 }; // of each character that is converted

// The ASCII character that the text begins with a wide form of, or 0.
static char narrow_form(const char *text)
{
    utf8proc_int32_t character = 0;
    if (!isascii(*text))
        utf8proc_iterate((const utf8proc_uint8_t *)text,
                         (utf8proc_ssize_t)strnlen(text, WIDE_BYTES), &character);
    if (character >= u'！' && character <= u'～')
        return (char)(character - u'！' + '!');
    switch (character) {
    case u'\u3000':
        return ' ';
    case u'。':
        return '.';
    case u'“':
    case u'”':
        return '"';
    default:
        return 0;
    }
}

bool keyboard_has_wide(const char *text)
{
    while (*text && !narrow_form(text))
        text++;
    return *text;
}

// The run of characters between two separators.
typedef struct {
    const char *end;
    bool has_letters;      // of ASCII
    bool has_other_script; // such as Chinese
} TypedName;

static TypedName scan_name(const char *text)
{
    TypedName name = {.end = text};
    for (;;) {
        char narrow = narrow_form(name.end);
        if (strchr(SEPARATORS, narrow ? narrow : *name.end))
            return name;
        name.has_letters |= isascii(*name.end) && isalpha(*name.end);
        name.has_other_script |= !narrow && !isascii(*name.end);
        name.end += narrow ? WIDE_BYTES : 1;
    }
}

static bool belongs_to_name(char narrow, TypedName name)
{
    if (strchr(SEPARATORS, narrow))
        return false;
    return name.has_other_script || (name.has_letters && strchr("()", narrow));
}

typedef enum { QUOTE_CLOSED, QUOTE_PLAIN, QUOTE_WIDE } OpenQuote;

// Inside quotes, only the wide quote that closes a wide one is converted.
static char converted(const char *at, OpenQuote quote, TypedName name)
{
    char narrow = narrow_form(at);
    if (quote != QUOTE_CLOSED)
        return quote == QUOTE_WIDE && narrow == '"' ? '"' : 0;
    if (belongs_to_name(narrow, name))
        return 0;
    return narrow;
}

// Returns the length. Without `text` and `origins` it only measures.
static size_t convert(const char *typed, char *text, size_t *origins)
{
    size_t length = 0;
    OpenQuote quote = QUOTE_CLOSED;
    TypedName name = {.end = typed};
    for (const char *at = typed; *at;) {
        if (at >= name.end && quote == QUOTE_CLOSED)
            name = scan_name(at);
        char narrow = converted(at, quote, name), byte = (char)(narrow ? narrow : *at);
        at += narrow ? WIDE_BYTES : 1;
        if (text) {
            text[length] = byte;
            origins[length + 1] = (size_t)(at - typed);
        }
        length++;
        if (byte == ';' && quote == QUOTE_CLOSED)
            break;
        if (byte == '"' && quote != QUOTE_CLOSED)
            quote = QUOTE_CLOSED;
        else if (byte == '"')
            quote = narrow ? QUOTE_WIDE : QUOTE_PLAIN;
    }
    return length;
}

NarrowText keyboard_narrow(const char *typed, Arena *arena)
{
    size_t length = convert(typed, NULL, NULL);
    char *text = ARENA_NEW(arena, char, length + 1);
    size_t *origins = ARENA_NEW(arena, size_t, length + 1);
    convert(typed, text, origins);
    return (NarrowText){text, origins};
}
