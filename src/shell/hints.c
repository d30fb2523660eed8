#include "knnlab/shell/hints.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

// "k=3" and "k = 3".
static bool hint_equals(Call *call, const Word *word)
{
    const char *text = call->statement.text, *equals = strchr(text, '=');
    if (!equals || equals > text + word->start + word->length)
        return false;
    int before = (int)(equals - text);
    while (before > 0 && text[before - 1] == ' ')
        before--;
    error_hint(call->error, "a setting needs no equals sign: `%.*s %s`", before, text,
               equals + 1 + strspn(equals + 1, " "));
    return true;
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
