#include "arguments.h"

#include <ctype.h>
#include <string.h>

enum { NAMED_FEATURES = 8 };

Strings arguments_values(const Word *words, size_t count, Arena *arena)
{
    Strings values = {0};
    for (size_t i = 0; i < count; i++) {
        const Word *word = &words[i];
        size_t length = strlen(word->text);
        bool bracketed = !word->quoted && word->parts.count > 1 && length > 2 &&
                         strchr("([", word->text[0]) && strchr(")]", word->text[length - 1]);
        Strings parts =
            bracketed ? strings_split(arena_copy(arena, word->text + 1, length - 2), ',', arena)
                      : word->parts;
        for (size_t part = 0; part < parts.count; part++)
            strings_add(&values, arena, parts.items[part]);
    }
    return values;
}

const char *arguments_comma_advice(const Call *call)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        const Word *word = &call->arguments[i];
        if (word->parts.count != 2 || word->text[strspn(word->text, "-0123456789,")])
            continue;
        const char *whole = word->parts.items[0], *decimals = word->parts.items[1];
        if (*whole && isdigit((unsigned char)*decimals))
            return arena_format(call->arena, "%s is two values; for one, write %s.%s", word->text,
                                whole, decimals);
    }
    return NULL;
}

const Table *arguments_query(Call *call, Columns features, Strings values)
{
    if (values.count != features.count) {
        Strings names = column_names(call->table, features, call->arena);
        error_set(call->error, "%s has %zu feature%s, but %zu value%s given", call->table->name,
                  features.count, text_plural(features.count), values.count,
                  values.count == 1 ? " is" : "s are");
        error_hint(call->error, "give %s; ? stands for a missing value",
                   strings_summary(names, NAMED_FEATURES, call->arena));
        if (values.count > features.count && arguments_comma_advice(call))
            error_hint(call->error, "%s", arguments_comma_advice(call));
        return NULL;
    }
    const char **cells = ARENA_NEW(call->arena, const char *, call->table->column_count);
    for (size_t f = 0; f < features.count; f++)
        cells[features.items[f]] = values.items[f];
    return table_query(call->table, cells, call->error);
}

bool arguments_row(Call *call, const Word *word, bool in_test_file, size_t *row)
{
    size_t number;
    if (!parse_count("a row", word->text, 1, UINT32_MAX, &number, call->error))
        return call_point_at(call, word);
    *row = table_find_row(call->table, number, in_test_file);
    if (*row == NO_ROW)
        return REFUSE(call, word, "%s has no row %zu",
                      in_test_file ? "the test file" : call->table->name, number);
    return true;
}
