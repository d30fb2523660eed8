// The values that a list, a range or `all` stands for.
#include "knnlab/core/setting/setting.h"

static bool is_all(const ValueText *typed)
{
    return !typed->quoted && text_same(typed->text, "all");
}

static Strings group_members(const SettingContext *context, const char *word)
{
    if (!context->setting->list_group)
        return (Strings){0};
    return context->setting->list_group(context->settings, word, context->arena);
}

bool setting_is_listed(const SettingContext *context, const ValueText *typed)
{
    if (context->setting->type->list == LIST_NEVER)
        return false;
    return typed->parts.count > 1 || text_is_range(typed->text) || is_all(typed) ||
           group_members(context, typed->text).count > 0;
}

static bool has_text(const char *text, Strings named, const ValueText *values, size_t count)
{
    for (size_t i = 0; i < named.count; i++)
        if (text_same(named.items[i], text))
            return true;
    for (size_t i = 0; i < count; i++)
        if (text_same(values[i].text, text))
            return true;
    return false;
}

// A group adds only those of its members that the list does not have already.
static void expand_groups(const SettingContext *context, Strings parts, ValueText **values,
                          size_t *count)
{
    for (size_t i = 0; i < parts.count; i++) {
        Strings members = group_members(context, parts.items[i]);
        if (members.count == 0)
            ARENA_PUSH(context->arena, *values, *count,
                       value_text_of(parts.items[i], context->arena));
        for (size_t m = 0; m < members.count; m++) {
            ValueText value = value_text_of(members.items[m], context->arena);
            value.is_implied = true;
            if (!has_text(value.text, parts, *values, *count))
                ARENA_PUSH(context->arena, *values, *count, value);
        }
    }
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
    if (context->setting->list_group) {
        expand_groups(context, typed->parts, values, count);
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
