#include "label.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utf8proc.h>

// The length of the character at the start, or 0 if there is none.
static size_t next_character(Span text, utf8proc_int32_t *character)
{
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text.start,
                                               (utf8proc_ssize_t)span_length(text), character);
    return length > 0 && *character ? (size_t)length : 0;
}

typedef signed char AsciiBytes __attribute__((vector_size(16), aligned(1), may_alias));

// Whether every byte is from 1 to 127.
static inline bool is_ascii(Span text)
{
    typedef uint64_t Halves __attribute__((vector_size(16)));
    size_t length = span_length(text);
    if (length < sizeof(AsciiBytes)) {
        while (text.start < text.end && (signed char)*text.start > 0)
            text.start++;
        return text.start == text.end;
    }
    Halves outside = (Halves)(*(const AsciiBytes *)(text.end - sizeof(AsciiBytes)) <= 0);
    for (size_t at = 0; at + sizeof(AsciiBytes) < length; at += sizeof(AsciiBytes))
        outside |= (Halves)(*(const AsciiBytes *)(text.start + at) <= 0);
    return !(outside[0] | outside[1]);
}

const char *label_first_invalid(Span text)
{
    enum { STRETCH = 128 };
    while (span_length(text)) {
        const char *end = text.start + MIN(span_length(text), STRETCH);
        if (is_ascii((Span){text.start, end}))
            text.start = end;
        while (text.start < end) {
            utf8proc_int32_t character;
            size_t length = (signed char)*text.start > 0 ? 1 : next_character(text, &character);
            if (!length)
                return text.start;
            text.start += length;
        }
    }
    return text.end;
}

static utf8proc_int32_t plain_space(utf8proc_int32_t character, void *unused)
{
    (void)unused;
    enum { ZERO_WIDTH_SPACE = 0x200B, BYTE_ORDER_MARK = 0xFEFF };
    bool space = utf8proc_category(character) == UTF8PROC_CATEGORY_ZS ||
                 character == ZERO_WIDTH_SPACE || character == BYTE_ORDER_MARK;
    return space ? ' ' : character;
}

// Sorting a run of accents takes time that grows with its square, and no script needs a long one.
static bool has_too_many_accents(Span text)
{
    utf8proc_int32_t character;
    for (size_t length, run = 0; (length = next_character(text, &character));
         text.start += length) {
        run = utf8proc_category(character) == UTF8PROC_CATEGORY_MN ? run + 1 : 0;
        if (run > 30)
            return true;
    }
    return false;
}

bool label_tidy(Span *text, Buffer *scratch, Error *error)
{
    if (!is_ascii(*text)) {
        if (has_too_many_accents(*text))
            return FAIL(error, "'%s' has over 30 accents on one letter", label_excerpt(*text).text);
        utf8proc_uint8_t *composed;
        utf8proc_ssize_t length = utf8proc_map_custom(
            (const utf8proc_uint8_t *)text->start, (utf8proc_ssize_t)span_length(*text), &composed,
            UTF8PROC_STABLE | UTF8PROC_COMPOSE, plain_space, NULL);
        if (length == UTF8PROC_ERROR_NOMEM)
            return FAIL(error, "out of memory");
        if (length < 0)
            return FAIL(error, "'%s' is not UTF-8 text", label_excerpt(*text).text);
        buffer_free(scratch);
        *scratch = (Buffer){(char *)composed, (size_t)length, (size_t)length};
        *text = (Span){scratch->bytes, scratch->bytes + length};
    }
    *text = span_trim(*text);
    return true;
}

static const char *fold_letters(const char *text, Arena *arena)
{
    enum { LONGEST_FOLDED = 1000 };
    size_t length = strlen(text);
    if (length > LONGEST_FOLDED)
        return text;
    if (is_ascii((Span){text, text + length})) {
        char *small = arena_copy(arena, text, length);
        for (size_t i = 0; i < length; i++)
            small[i] = (char)small_letter(small[i]);
        return small;
    }
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)text);
    const char *kept = folded ? arena_copy(arena, folded, strlen(folded)) : text;
    free(folded);
    return kept;
}

Span label_fold(const char *text, Arena *arena)
{
    Span key = span_of(fold_letters(text, arena));
    size_t wide_stop = strlen("。");
    if (span_length(key) > wide_stop && span_is((Span){key.end - wide_stop, key.end}, "。"))
        key.end -= wide_stop;
    else
        key.end -= span_length(key) > 1 && key.end[-1] == '.';
    return key;
}

const char *label_repair(const char *text, Arena *arena)
{
    char *copy = arena_copy(arena, text, strlen(text));
    for (Span rest = span_of(copy); (rest.start = label_first_invalid(rest)) < rest.end;)
        copy[rest.start - copy] = '?';
    return copy;
}

// Letter case counts: Na is sodium and Nan is a name.
bool label_is_missing(Span text)
{
    static const char spellings[][5] = {"?",    "NA",   "na",   "N/A",  "n/a",  "N/a",  "NaN",
                                        "nan",  "NAN",  "-nan", "null", "NULL", "Null", "#N/A",
                                        "#n/a", "<NA>", "NaT",  "\\N",  "n.a.", "N.A."};
    size_t length = span_length(text);
    if (length == 0 || length >= sizeof *spellings)
        return length == 0;
    if (!strchr("?nN-#<\\", *text.start))
        return false;
    char padded[sizeof *spellings] = {0};
    memcpy(padded, text.start, length);
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (memcmp(padded, spellings[i], sizeof padded) == 0)
            return true;
    return false;
}

Excerpt label_excerpt(Span text)
{
    Excerpt excerpt = {{0}};
    size_t used = 0;
    while (text.start < text.end && !is_line_end(*text.start) &&
           used + 4 + sizeof "..." <= sizeof excerpt.text) {
        utf8proc_int32_t character;
        size_t length = next_character(text, &character);
        const char *bytes = length ? text.start : "?";
        length = length ? length : 1;
        memcpy(excerpt.text + used, bytes, length);
        used += length;
        text.start += length;
    }
    if (text.start < text.end)
        memcpy(excerpt.text + used, "...", sizeof "...");
    return excerpt;
}
