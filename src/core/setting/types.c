// The types of settings: each reads its values from text and writes them back.
#include "knnlab/core/setting/setting.h"
#include "knnlab/data/table/one_hot.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool means_none(const Setting *setting, const ValueText *typed)
{
    return setting->none && text_same(typed->text, setting->none);
}

static bool choice_parse(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    const Setting *setting = context->setting;
    Strings choices = setting_choices(setting, context->arena);
    const char *text = typed->text;
    if (setting->resolve_alias)
        text = setting->resolve_alias(context, text);
    for (uint32_t choice = 0; choice < choices.count; choice++) {
        if (text_same(text, choices.items[choice])) {
            value->choice = choice;
            return true;
        }
    }
    const char *what =
        setting->is_noun ? setting->name : arena_format(context->arena, "%s value", setting->name);
    return refuse_unknown(what, text, choices, context->error);
}

static const char *choice_print(const SettingContext *context, SettingValue value)
{
    Strings choices = setting_choices(context->setting, context->arena);
    assert(value.choice < choices.count);
    return choices.items[value.choice];
}

const SettingType type_choice = {
    .size = sizeof(uint32_t),
    .parse = choice_parse,
    .print = choice_print,
    .list = LIST_OF_CHOICES,
};

static bool count_parse(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    const Setting *setting = context->setting;
    value->count = 0;
    if (means_none(setting, typed))
        return true;
    return parse_count(setting->name, typed->text, setting->least, setting->most, &value->count,
                       context->error);
}

static const char *count_print(const SettingContext *context, SettingValue value)
{
    if (value.count == 0 && context->setting->none)
        return context->setting->none;
    return arena_format(context->arena, "%zu", value.count);
}

const SettingType type_count = {
    .size = sizeof(size_t),
    .parse = count_parse,
    .print = count_print,
    .list = LIST_OF_NUMBERS,
    .is_whole = true,
};

static bool positive_parse(const SettingContext *context, const ValueText *typed,
                           SettingValue *value)
{
    if (!number_parse(typed->text, &value->number) || value->number <= 0)
        return FAIL(context->error, "%s must be a number above 0, not '%s'", context->setting->name,
                    typed->text);
    return true;
}

static const char *number_print(const SettingContext *context, SettingValue value)
{
    if (value.number < 0)
        return context->setting->none;
    return arena_format(context->arena, "%s", number_exact(value.number).text);
}

const SettingType type_positive = {
    .size = sizeof(double),
    .parse = positive_parse,
    .print = number_print,
    .list = LIST_OF_NUMBERS,
};

static bool distance_parse(const SettingContext *context, const ValueText *typed,
                           SettingValue *value)
{
    const Setting *setting = context->setting;
    assert(setting->none);
    if (means_none(setting, typed)) {
        value->number = -1;
        return true;
    }
    if (!number_parse(typed->text, &value->number) || value->number < 0)
        return FAIL(context->error, "%s must be %s or a distance of 0 or more, not '%s'",
                    setting->name, setting->none, typed->text);
    return true;
}

const SettingType type_distance = {
    .size = sizeof(double),
    .parse = distance_parse,
    .print = number_print,
    .list = LIST_OF_NUMBERS,
};

static bool size_parse(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    const char *name = context->setting->name, *text = typed->text;
    size_t length = strlen(text), count;
    Size *size = &value->size;
    size->amount = 0;
    size->percent = length > 0 && text[length - 1] == '%';
    if (means_none(context->setting, typed))
        return true;
    if (size->percent) {
        const char *number = arena_copy(context->arena, text, length - 1);
        if (!number_parse(number, &size->amount) || size->amount <= 0 || size->amount > 100)
            return FAIL(context->error, "%s must be above 0%% and at most 100%%, not '%s'", name,
                        text);
        return true;
    }
    if (!parse_count(name, text, 1, UINT32_MAX, &count, context->error)) {
        error_hint(context->error, "give a row count, or a percentage such as 30%%");
        return false;
    }
    size->amount = (double)count;
    return true;
}

static const char *size_print(const SettingContext *context, SettingValue value)
{
    if (value.size.amount == 0)
        return context->setting->none;
    return arena_format(context->arena, "%s%s", number_exact(value.size.amount).text,
                        value.size.percent ? "%" : "");
}

static const char *size_hint(const char *text, Arena *arena)
{
    double fraction;
    if (!number_parse(text, &fraction) || fraction <= 0 || fraction >= 1)
        return NULL;
    return arena_format(arena, "write it as a percentage: %g%%", 100 * fraction);
}

const SettingType type_size = {
    .size = sizeof(Size),
    .parse = size_parse,
    .print = size_print,
    .list = LIST_OF_NUMBERS,
    .is_whole = true,
    .hint = size_hint,
};

static bool extent_parse(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    const Setting *setting = context->setting;
    Size *size = &value->size;
    size->amount = -1;
    if (means_none(setting, typed))
        return true;
    size_t length = strlen(typed->text);
    size->percent = length > 0 && typed->text[length - 1] == '%';
    const char *number = arena_copy(context->arena, typed->text, length - size->percent);
    bool in_range = number_parse(number, &size->amount) && !signbit(size->amount) &&
                    size->amount <= (size->percent ? 100 : UINT32_MAX);
    if (in_range && (size->percent || size->amount == floor(size->amount)))
        return true;
    return FAIL(context->error, "%s must be %s, a whole number from 0, or 0%% to 100%%, not '%s'",
                setting->name, setting->none, typed->text);
}

static const char *extent_print(const SettingContext *context, SettingValue value)
{
    if (value.size.amount < 0)
        return context->setting->none;
    return arena_format(context->arena, "%s%s", number_exact(value.size.amount).text,
                        value.size.percent ? "%" : "");
}

const SettingType type_extent = {
    .size = sizeof(Size),
    .parse = extent_parse,
    .print = extent_print,
    .list = LIST_OF_NUMBERS,
    .is_whole = true,
    .hint = size_hint,
};

// "3..7", or "3" for 3..3.
static bool rows_parse(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    const char *name = context->setting->name, *text = typed->text;
    Arena *arena = context->arena;
    RowRange *rows = &value->rows;
    *rows = (RowRange){0};
    if (means_none(context->setting, typed))
        return true;
    if (strpbrk(text, ",:"))
        return FAIL(context->error, "%s takes one range, such as 101..150, not '%s'", name, text);
    RangeText range = {.first = text, .last = text};
    if (text_is_range(text))
        range = range_split(text, arena);
    if (!parse_count(arena_format(arena, "the start of %s", name), range.first, 1, UINT32_MAX,
                     &rows->first, context->error))
        return false;
    return parse_count(arena_format(arena, "the end of %s", name), range.last, rows->first,
                       UINT32_MAX, &rows->last, context->error);
}

static const char *rows_print(const SettingContext *context, SettingValue value)
{
    if (value.rows.first == 0)
        return context->setting->none;
    return arena_format(context->arena, "%zu..%zu", value.rows.first, value.rows.last);
}

const SettingType type_rows = {
    .size = sizeof(RowRange),
    .parse = rows_parse,
    .print = rows_print,
    .list = LIST_NEVER,
};

static bool column_parse(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    ColumnBlock block;
    if (!one_hot_find_target(context->table, typed->text, &block, context->error))
        return false;
    if (block.first < block.last)
        return FAIL(context->error, "%s takes one column here", context->setting->name);
    value->column = block.first;
    return true;
}

static const char *column_print(const SettingContext *context, SettingValue value)
{
    assert(value.column < context->table->column_count);
    return text_quote(context->table->columns[value.column].name, false, context->arena);
}

const SettingType type_column = {
    .size = sizeof(size_t),
    .parse = column_parse,
    .print = column_print,
    .list = LIST_OF_VALUES,
    .names_columns = true,
};

static bool columns_parse(const SettingContext *context, const ValueText *typed,
                          SettingValue *value)
{
    value->columns = (Columns){0};
    if (!typed->quoted && means_none(context->setting, typed))
        return true;
    return table_find_columns(context->table, typed->parts, &value->columns, context->arena,
                              context->error);
}

static const char *columns_print(const SettingContext *context, SettingValue value)
{
    const char *none = context->setting->none;
    if (value.columns.count == 0)
        return none;
    Strings names = column_names(context->table, value.columns, context->arena);
    for (size_t i = 0; i < names.count; i++)
        names.items[i] =
            text_quote(names.items[i], text_same(names.items[i], none), context->arena);
    return strings_join(names, ",", context->arena);
}

static SettingValue columns_duplicate(SettingValue value, Arena *arena)
{
    size_t count = value.columns.count;
    if (count == 0)
        return (SettingValue){.columns = {0}};
    size_t *items = ARENA_NEW(arena, size_t, count);
    memcpy(items, value.columns.items, count * sizeof *items);
    return (SettingValue){.columns = {items, count}};
}

const SettingType type_columns = {
    .size = sizeof(Columns),
    .parse = columns_parse,
    .print = columns_print,
    .list = LIST_NEVER,
    .names_columns = true,
    .duplicate = columns_duplicate,
};
