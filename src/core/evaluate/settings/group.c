// The setting that keeps related rows on one side of a split.
#include "records.h"

static const struct {
    const char *word;
    size_t group;
} keywords[] = {{"auto", GROUP_AUTO}, {"none", GROUP_NONE}, {"copies", GROUP_COPIES}};

static Strings list_keywords(Arena *arena)
{
    Strings words = {0};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        strings_add(&words, arena, keywords[i].word);
    return words;
}

static bool parse_group(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    for (size_t i = 0; i < COUNT_OF(keywords) && !typed->quoted; i++) {
        if (text_same(typed->text, keywords[i].word)) {
            value->column = keywords[i].group;
            return true;
        }
    }
    return table_find_column(context->table, typed->text, &value->column, context->error);
}

static const char *print_group(const SettingContext *context, SettingValue value)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (value.column == keywords[i].group)
            return keywords[i].word;
    const char *name = context->table->columns[value.column].name;
    bool is_keyword = false;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        is_keyword |= text_same(name, keywords[i].word);
    return text_quote(name, is_keyword, context->arena);
}

static const SettingType type_group = {
    .size = sizeof(size_t),
    .parse = parse_group,
    .print = print_group,
    .list = LIST_OF_VALUES,
    .names_columns = true,
};

static bool check_not_target(const SettingContext *context, SettingValue value)
{
    if (value.column == settings_target(context->settings, context->table))
        return FAIL(context->error, "%s is the target, so it cannot be the group",
                    context->table->columns[value.column].name);
    return true;
}

const Setting group_setting = {
    .name = "group",
    .help = "Rows that stay on one side of every drawn split, such as one patient's. `auto` is an "
            "id column that repeats, or else copies of rows if there are far more than chance "
            "explains. The column is no feature.",
    .values = "auto, none, copies or a column",
    .stage = STAGE_SPLIT,
    .field = FIELD(split.group),
    .type = &type_group,
    .initial.column = GROUP_AUTO,
    .resets_on_load = true,
    .used_by_split = split_keeps_groups,
    .unused_note = "`group` keeps no rows together here: this split is not drawn",
    .list_choices = list_keywords,
    .check = check_not_target,
};
