#include "output_words.h"

bool output_words_read(Call *call, const char *keyword, OutputWords *words)
{
    *words = (OutputWords){0};
    const Word *end = call->arguments + call->argument_count;
    for (const Word *word = call->arguments + 1; word < end; word++) {
        if (word_is(word, "force")) {
            words->force = true;
            continue;
        }
        if (!word_is(word, keyword) || words->value) {
            error_set(call->error, "only `force` and `%s` may follow the file name", keyword);
            error_hint(call->error, "put quotes around words that belong together");
            return call_point_at(call, word);
        }
        if (word + 1 == end)
            return REFUSE(call, word, "%s needs a value", keyword);
        words->value = ++word;
    }
    return true;
}

bool output_words_complete(const Call *call, const char *keyword, Completions *completions)
{
    size_t count = call->argument_count;
    if (count > 1 && word_is(&call->arguments[count - 1], keyword))
        return true;
    completions->paths = count == 0;
    if (count == 1 || count == 2)
        strings_add(&completions->words, call->arena, keyword);
    if (count > 0)
        strings_add(&completions->words, call->arena, "force");
    return false;
}
