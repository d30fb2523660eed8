#include "suggestion.h"

const char *suggestion_settings(const Call *call, const Setting *skipped)
{
    Strings parts = {0};
    for (size_t i = 0; i < call->pair_count; i++) {
        const Pair *pair = &call->pairs[i];
        if (pair->setting && pair->setting != skipped)
            strings_format(&parts, call->arena, " %s %.*s", pair->setting->name,
                           (int)pair->value->length, call->statement.text + pair->value->start);
    }
    return strings_join(parts, "", call->arena);
}
