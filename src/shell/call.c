// From a statement's words to a command with its arguments and pairs.
#include "knnlab/shell/command.h"
#include "knnlab/shell/slips.h"

#include <ctype.h>
#include <string.h>

bool call_blame(Call *call, const Word *word)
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
    error_hint(call->error, "write `%s%s%s`; `help %s` has an example", command->name,
               *command->arguments ? " " : "", command->arguments, command->name);
    return false;
}

Strings call_pair_names(const Call *call)
{
    Strings names = {0};
    for (const Option *option = call->command->options; option && option->name; option++)
        strings_add(&names, call->arena, option->name);
    for (size_t i = 0; call->command->pairs != PAIRS_NONE && setting_at(i); i++)
        strings_add(&names, call->arena, setting_at(i)->name);
    return names;
}

static bool starts_pair(const Command *command, Word *word, Pair *pair)
{
    *pair = (Pair){.name = word};
    for (const Option *option = command->options; option && option->name; option++)
        if (word_is(word, option->name))
            pair->option = option;
    if (!pair->option && !word->quoted && command->pairs != PAIRS_NONE)
        pair->setting = setting_find(word->text);
    return pair->option || pair->setting;
}

static bool is_argument(const Call *call, Word *word)
{
    const Command *command = call->command;
    Pair pair;
    if (call->argument_count == command->most)
        return false;
    return call->argument_count < command->least || !starts_pair(command, word, &pair) ||
           (command->claims && command->claims(call, word));
}

static bool refuse_extra_word(Call *call, const Word *word)
{
    Strings names = call_pair_names(call);
    if (names.count == 0 || !isalpha((unsigned char)*word->text) || word->quoted)
        call_refuse_usage(call, arena_format(call->arena, "'%s' is one word too many", word->text));
    else
        refuse_unknown("setting", word->text, names, call->error);
    slip_hint_extra_word(call, word);
    return call_blame(call, word);
}

static bool read_pairs(Call *call, Word *word, const Word *end, bool unfinished)
{
    for (; word < end; word += word + 1 < end ? 2 : 1) {
        Pair pair;
        if (!starts_pair(call->command, word, &pair))
            return refuse_extra_word(call, word);
        for (size_t i = 0; i < call->pair_count; i++)
            if (call->pairs[i].setting == pair.setting && call->pairs[i].option == pair.option)
                return REFUSE(call, word, "%s is given twice", word->text);
        pair.value = word + 1 < end ? word + 1 : NULL;
        if (!pair.value && !unfinished)
            return REFUSE(call, word, "%s needs a value: %s", word->text,
                          pair.option ? pair.option->value
                                      : setting_values(pair.setting, call->arena));
        ARENA_PUSH(call->arena, call->pairs, call->pair_count, pair);
    }
    return true;
}

static bool refuse_command(Call *call, const Word *word)
{
    refuse_unknown("command", word->text, command_first_words(call->arena), call->error);
    slip_hint_command(call, word);
    return call_blame(call, word);
}

bool call_parse(Call *call, bool unfinished)
{
    Word *word = call->statement.words, *end = word + call->statement.count;
    call->command = word->quoted ? NULL : command_find(word->text);
    if (call->command)
        word++;
    else if (!word->quoted && setting_find(word->text))
        call->command = command_find("set");
    else
        return refuse_command(call, word);

    for (call->arguments = word; word < end && is_argument(call, word); word++)
        call->argument_count++;
    if (call->argument_count < call->command->least && !unfinished)
        return call_refuse_usage(
            call, arena_format(call->arena, "%s needs more words", call->command->name));
    return read_pairs(call, word, end, unfinished);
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
    slip_hint_value(call, setting, value);
    return call_blame(call, value);
}

bool call_apply_pairs(Call *call, const Table *table, Settings *settings)
{
    for (size_t i = 0; i < call->pair_count; i++) {
        const Pair *pair = &call->pairs[i];
        if (pair->setting && !call_apply_setting(call, pair->setting, pair->value, table, settings))
            return false;
    }
    return true;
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

bool call_take_flag(Call *call, const char *keyword)
{
    bool given =
        call->argument_count > 0 && word_is(&call->arguments[call->argument_count - 1], keyword);
    call->argument_count -= given;
    return given;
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
