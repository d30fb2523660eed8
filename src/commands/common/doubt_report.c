#include "doubt_report.h"

#include "values.h"

#include <string.h>

// An `eval` with each setting that differs from what the session has after this call.
static const char *doubt_command(const Call *call, const Doubt *doubt)
{
    const Settings *wanted = &doubt->settings;
    Settings typed = call->new_settings ? *call->new_settings : *session_settings(call->session);
    Strings words = {0};
    strings_add(&words, call->arena, "eval");
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        SettingValue old = setting_get(setting, &typed), new = setting_get(setting, wanted);
        if (!setting_in_use(setting, wanted) || memcmp(&old, &new, setting->type->size) == 0)
            continue;
        strings_add(&words, call->arena,
                    setting_as_typed(setting, wanted, call->table, call->arena));
    }
    return strings_join(words, " ", call->arena);
}

static const char *cause_text(const Call *call, const Doubt *doubt)
{
    Strings columns = column_names(call->table, doubt->columns, call->arena);
    const char *names = strings_join(columns, " and ", call->arena);
    if (doubt->kind == DOUBT_GIVEAWAY)
        return arena_format(call->arena, "%s may give the answer away", names);
    if (doubt->kind == DOUBT_ORDER)
        return "adjacent rows are alike";
    if (doubt->columns.count)
        return arena_format(call->arena, "rows with the same %s are near twins", names);
    return arena_format(call->arena, "%.0f%% of the test rows have a twin in training",
                        100 * doubt->twin_share);
}

const char *doubt_text(const Call *call, const Doubt *doubt)
{
    Score score = settings_score(&doubt->settings, call->table);
    const char *value = score_text(score, doubt->score, call->arena);
    if (score != SCORE_ACCURACY)
        value = arena_format(call->arena, "%s %s", score_info(score)->title, value);
    return arena_format(call->arena, "%s; `%s` scores %s%s", cause_text(call, doubt),
                        doubt_command(call, doubt), value, doubt->is_sampled ? " on a sample" : "");
}

void doubt_add_fields(const Call *call, const Doubt *doubt, json_t *item)
{
    field_text(item, "kind", doubt_name(doubt->kind));
    field_number(item, "score", doubt->score);
    if (doubt->columns.count)
        field_text(item, "column", call->table->columns[doubt->columns.items[0]].name);
    field_text(item, "command", doubt_command(call, doubt));
}

const char *group_key(const char *group)
{
    return group ? group : "none";
}

void doubts_add_fields(Call *call, const Doubts *doubts)
{
    field_text(call->result->fields, "group", group_key(doubts->group));
    json_t *list = field_array(call->result->fields, "doubts");
    for (size_t i = 0; i < doubts->count; i++) {
        const Doubt *doubt = &doubts->items[i];
        doubt_add_fields(call, doubt, field_item(list));
    }
}

bool doubts_check(Call *call, const Settings *settings, double score)
{
    Doubts doubts;
    if (!doubts_find(settings, call->table, score, call->host->progress, &doubts, call->arena,
                     call->error))
        return false;
    doubts_add_fields(call, &doubts);
    ResultSummary *summary = &call->result->summary;
    for (size_t i = 0; i < doubts.count; i++)
        strings_format(&summary->doubts, &call->result->arena, "doubt: %s",
                       doubt_text(call, &doubts.items[i]));
    summary->doubt_score = doubts.count ? doubts.items[0].score : NAN;
    return true;
}

void doubts_show(Call *call)
{
    Strings lines = call->result->summary.doubts;
    for (size_t i = 0; i < lines.count; i++)
        result_text(call->result, TONE_BAD, "%s", lines.items[i]);
}
