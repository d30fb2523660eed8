// What follows from a setting's record alone.
#include "knnlab/core/setting/setting.h"

#include <stdlib.h>

ValueText value_text_of(const char *text, Arena *arena)
{
    ValueText value = {.text = text};
    strings_add(&value.parts, arena, text);
    return value;
}

Strings setting_choices(const Setting *setting, Arena *arena)
{
    if (setting->list_choices)
        return setting->list_choices(arena);
    return setting->choices ? strings_split(setting->choices, ' ', arena) : (Strings){0};
}

const char *setting_values(const Setting *setting, Arena *arena)
{
    if (setting->values)
        return setting->values;
    return strings_join(setting_choices(setting, arena), ", ", arena);
}

const char *setting_hint(const Setting *setting, const char *text, Arena *arena)
{
    char *rest;
    double number = strtod(text, &rest);
    if (rest > text && *rest == '-')
        return arena_format(arena, "a range is written %g..%s", number, rest + 1);
    if (setting->hint)
        return setting->hint(text, arena);
    return setting->type->hint ? setting->type->hint(text, arena) : NULL;
}

bool setting_is_of_method(const Setting *setting)
{
    Stage stage = setting->stage;
    return stage == STAGE_PREPARATION || stage == STAGE_SEARCH || stage == STAGE_VOTE;
}
