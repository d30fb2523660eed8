// Which characters may be shown, and how many columns they take.
#include "knnlab/report/canvas.h"

#include <string.h>
#include <utf8proc.h>

int32_t glyph_next(const char **text)
{
    int32_t code = (unsigned char)**text;
    if (code >= ' ' && code <= '~') {
        ++*text;
        return code;
    }
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text,
                                               (utf8proc_ssize_t)strnlen(*text, 4), &code);
    *text += length > 0 ? length : 1;
    if (length <= 0 || code == 0xFFFE || code == 0xFFFF) // XML forbids those two
        return '?';
    switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_CC:
        return code == '\t' || code == '\n' || code == '\r' ? ' ' : '?';
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return ' ';
    case UTF8PROC_CATEGORY_CF: // invisible, and some turn the rest of the line around
        return 0;
    default:
        return code;
    }
}

int glyph_width(int32_t code)
{
    return code < 0x80 ? code != 0 : utf8proc_charwidth(code);
}

int glyphs_width(const char *text)
{
    int width = 0;
    while (*text)
        width += glyph_width(glyph_next(&text));
    return width;
}

char *glyphs_clean(const char *text, Arena *arena)
{
    char *clean = ARENA_NEW(arena, char, strlen(text) + 1), *end = clean;
    while (*text) {
        int32_t code = glyph_next(&text);
        if (code)
            end += utf8proc_encode_char(code, (utf8proc_uint8_t *)end);
    }
    return clean;
}
