// From a statement's words to a command with its arguments and pairs.
#include "knnlab/shell/command.h"
#include "knnlab/shell/hints.h"

#include <assert.h>
#include <ctype.h>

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
    if (word->quoted)
        return false;
    pair->option = command_option(command, word->text);
    if (!pair->option && command->pairs != PAIRS_NONE)
        pair->setting = setting_find(word->text);
    return pair->option || pair->setting;
}

static bool is_argument(const Call *call, Word *word)
{
    const Command *command = call->command;
    Pair pair;
    if (call->argument_count == command->most)
        return false;
    if (call->argument_count < command->least || !starts_pair(command, word, &pair))
        return true;
    return command->takes_as_argument && command->takes_as_argument(call, word);
}

static bool refuse_extra_word(Call *call, const Word *word)
{
    Strings names = call_pair_names(call);
    if (names.count == 0 || !isalpha((unsigned char)*word->text) || word->quoted)
        call_refuse_usage(call, arena_format(call->arena, "'%s' is one word too many", word->text));
    else
        refuse_unknown("setting", word->text, names, call->error);
    hint_extra_word(call, word);
    return call_point_at(call, word);
}

static bool has_pair(const Call *call, const Pair *pair)
{
    for (size_t i = 0; i < call->pair_count; i++)
        if (call->pairs[i].setting == pair->setting && call->pairs[i].option == pair->option)
            return true;
    return false;
}

static bool read_pairs(Call *call, Word *word, const Word *end)
{
    while (word < end) {
        Pair pair;
        Word *name = word++;
        if (!starts_pair(call->command, name, &pair))
            return refuse_extra_word(call, name);
        if (has_pair(call, &pair))
            return REFUSE(call, name, "%s is given twice", name->text);
        if (pair.option && !*pair.option->value) // a flag, which stands for its own value
            pair.value = name;
        else if (word < end)
            pair.value = word++;
        else if (!call->is_unfinished)
            return REFUSE(call, name, "%s needs a value: %s", name->text,
                          pair.option ? pair.option->value
                                      : setting_values(pair.setting, call->arena));
        ARENA_PUSH(call->arena, call->pairs, call->pair_count, pair);
    }
    return true;
}

static bool refuse_command(Call *call, const Word *word)
{
    refuse_unknown("command", word->text,
                   command_first_words(session_commands(call->session), call->arena), call->error);
    hint_command(call, word);
    return call_point_at(call, word);
}

bool call_parse(Call *call)
{
    assert(call->statement.count > 0);
    const CommandList *commands = session_commands(call->session);
    Word *word = call->statement.words, *end = word + call->statement.count;
    call->command = word->quoted ? NULL : command_find(commands, word->text);
    if (call->command)
        word++;
    else if (!word->quoted && setting_find(word->text))
        call->command = commands->for_settings;
    else
        return refuse_command(call, word);

    for (call->arguments = word; word < end && is_argument(call, word); word++)
        call->argument_count++;
    if (call->argument_count < call->command->least && !call->is_unfinished)
        return call_refuse_usage(
            call, arena_format(call->arena, "%s needs more words", call->command->name));
    return read_pairs(call, word, end);
}
