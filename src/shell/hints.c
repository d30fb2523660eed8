#include "knnlab/shell/hints.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

// The word with a blank for its equals sign, unless that belongs to a value, as in `na age=0`.
static const char *without_equals(const Call *call, const Word *word, bool is_refused)
{
    const char *text = arena_copy(call->arena, call->statement.text + word->start, word->length);
    const char *equals = strchr(text, '=');
    if (!equals || *text == '"')
        return text;
    const char *name = arena_copy(call->arena, text, (size_t)(equals - text));
    bool names_pair = setting_find(name) || (call->command && command_option(call->command, name));
    if (*name && !is_refused && !names_pair)
        return text;
    return arena_format(call->arena, "%s%s%s", name, *name && equals[1] ? " " : "", equals + 1);
}

// "k=3" and "k = 3".
static bool hint_equals(Call *call, const Word *word)
{
    const Statement *statement = &call->statement;
    const char *equals = strchr(statement->text, '=');
    if (!equals || equals > statement->text + word->start + word->length)
        return false;
    Strings words = {0};
    for (size_t i = 0; i < statement->count; i++) {
        const Word *each = &statement->words[i];
        const char *text = without_equals(call, each, each == word);
        if (*text)
            strings_add(&words, call->arena, text);
    }
    error_hint(call->error, "a setting needs no equals sign: `%s`",
               strings_join(words, " ", call->arena));
    return true;
}

// A note may name an option, such as `header no`, which is no command by itself.
static void hint_option(Call *call, const Word *word)
{
    const Command *command;
    for (size_t i = 0; (command = command_at(session_commands(call->session), i)); i++) {
        const Option *option = command_option(command, word->text);
        if (!option)
            continue;
        error_set(call->error, "%s is an option of %s, not a command", option->name, command->name);
        error_hint(call->error, "add `%s` to the end of your %s command",
                   call->statement.text + word->start, command->name);
        return;
    }
}

void hint_command(Call *call, const Word *word)
{
    static const struct {
        const char *typed, *meant;
    } synonyms[] = {
        {"train", "eval"},       {"fit", "eval"},      {"test", "eval"},    {"accuracy", "eval"},
        {"confusion", "eval"},   {"describe", "info"}, {"summary", "info"}, {"drop", "ignore"},
        {"open", "load"},        {"read", "load"},     {"import", "load"},  {"scale", "normalize"},
        {"classify", "predict"},
    };
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (text_same(word->text, synonyms[i].typed))
            error_set(call->error, "unknown command '%s'; did you mean `%s`?", word->text,
                      synonyms[i].meant);
    hint_option(call, word);
    hint_equals(call, word);
}

static bool names_a_column(const Call *call, const char *text)
{
    size_t column;
    Error unused;
    return table_find_column(call->table, text, &column, &unused);
}

// `last` is the last word of the name.
static bool names_a_file(const Call *call, const char *name, const Word *last)
{
    if (call->pair_count || !strstr(command_usage(call->command, call->arena), "FILE"))
        return false;
    bool has_ending = strchr(last->text, '.') && !isdigit((unsigned char)*last->text);
    return has_ending || access(name, F_OK) == 0;
}

// The name that these words spell together, or NULL if they do not seem to be one.
static const char *joined_name(const Call *call, const Word *first, const Word *last)
{
    const char *start = call->statement.text + first->start;
    size_t length = last->start + last->length - first->start;
    if (*start == '\'' && start[length - 1] == '\'')
        return arena_copy(call->arena, start + 1, length - 2);
    const char *name = arena_copy(call->arena, start, length);
    return names_a_column(call, name) || names_a_file(call, name, last) ? name : NULL;
}

bool hint_quotes(Call *call, const Word *word)
{
    enum { MOST_WORDS = 6 };
    const Word *words = call->statement.words, *end = words + call->statement.count;
    for (const Word *first = word; first > words + 1 && word - first < MOST_WORDS;) {
        first--;
        for (const Word *last = first + 1; last < end && last - first < MOST_WORDS; last++) {
            const char *name = joined_name(call, first, last);
            if (name) {
                error_set(call->error, "a name with blanks needs double quotes: \"%s\"", name);
                return true;
            }
        }
    }
    return false;
}

void hint_extra_word(Call *call, const Word *word)
{
    const Setting *before = call->pair_count ? call->pairs[call->pair_count - 1].setting : NULL;
    if (hint_equals(call, word) || hint_quotes(call, word))
        return;
    if (before && before->type->names_columns && before->type->list == LIST_NEVER &&
        names_a_column(call, word->text))
        error_hint(call->error, "a list needs commas, as in `%s A,B`", before->name);
    else if (word_is(word, "to"))
        error_hint(call->error, "a range is written 1..20");
    else if (!before && call->command->pairs == PAIRS_LISTS && strstr(word->text, ".."))
        error_hint(call->error, "name the setting: `%s k %s`", call->command->name, word->text);
}

void hint_value(Call *call, const Setting *setting, const Word *value)
{
    const char *hint = setting_hint(setting, value->text, call->arena);
    if (hint)
        error_hint(call->error, "%s", hint);
}
