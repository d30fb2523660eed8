#include "knnlab/base/parse.h"

#include "knnlab/base/keyboard.h"
#include "knnlab/base/number.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { MOST_LISTED_CANDIDATES = 14 };

bool parse_count(const char *name, const char *text, size_t least, size_t most, size_t *count,
                 Error *error)
{
    double number;
    if (!number_parse(text, &number) || number != floor(number))
        return FAIL(error, "%s must be a whole number, not '%s'", name, text);
    if (number < (double)least)
        return FAIL(error, "%s must be at least %zu, not %s", name, least, text);
    if (number > (double)most)
        return FAIL(error, "%s must be at most %zu, not %s", name, most, text);
    *count = (size_t)number;
    return true;
}

bool text_is_range(const char *text)
{
    return strstr(text, "..") != NULL;
}

RangeText range_split(const char *text, Arena *arena)
{
    const char *dots = strstr(text, "..");
    assert(dots);
    const char *last = dots + 2, *colon = strrchr(last, ':');
    return (RangeText){.first = arena_copy(arena, text, (size_t)(dots - text)),
                       .last = colon ? arena_copy(arena, last, (size_t)(colon - last)) : last,
                       .step = colon ? colon + 1 : NULL};
}

// Sets *percent if the number ends in a percent sign.
static bool parse_bound(const char *text, double *number, bool *percent, Arena *arena)
{
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '%') {
        *percent = true;
        length--;
    }
    return number_parse(arena_copy(arena, text, length), number);
}

bool range_expand(const char *text, size_t limit, Strings *values, Arena *arena, Error *error)
{
    RangeText range = range_split(text, arena);
    double first, last, step;
    bool percent = false;
    if (!parse_bound(range.first, &first, &percent, arena) ||
        !parse_bound(range.last, &last, &percent, arena) ||
        !parse_bound(range.step ? range.step : "1", &step, &percent, arena))
        return FAIL(error, "'%s' is not a range such as 1..20 or 1..21:2", text);
    if (last < first || step <= 0)
        return FAIL(error, "the range '%s' must rise, by a step above 0", text);
    double steps = floor((last - first) / step + 1e-9);
    if (steps < (double)limit && steps + (double)values->count >= (double)limit)
        return FAIL(error, "with '%s' the list has too many values: the limit is %zu", text, limit);
    if (steps >= (double)limit)
        return FAIL(error, "'%s' has too many values: the limit is %zu", text, limit);
    // Twelve digits make 0.1 + 2 x 0.1 the 0.3 that the user meant.
    for (size_t i = 0; i <= (size_t)steps; i++)
        strings_format(values, arena, "%.12g%s", first + (double)i * step, percent ? "%" : "");
    return true;
}

bool refuse_unknown(const char *what, const char *word, Strings candidates, Error *error)
{
    Arena arena = {0};
    error_set(error, "unknown %s '%s'", what, word);
    const char *closest = text_closest(word, candidates);
    if (closest)
        error_set(error, "%s; did you mean '%s'?", error->message, closest);
    else if (candidates.count > 0 && candidates.count <= MOST_LISTED_CANDIDATES)
        error_hint(error, "choose from %s", strings_join(candidates, ", ", &arena));
    else
        error_hint(error, "`help commands` lists the commands, and `settings` the settings");
    arena_free(&arena);
    return false;
}

const char *text_quote(const char *text, bool always, Arena *arena)
{
    bool is_plain = *text && *text != '#' && !strpbrk(text, " \t\r\n;,\"");
    if (!always && is_plain && !keyboard_has_wide(text))
        return text;
    char *quoted = ARENA_NEW(arena, char, strlen(LINE_FEED_SIGN) * strlen(text) + 3), *end = quoted;
    *end++ = '"';
    for (; *text; text++) {
        if (*text == '"')
            *end++ = '"';
        if (*text == '\n')
            end = stpcpy(end, LINE_FEED_SIGN);
        else if (*text == '\r')
            end = stpcpy(end, CARRIAGE_RETURN_SIGN);
        else
            *end++ = *text;
    }
    *end = '"';
    return quoted;
}
