#include "reading.h"

#include "knnlab/data/datasets.h"
#include "knnlab/shell/sources.h"

#include <string.h>

static bool read_mark(Call *call, const char *option, char *mark)
{
    static const char *names[] = {"comma", "point", "semicolon", "tab", "space"};
    static const char marks[] = ",.;\t ";
    const Word *word = call_option(call, option);
    if (!word)
        return true;
    bool is_decimal = strcmp(option, "decimal") == 0;
    Strings choices = {names, is_decimal ? 2 : COUNT_OF(names)};
    for (size_t i = 0; i < choices.count; i++)
        if (text_same(word->text, names[i]) || (word->text[0] == marks[i] && !word->text[1]))
            *mark = marks[i];
    if (!is_decimal && strlen(word->text) == 1 && *word->text != '"')
        *mark = *word->text;
    if (*mark)
        return true;
    return call_refuse_unknown(call, is_decimal ? "decimal mark" : "separator", word, choices);
}

// Only a bare `none` in small letters is the keyword, since None is how Python writes a gap.
static void read_missing_words(const Word *word, LoadOptions *options, Arena *arena)
{
    for (size_t i = 0; i < word->parts.count; i++) {
        if (!word->quoted && strcmp(word->parts.items[i], "none") == 0)
            options->only_empty_is_missing = true;
        else
            strings_add(&options->missing_words, arena, word->parts.items[i]);
    }
}

bool reading_options(Call *call, LoadOptions *options)
{
    *options = (LoadOptions){0};
    const Word *word = call_option(call, "header");
    if (word && !word_is(word, "yes") && !word_is(word, "no"))
        return REFUSE(call, word, "header must be yes or no, not '%s'", word->text);
    if (word)
        options->header = word_is(word, "yes") ? HEADER_YES : HEADER_NO;
    if ((word = call_option(call, "encoding")))
        options->encoding = word->text;
    if ((word = call_option(call, "sheet")))
        options->sheet = word->text;
    if ((word = call_option(call, "na")))
        read_missing_words(word, options, call->arena);
    if (!read_mark(call, "sep", &options->separator))
        return false;
    return read_mark(call, "decimal", &options->decimal);
}

const char *reading_path(Call *call, Word *word)
{
    if (strcmp(word->text, "-") != 0 || call->host->stdin_is_free)
        return call_path(call, word);
    error_set(call->error, "standard input is taken: the commands come from there");
    error_hint(call->error, "give the commands with -c, as in: knnlab -c 'load -; eval' <data.csv");
    call_point_at(call, word);
    return NULL;
}

void complete_data(const Call *call, Completions *completions)
{
    for (size_t i = 0; dataset_at(i); i++)
        strings_add(&completions->words, call->arena, dataset_at(i)->name);
    completions->paths = true;
}

LoadReport reading_report(const Call *call)
{
    return (LoadReport){.progress = call->host->progress, .arena = call->arena};
}

void reading_notes(Call *call, const LoadReport *report)
{
    for (size_t i = 0; i < report->notes.count; i++)
        result_note(call->result, "%s", report->notes.items[i]);
    for (size_t i = 0; i < report->other_files.count; i++)
        call_add_source(call, report->other_files.items[i]);
}
