#include "suggestion.h"

const char *suggestion_settings(const Call *call, const Setting *skipped)
{
    Strings parts = {0};
    for (const Pair *pair = call->pairs; pair < call->pairs + call->pair_count; pair++)
        if (pair->setting && pair->setting != skipped)
            strings_format(&parts, call->arena, " %s %.*s", pair->setting->name,
                           (int)pair->value->length, call->statement.text + pair->value->start);
    return strings_join(parts, "", call->arena);
}
