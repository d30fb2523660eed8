#include "knnlab/shell/lists.h"

bool list_expand(Call *call, const Setting *setting, const Word *word, size_t limit,
                 Strings *values)
{
    SettingContext context = {setting, &call->settings, call->table, call->arena, call->error};
    ValueText typed = word_value(word), *expanded;
    size_t count;
    if (!setting_expand(&context, &typed, limit, &expanded, &count))
        return call_blame(call, word);
    *values = (Strings){0};
    for (size_t i = 0; i < count; i++)
        strings_add(values, call->arena, expanded[i].text);
    return true;
}
