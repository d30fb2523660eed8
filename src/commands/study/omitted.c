#include "omitted.h"

// Those that are skipped for one reason share a note.
static void note_skipped(Call *call, OmittedMetrics omitted)
{
    static const char *const NEEDS[] = {
        [MISFIT_NEGATIVE] = "values of at least 0",
        [MISFIT_NOT_BINARY] = "features of 0 and 1",
        [MISFIT_NOT_PLACES] = "latitude and longitude",
        [MISFIT_NOT_SERIES] = "time series",
    };
    Strings groups = {0};
    for (size_t misfit = 0; misfit < COUNT_OF(NEEDS); misfit++) {
        Strings names = {0};
        for (size_t i = 0; i < omitted.count && NEEDS[misfit]; i++)
            if (omitted.items[i].suitability == misfit)
                strings_add(&names, call->arena, omitted.items[i].metric->name);
        if (names.count)
            strings_format(&groups, call->arena, "%s (for %s)",
                           strings_join(names, ", ", call->arena), NEEDS[misfit]);
    }
    if (groups.count)
        result_note(call->result, "skipped: %s", strings_join(groups, "; ", call->arena));
    for (size_t i = 0; i < omitted.count; i++)
        if (omitted.items[i].suitability == MISFIT_REFUSED)
            result_note(call->result, "skipped: %s", omitted.items[i].why);
}

static void note_folded(Call *call, OmittedMetrics omitted)
{
    Strings groups = {0};
    for (size_t m = 0; metric_at(m); m++) {
        Strings names = {0};
        for (size_t i = 0; i < omitted.count; i++)
            if (omitted.items[i].folded_into == metric_at(m))
                strings_add(&names, call->arena, omitted.items[i].metric->name);
        if (names.count)
            strings_format(&groups, call->arena, "%s = %s", metric_at(m)->name,
                           strings_join(names, " = ", call->arena));
    }
    if (groups.count)
        result_note(call->result,
                    "these rank neighbors alike, so the first stands for the rest: %s",
                    strings_join(groups, "; ", call->arena));
}

static void add_fields(Call *call, OmittedMetrics omitted)
{
    json_t *skipped = field_object(call->result->fields, "skipped_metrics");
    json_t *folded = field_object(call->result->fields, "folded_metrics");
    for (size_t i = 0; i < omitted.count; i++) {
        const OmittedMetric *item = &omitted.items[i];
        if (item->folded_into)
            field_text(folded, item->metric->name, item->folded_into->name);
        else
            field_text(skipped, item->metric->name, item->why);
    }
}

bool call_narrow_metrics(Call *call, Sweep *sweep)
{
    const Word *typed = call_setting(call, "metric");
    OmittedMetrics omitted;
    if (!typed)
        return true;
    if (!sweep_narrow_metrics(sweep, word_is(typed, "all"), &omitted, call->arena, call->error))
        return call->error->cancelled ? false : call_point_at(call, typed);
    if (omitted.count == 0)
        return true;
    note_skipped(call, omitted);
    note_folded(call, omitted);
    add_fields(call, omitted);
    return true;
}
