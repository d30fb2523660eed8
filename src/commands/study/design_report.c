// How the entries of a design are named and written out.
#include "design.h"

#include "commands/common/values.h"

const char *design_label(const Call *call, const Design *design, const Entry *entry,
                         const Factor *skipped)
{
    Strings parts = {0};
    for (size_t f = 0; f < design->factor_count; f++) {
        const Factor *factor = &design->factors[f];
        const Setting *setting = factor->setting;
        if (factor == skipped || factor->values.count == 1)
            continue;
        strings_add(&parts, call->arena,
                    setting_label(setting, &entry->settings, call->table, call->arena));
    }
    return strings_join(parts, ", ", call->arena);
}

void design_entry_fields(const Call *call, const Design *design, const Entry *entry, json_t *object)
{
    field_count(object, "k", entry->settings.method.vote.k);
    field_text(object, "metric", entry->settings.method.metric->name);
    for (size_t f = 0; f < design->factor_count; f++)
        setting_field(design->factors[f].setting, &entry->settings, call->table, object);
    score_fields(object, entry->outcome, entry->experiment->problem->task,
                 entry->experiment->score);
    if (entry->evaluation->fold_count > 1)
        field_number(object, "standard_error",
                     evaluation_standard_error(entry->evaluation, entry->outcome));
    if (entry->settings.method.reduce != REDUCE_NONE)
        field_count(object, "kept_rows", entry->outcome->kept);
}
