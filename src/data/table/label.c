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

typedef uint8_t TextBytes __attribute__((vector_size(16), aligned(1), may_alias));
typedef int8_t ByteFlags __attribute__((vector_size(16), aligned(1), may_alias));

static inline bool any_flag(ByteFlags flags)
{
    typedef uint64_t Halves __attribute__((vector_size(16)));
    return ((Halves)flags)[0] | ((Halves)flags)[1];
}

// Whether every byte is from 1 to 127.
static inline bool is_ascii(Span text)
{
    size_t length = span_length(text);
    if (length < sizeof(ByteFlags)) {
        while (text.start < text.end && (signed char)*text.start > 0)
            text.start++;
        return text.start == text.end;
    }
    ByteFlags outside = *(const ByteFlags *)(text.end - sizeof(ByteFlags)) <= 0;
    for (size_t at = 0; at + sizeof(ByteFlags) < length; at += sizeof(ByteFlags))
        outside |= *(const ByteFlags *)(text.start + at) <= 0;
    return !any_flag(outside);
}

// Whether each byte may follow the three before it, by the syntax of UTF-8 in RFC 3629. NUL never
// may. The length is a multiple of a vector's.
static bool continues_utf8(Span text)
{
    ByteFlags wrong = {0};
    for (const char *at = text.start; at < text.end; at += sizeof(TextBytes)) {
        TextBytes byte = *(const TextBytes *)at, before = *(const TextBytes *)(at - 1);
        ByteFlags is_inside = (before >= 0xC0) | (*(const TextBytes *)(at - 2) >= 0xE0) |
                              (*(const TextBytes *)(at - 3) >= 0xF0);
        wrong |= is_inside ^ ((byte & 0xC0) == 0x80);
        wrong |= (byte == 0) | ((byte & 0xFE) == 0xC0) | (byte >= 0xF5);
        wrong |= ((before == 0xE0) & (byte < 0xA0)) | ((before == 0xED) & (byte >= 0xA0));
        wrong |= ((before == 0xF0) & (byte < 0x90)) | ((before == 0xF4) & (byte >= 0x90));
    }
    return !any_flag(wrong);
}

// Moves past valid characters until it has passed `bytes` bytes.
static const char *skip_characters(Span text, size_t bytes)
{
    utf8proc_int32_t character;
    size_t passed = 0, length;
    while (passed < bytes &&
           (length = next_character((Span){text.start + passed, text.end}, &character)))
        passed += length;
    return text.start + passed;
}

// The start, the end and a stretch with a fault are read a character at a time.
const char *label_first_invalid(Span text)
{
    enum { LOOK_BACK = 3, STRETCH = 128 };
    const char *at = skip_characters(text, LOOK_BACK);
    if (at - text.start < LOOK_BACK)
        return at;
    while (text.end - at >= STRETCH && (is_ascii((Span){at - LOOK_BACK, at + STRETCH}) ||
                                        continues_utf8((Span){at, at + STRETCH})))
        at += STRETCH;
    do // the last character may have been cut
        at--;
    while ((*at & 0xC0) == 0x80);
    return skip_characters((Span){at, text.end}, SIZE_MAX);
}

// Composing is slow, and leaves most text as it is. These are no spaces and combine with nothing
// that comes before them: the usual Latin, Greek, Cyrillic, punctuation, kana, Han and Hangul.
static bool has_only_plain_characters(Span text)
{
    static const utf8proc_int32_t ranges[][2] = {
        {0x0001, 0x009F}, {0x00A1, 0x02FF}, {0x0388, 0x0482}, {0x4E00, 0x9FFF},
        {0x1E00, 0x1EFF}, {0x2010, 0x2027}, {0x20A0, 0x20BF}, {0x3001, 0x3029},
        {0x3041, 0x3096}, {0x30A1, 0x30FF}, {0xAC00, 0xD7A3}, {0xFF01, 0xFF5E}};
    utf8proc_int32_t character;
    for (size_t length; (length = next_character(text, &character)); text.start += length) {
        size_t i = 0;
        while (i < COUNT_OF(ranges) && (character < ranges[i][0] || character > ranges[i][1]))
            i++;
        if (i == COUNT_OF(ranges))
            return false;
    }
    return text.start == text.end;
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
    if (!is_ascii(*text) && !has_only_plain_characters(*text)) {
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
    static const char spellings[][LONGEST_MISSING_MARK + 1] = {
        "?",    "NA",   "na",   "N/A",  "n/a",  "N/a",  "NaN", "nan", "NAN",  "-nan",
        "null", "NULL", "Null", "#N/A", "#n/a", "<NA>", "NaT", "\\N", "n.a.", "N.A."};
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
