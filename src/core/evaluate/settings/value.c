// One setting's value among the Settings: reading, setting, comparing and naming it.
#include "records.h"

#include "knnlab/core/prepare/step.h"

#include <assert.h>
#include <string.h>

enum { LONGEST_IN_HEADING = 30 };

_Static_assert(offsetof(Settings, method) == 0, "an offset in Method must be one in Settings");

SettingValue setting_get(const Setting *setting, const Settings *settings)
{
    if (setting->field.size == 0)
        return parameter_get(&settings->method.parameters, setting);
    SettingValue value = {.rows = {0}};
    memcpy(&value, (const char *)settings + setting->field.offset, setting->field.size);
    return value;
}

void setting_store(const Setting *setting, SettingValue value, Settings *settings)
{
    if (setting->field.size == 0)
        parameter_set(&settings->method.parameters, setting, value);
    else
        memcpy((char *)settings + setting->field.offset, &value, setting->field.size);
}

void setting_copy(const Setting *setting, const Settings *from, Settings *to)
{
    setting_store(setting, setting_get(setting, from), to);
}

bool setting_apply(const Setting *setting, const ValueText *typed, const Table *table,
                   Settings *settings, Arena *arena, Error *error)
{
    assert(setting);
    SettingContext context = {setting, settings, table, arena, error};
    SettingValue value = {.rows = {0}};
    if (!setting->type->parse(&context, typed, &value))
        return false;
    if (setting->check && !setting->check(&context, value))
        return false;
    setting_store(setting, value, settings);
    if (setting->after_set)
        setting->after_set(&context, settings);
    return true;
}

static bool method_uses(const Method *method, const Setting *setting)
{
    if (setting_is_of_other_metric(setting, method))
        return false;
    return !setting->used_by_method || setting->used_by_method(method);
}

bool setting_in_use(const Setting *setting, const Settings *settings)
{
    if (setting->used_by_split && !setting->used_by_split(&settings->split))
        return false;
    return method_uses(&settings->method, setting);
}

// Bytes are compared, so at worst two equal values count as different and cost a second search.
static bool methods_agree(const Method *a, const Method *b, const Setting *setting)
{
    SettingField field = setting->field;
    if (field.size)
        return field.offset >= sizeof(Method) ||
               memcmp((const char *)a + field.offset, (const char *)b + field.offset, field.size) ==
                   0;
    SettingValue of_a = parameter_get(&a->parameters, setting);
    SettingValue of_b = parameter_get(&b->parameters, setting);
    return memcmp(&of_a, &of_b, setting->type->size) == 0;
}

bool methods_share_search(const Method *a, const Method *b)
{
    // Any two radii share a search, as do any two k, but the two kinds of search differ.
    if (vote_by_radius(&a->vote) != vote_by_radius(&b->vote))
        return false;
    if (a->vote.k != b->vote.k && method_prepares_for_k(a))
        return false;
    const Setting *setting;
    for (size_t i = 0; (setting = setting_at(i)); i++) {
        if (setting->stage == STAGE_VOTE || methods_agree(a, b, setting))
            continue;
        if (method_uses(a, setting) || method_uses(b, setting))
            return false;
    }
    return true;
}

Method method_without_resampling(const Method *method)
{
    Settings settings = {.method = *method};
    const Step *step;
    for (size_t i = 0; (step = step_at(i)); i++)
        if (step->resample)
            setting_store(step->settings[0], step->settings[0]->initial, &settings);
    return settings.method;
}

const char *setting_text(const Setting *setting, const Settings *settings, const Table *table,
                         Arena *arena)
{
    SettingContext context = {setting, settings, table, arena, NULL};
    SettingValue value = setting_get(setting, settings);
    if (setting->in_effect)
        value = setting->in_effect(&context, value);
    return setting->type->print(&context, value);
}

bool setting_is_default(const Setting *setting, const Settings *settings, const Table *table)
{
    Arena arena = {0};
    Settings defaults = settings_default(table), with_default = *settings;
    setting_copy(setting, &defaults, &with_default);
    bool same = strcmp(setting_text(setting, settings, table, &arena),
                       setting_text(setting, &with_default, table, &arena)) == 0;
    arena_free(&arena);
    return same;
}

const char *setting_heading(const Setting *setting, const Settings *settings, const Table *table,
                            Arena *arena)
{
    if (!setting_in_use(setting, settings))
        return NULL;
    if (!setting->always_named && setting_is_default(setting, settings, table))
        return NULL;
    const char *value = setting_text(setting, settings, table, arena);
    if (setting->summarize && strlen(value) > LONGEST_IN_HEADING)
        return setting->summarize(&(SettingContext){setting, settings, table, arena, NULL});
    bool is_none = setting->none && strcmp(value, setting->none) == 0;
    if (setting->bare_in_heading && !is_none)
        return value;
    return arena_format(arena, "%s %s", setting->name, value);
}

const char *setting_label(const Setting *setting, const Settings *settings, const Table *table,
                          Arena *arena)
{
    const char *value = setting_text(setting, settings, table, arena);
    return setting->bare_in_label ? value : arena_format(arena, "%s %s", setting->name, value);
}
