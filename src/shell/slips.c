#include "knnlab/shell/slips.h"

#include <ctype.h>
#include <stdlib.h>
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

void slip_hint_command(Call *call, const Word *word)
{
    static const struct {
        const char *typed, *meant;
    } elsewhere[] = {
        {"train", "eval"},       {"fit", "eval"},      {"test", "eval"},    {"accuracy", "eval"},
        {"confusion", "eval"},   {"describe", "info"}, {"summary", "info"}, {"drop", "ignore"},
        {"open", "load"},        {"read", "load"},     {"import", "load"},  {"scale", "normalize"},
        {"classify", "predict"},
    };
    for (size_t i = 0; i < COUNT_OF(elsewhere); i++)
        if (text_same(word->text, elsewhere[i].typed))
            error_set(call->error, "unknown command '%s'; did you mean `%s`?", word->text,
                      elsewhere[i].meant);
    hint_equals(call, word);
}

static bool names_a_column(const Call *call, const char *text)
{
    size_t column;
    Error unused;
    return table_find_column(call->table, text, &column, &unused);
}

bool slip_hint_quotes(Call *call, const Word *word)
{
    enum { MOST_WORDS = 6 };
    const Word *words = call->statement.words, *end = words + call->statement.count;
    bool is_file = strstr(call->command->arguments, "FILE") && call->pair_count == 0;
    for (const Word *first = word; first > words + 1 && word - first < MOST_WORDS;) {
        first--;
        for (const Word *last = first + 1; last < end && last - first < MOST_WORDS; last++) {
            const char *start = call->statement.text + first->start;
            size_t length = last->start + last->length - first->start;
            bool in_apostrophes = *start == '\'' && start[length - 1] == '\'';
            const char *name = in_apostrophes ? arena_copy(call->arena, start + 1, length - 2)
                                              : arena_copy(call->arena, start, length);
            if (names_a_column(call, name) || in_apostrophes ||
                (is_file && (access(name, F_OK) == 0 ||
                             (strchr(last->text, '.') && !isdigit((unsigned char)*last->text))))) {
                error_set(call->error, "a name with blanks needs double quotes: \"%s\"", name);
                return true;
            }
        }
    }
    return false;
}

void slip_hint_extra_word(Call *call, const Word *word)
{
    const Setting *before = call->pair_count ? call->pairs[call->pair_count - 1].setting : NULL;
    if (hint_equals(call, word) || slip_hint_quotes(call, word))
        return;
    if (before && before->type->names_columns && before->type->list == LIST_NEVER &&
        names_a_column(call, word->text))
        error_hint(call->error, "a list needs commas, as in `%s A,B`", before->name);
    else if (word_is(word, "to"))
        error_hint(call->error, "a range is written 1..20");
    else if (!before && call->command->pairs == PAIRS_LISTS && strstr(word->text, ".."))
        error_hint(call->error, "name the setting: `%s k %s`", call->command->name, word->text);
}

void slip_hint_value(Call *call, const Setting *setting, const Word *value)
{
    const char *hint = setting_hint(setting, value->text, call->arena);
    if (hint)
        error_hint(call->error, "%s", hint);
}
