#include "knnlab/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <utf8proc.h>

void strings_add(Strings *list, Arena *arena, const char *text)
{
    ARENA_PUSH(arena, list->items, list->count, text);
}

void strings_format(Strings *list, Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strings_add(list, arena, arena_vformat(arena, format, arguments));
    va_end(arguments);
}

Strings strings_copy(Strings list, Arena *arena)
{
    Strings copy = {0};
    for (size_t i = 0; i < list.count; i++)
        strings_add(&copy, arena, arena_copy(arena, list.items[i], strlen(list.items[i])));
    return copy;
}

bool strings_contain(Strings list, const char *text)
{
    for (size_t i = 0; i < list.count; i++)
        if (strcmp(list.items[i], text) == 0)
            return true;
    return false;
}

Strings strings_split(const char *text, char separator, Arena *arena)
{
    Strings list = {0};
    for (const char *end = text; *end; text = end + 1) {
        end = strchrnul(text, separator);
        strings_add(&list, arena, arena_copy(arena, text, (size_t)(end - text)));
    }
    return list;
}

char *strings_join(Strings list, const char *separator, Arena *arena)
{
    size_t size = 1;
    for (size_t i = 0; i < list.count; i++)
        size += strlen(separator) + strlen(list.items[i]);
    char *text = ARENA_NEW(arena, char, size), *end = text;
    for (size_t i = 0; i < list.count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list.items[i]);
    return text;
}

char *strings_summary(Strings list, size_t limit, Arena *arena)
{
    if (list.count <= limit + 1) // "and 1 more" would save nothing
        return strings_join(list, ", ", arena);
    return arena_format(arena, "%s and %zu more",
                        strings_join((Strings){list.items, limit}, ", ", arena),
                        list.count - limit);
}

static bool is_ascii(const char *text)
{
    while (*text && isascii(*text))
        text++;
    return !*text;
}

static char *fold(const char *text)
{
    utf8proc_uint8_t *folded = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text, 0, &folded,
                 UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
    return (char *)folded;
}

static bool matches(const char *text, const char *other, bool as_prefix)
{
    if (is_ascii(text) && is_ascii(other))
        return strncasecmp(text, other, strlen(other) + !as_prefix) == 0;
    char *a = fold(text), *b = fold(other);
    bool same = a && b && strncmp(a, b, strlen(b) + !as_prefix) == 0;
    free(a);
    free(b);
    return same;
}

bool text_same(const char *a, const char *b)
{
    return matches(a, b, false);
}

bool text_starts_with(const char *text, const char *prefix)
{
    return matches(text, prefix, true);
}

enum { LONGEST_TYPO = 48 };

// Insertions, deletions, changes and swaps of adjacent letters (optimal string alignment).
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_TYPO + 1][LONGEST_TYPO + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t change = cost[i - 1][j - 1] + (strncasecmp(a + i - 1, b + j - 1, 1) != 0);
            cost[i][j] = MIN(change, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

const char *text_closest(const char *word, Strings candidates)
{
    size_t length = strlen(word), least = (length + 1) / 3 + 1;
    const char *closest = NULL, *continued = NULL;
    for (size_t i = 0; i < candidates.count && length <= LONGEST_TYPO; i++) {
        const char *candidate = candidates.items[i];
        if (!continued && length >= 3 && text_starts_with(candidate, word))
            continued = candidate;
        size_t candidate_length = strlen(candidate);
        if (candidate_length > LONGEST_TYPO)
            continue;
        size_t distance = edit_distance(word, length, candidate, candidate_length);
        if (distance < least) {
            least = distance;
            closest = candidate;
        }
    }
    return closest ? closest : continued;
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

double text_percent(double fraction)
{
    return fraction > 0.999 && fraction < 1 - 1e-12 ? 99.9 : 100 * fraction + 0.0; // no "-0"
}
