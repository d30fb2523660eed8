// The values that a list, a range or `all` stands for.
#include "knnlab/core/setting/setting.h"

static bool is_all(const ValueText *typed)
{
    return !typed->quoted && text_same(typed->text, "all");
}

bool setting_is_listed(const Setting *setting, const ValueText *typed)
{
    if (setting->type->list == LIST_NEVER)
        return false;
    return typed->parts.count > 1 || text_is_range(typed->text) || is_all(typed);
}

static Strings suitable_choices(const SettingContext *context)
{
    const Setting *setting = context->setting;
    Strings choices = setting_choices(setting, context->arena), suitable = {0};
    for (size_t i = 0; i < choices.count; i++) {
        if (text_same(choices.items[i], "all")) // then it is a value of its own, as in `ties all`
            return (Strings){choices.items + i, 1};
        if (!setting->suits || setting->suits(context, choices.items[i]))
            strings_add(&suitable, context->arena, choices.items[i]);
    }
    return suitable;
}

static bool expand_ranges(const SettingContext *context, Strings parts, size_t limit,
                          Strings *texts)
{
    *texts = (Strings){0};
    for (size_t i = 0; i < parts.count; i++) {
        if (!text_is_range(parts.items[i]))
            strings_add(texts, context->arena, parts.items[i]);
        else if (!range_expand(parts.items[i], limit, texts, context->arena, context->error))
            return false;
    }
    return true;
}

bool setting_expand(const SettingContext *context, const ValueText *typed, size_t limit,
                    ValueText **values, size_t *count)
{
    ListForm form = context->setting->type->list;
    *values = NULL;
    *count = 0;
    if (form == LIST_NEVER) {
        ARENA_PUSH(context->arena, *values, *count, *typed);
        return true;
    }
    Strings texts = typed->parts;
    if (form == LIST_OF_CHOICES && is_all(typed))
        texts = suitable_choices(context);
    if (form == LIST_OF_NUMBERS && !expand_ranges(context, typed->parts, limit, &texts))
        return false;
    *values = ARENA_NEW(context->arena, ValueText, texts.count);
    *count = texts.count;
    for (size_t i = 0; i < texts.count; i++)
        (*values)[i] = value_text_of(texts.items[i], context->arena);
    return true;
}
