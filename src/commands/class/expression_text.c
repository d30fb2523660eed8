// A lesson's values as text.
#include "expression.h"
#include "knnlab/base/number.h"

#include <math.h>
#include <string.h>

const char *expression_percent(double share, Arena *arena)
{
    return arena_format(arena, "%s%%", number_exact(round(10 * text_percent(share)) / 10).text);
}

const char *expression_text(const json_t *value, Arena *arena)
{
    if (json_is_string(value))
        return arena_format(arena, "%s", json_string_value(value));
    if (json_is_number(value))
        return arena_format(arena, "%s", number_brief(json_number_value(value)).text);
    if (json_is_boolean(value))
        return json_is_true(value) ? "yes" : "no";
    if (json_is_object(value))
        return "several named values";
    Strings items = {0};
    for (size_t i = 0; i < json_array_size(value); i++)
        strings_add(&items, arena, expression_text(json_array_get(value, i), arena));
    if (items.count == 0)
        return "none";
    const char *last = items.items[--items.count];
    if (items.count == 0)
        return last;
    return arena_format(arena, "%s and %s", strings_join(items, ", ", arena), last);
}

// A value as one word of a command, so that no label can start another command.
static const char *command_word(const json_t *value, Arena *arena)
{
    if (json_is_number(value))
        return arena_format(arena, "%s", number_exact(json_number_value(value)).text);
    if (!json_is_array(value))
        return text_quote(expression_text(value, arena), false, arena);
    Strings items = {0};
    for (size_t i = 0; i < json_array_size(value); i++)
        strings_add(&items, arena, command_word(json_array_get(value, i), arena));
    return strings_join(items, ",", arena);
}

// What stands between the braces. A % at its end asks for a percentage.
static const char *fill_one(Scope *scope, char *expression, FillKind kind, Arena *arena,
                            Error *error)
{
    char *sign = strrchr(expression, '%');
    if (sign && sign[1 + strspn(sign + 1, " ")] == '\0') {
        *sign = '\0';
        double share;
        if (!expression_number(scope, expression, &share, error))
            return NULL;
        return expression_percent(share, arena);
    }
    json_t *value = expression_value(scope, expression, error);
    if (!value)
        return NULL;
    const char *text =
        kind == FILL_COMMAND ? command_word(value, arena) : expression_text(value, arena);
    bool is_object = json_is_object(value);
    json_decref(value);
    if (!is_object)
        return text;
    error_set(error, "'%s' holds several named values; add a dot and the name of one", expression);
    return NULL;
}

const char *expression_fill(Scope *scope, const char *text, FillKind kind, Arena *arena,
                            Error *error)
{
    Strings parts = {0};
    for (const char *open; (open = strstr(text, "{{"));) {
        const char *close = strstr(open, "}}");
        if (!close) {
            error_set(error, "'{{' is never closed by '}}'");
            return NULL;
        }
        char *expression = arena_copy(arena, open + 2, (size_t)(close - open - 2));
        const char *value = fill_one(scope, expression, kind, arena, error);
        if (!value)
            return NULL;
        strings_add(&parts, arena, arena_copy(arena, text, (size_t)(open - text)));
        strings_add(&parts, arena, value);
        text = close + 2;
    }
    strings_add(&parts, arena, text);
    return strings_join(parts, "", arena);
}
