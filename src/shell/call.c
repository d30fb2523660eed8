// What a running command asks of its call: pairs, refusals, and changes to keep.
#include "knnlab/shell/command.h"
#include "knnlab/shell/hints.h"

#include <string.h>

bool call_point_at(Call *call, const Word *word)
{
    enum { LEAD_IN = 40 }; // of a statement too long to keep, the part before the word
    Error *error = call->error;
    const char *text = call->statement.text;
    if (!word || word->length == 0)
        return false;
    bool fits = word->start + word->length < sizeof error->line;
    size_t skipped = fits || word->start < LEAD_IN ? 0 : word->start - LEAD_IN;
    size_t length = strnlen(text + skipped, sizeof error->line - 1);
    *(char *)mempcpy(error->line, text + skipped, length) = '\0';
    error->word_start = word->start - skipped;
    error->word_length =
        error->word_start + word->length > length ? length - error->word_start : word->length;
    return false;
}

bool call_refuse_usage(Call *call, const char *problem)
{
    const Command *command = call->command;
    error_set(call->error, "%s", problem);
    error_hint(call->error, "write `%s`; `help %s` has an example",
               command_usage(command, call->arena), command->name);
    return false;
}

bool call_refuse_unknown(Call *call, const char *what, const Word *word, Strings candidates)
{
    refuse_unknown(what, word->text, candidates, call->error);
    return call_point_at(call, word);
}

bool call_apply_setting(Call *call, const Setting *setting, const Word *value, const Table *table,
                        Settings *settings)
{
    ValueText typed = word_value(value);
    if (setting_apply(setting, &typed, table, settings, call->arena, call->error))
        return true;
    bool is_list = value->parts.count > 1 || text_is_range(value->text);
    if (is_list && setting->type->list != LIST_NEVER && !setting->type->names_columns) {
        error_set(call->error, "%s takes one value here, not '%s'", setting->name, value->text);
        error_hint(call->error, "lists and ranges work after sweep, compare and tune");
    }
    hint_value(call, setting, value);
    return call_point_at(call, value);
}

static bool apply_pairs_of_stages(Call *call, Stage first, Stage last, const Table *table,
                                  Settings *settings)
{
    for (size_t i = 0; i < call->pair_count; i++) {
        const Pair *pair = &call->pairs[i];
        if (!pair->setting || pair->setting->stage < first || pair->setting->stage > last)
            continue;
        if (!call_apply_setting(call, pair->setting, pair->value, table, settings))
            return false;
    }
    return true;
}

// The columns come first, because a class is looked up in the target.
bool call_apply_pairs(Call *call, const Table *table, Settings *settings)
{
    if (!apply_pairs_of_stages(call, STAGE_COLUMNS, STAGE_COLUMNS, table, settings))
        return false;
    return apply_pairs_of_stages(call, STAGE_SPLIT, STAGE_SCORE, table, settings);
}

void call_suit_score(const Call *call, const Table *table, Settings *settings)
{
    if (score_info(settings_score(settings, table))->task != settings_task(settings, table) &&
        !call_setting(call, "score"))
        settings->score = CHOICE_AUTO;
}

Word *call_option(const Call *call, const char *name)
{
    for (size_t i = 0; i < call->pair_count; i++)
        if (call->pairs[i].option && strcmp(call->pairs[i].option->name, name) == 0)
            return call->pairs[i].value;
    return NULL;
}

const Word *call_setting(const Call *call, const char *name)
{
    for (size_t i = 0; i < call->pair_count; i++)
        if (call->pairs[i].setting && strcmp(call->pairs[i].setting->name, name) == 0)
            return call->pairs[i].value;
    return NULL;
}

void call_keep_table(Call *call, const Table *table)
{
    table_release(call->new_table);
    call->new_table = table;
}

void call_keep_settings(Call *call, const Settings *settings)
{
    Settings *kept = ARENA_NEW(call->arena, Settings, 1);
    *kept = *settings;
    call->new_settings = kept;
}
