// Completion parses the words before the cursor as a command would, and asks what may come next.
#include "state.h"

#include <string.h>

void complete_columns(const Call *call, Completions *completions)
{
    for (size_t column = 0; column < call->table->column_count; column++)
        strings_add(&completions->words, call->arena, call->table->columns[column].name);
}

void complete_paths(const Call *call, Completions *completions)
{
    (void)call;
    completions->paths = true;
}

static void complete_value(const Call *call, const Pair *pair, Completions *completions)
{
    const Setting *setting = pair->setting;
    const char *value = setting ? "" : pair->option->value;
    completions->paths = strcmp(value, "FILE") == 0 || strcmp(value, "FOLDER") == 0;
    if (strcmp(value, "COLUMNS") == 0 || (setting && setting->type->names_columns))
        complete_columns(call, completions);
    else if (setting)
        completions->words = setting_choices(setting, call->arena);
    else if (strchr(value, '|'))
        completions->words = strings_split(value, '|', call->arena);
    if (!setting || !setting->more_choices)
        return;
    Strings more = setting->more_choices(&call->settings, call->arena);
    for (size_t i = 0; i < more.count; i++)
        if (call->command->pairs == PAIRS_LISTS ||
            setting->list_group(&call->settings, more.items[i], call->arena).count == 0)
            strings_add(&completions->words, call->arena, more.items[i]);
}

static void complete_next(Call *call, bool has_begun, Completions *completions)
{
    if (call->statement.count == 0) {
        completions->words = command_first_words(call->session->commands, call->arena);
        return;
    }
    if (!call_parse(call))
        return;
    const Command *command = call->command;
    if (call->pair_count && !call->pairs[call->pair_count - 1].value) {
        complete_value(call, &call->pairs[call->pair_count - 1], completions);
        return;
    }
    if (call->pair_count == 0 && call->argument_count < command->most && command->complete)
        command->complete(call, completions);
    if (call->argument_count < command->least || (completions->words.count && !has_begun))
        return; // the many settings would bury the few words that are due
    Strings names = call_pair_names(call);
    for (size_t i = 0; i < names.count; i++)
        strings_add(&completions->words, call->arena, names.items[i]);
}

Completions session_complete(Session *session, const char *line, Arena *arena)
{
    Error error;
    Call call = {.session = session,
                 .arena = arena,
                 .error = &error,
                 .is_unfinished = true,
                 .table = session_table(session),
                 .settings = session->history.now.settings};
    Completions fitting = {.start = strlen(line)}, all = {0};
    size_t position = 0;
    do
        call.statement = words_next(line, &position, arena);
    while (!call.statement.ends_line && !call.statement.has_comment);
    if (call.statement.has_comment)
        return fitting;

    const char *typed = "";
    if (call.statement.count &&
        call.statement.start + strlen(call.statement.text) == fitting.start) {
        const Word *last = &call.statement.words[--call.statement.count];
        fitting.start = call.statement.start + last->last_part;
        typed = last->parts.items[last->parts.count - 1];
    }
    complete_next(&call, *typed, &all);
    fitting.paths = all.paths;
    for (size_t i = 0; i < all.words.count; i++)
        if (text_starts_with(all.words.items[i], typed))
            strings_add(&fitting.words, arena, all.words.items[i]);
    return fitting;
}
