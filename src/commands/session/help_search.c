#include "help_search.h"

#include "glossary.h"

#include <ctype.h>
#include <string.h>

enum { SCREEN_TOPICS = 16, SHORTEST_STEM = 3 };

typedef struct {
    Call *call;
    const char *words;
    Strings names, summaries; // of the topics found
} TopicSearch;

const char *help_plain_spelling(const char *text, Arena *arena)
{
    char *plain = ARENA_NEW(arena, char, strlen(text) + 1), *end = plain;
    for (; *text; text++)
        if (!strchr(" -_", *text))
            *end++ = (char)tolower((unsigned char)*text);
    return plain;
}

typedef struct {
    const char *from, *to;
} Respelling;

static const char *american_spelling(const char *word, Arena *arena)
{
    static const Respelling british[] = {{"bour", "bor"},  {"lise", "lize"},  {"lisa", "liza"},
                                         {"lisi", "lizi"}, {"dise", "dize"},  {"disa", "diza"},
                                         {"disi", "dizi"}, {"entre", "enter"}};
    for (size_t i = 0; i < COUNT_OF(british); i++) {
        const char *at = strcasestr(word, british[i].from);
        if (at)
            word = arena_format(arena, "%.*s%s%s", (int)(at - word), word, british[i].to,
                                at + strlen(british[i].from));
    }
    return word;
}

Strings help_word_forms(const char *word, Arena *arena)
{
    static const Respelling endings[] = {{"s", ""},    {"sses", "ss"}, {"ies", "y"},   {"ing", ""},
                                         {"ing", "e"}, {"tting", "t"}, {"nning", "n"}, {"ed", ""},
                                         {"ed", "e"},  {"ed", "ing"},  {"", "ing"},    {"ion", ""},
                                         {"ion", "e"}, {"ation", "e"}, {"ison", "e"}};
    Strings forms = {0};
    strings_add(&forms, arena, word);
    word = american_spelling(word, arena);
    strings_add(&forms, arena, word);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        int stem = (int)strlen(word) - (int)strlen(endings[i].from);
        if (stem >= SHORTEST_STEM && strcasecmp(word + stem, endings[i].from) == 0)
            strings_format(&forms, arena, "%.*s%s", stem, word, endings[i].to);
    }
    return forms;
}

// Only at the start of a word, so that "tie" does not find "properties".
static bool mentions(const char *text, const char *words)
{
    for (const char *at = text; at && (at = strcasestr(at, words)); at++)
        if (at == text || !isalnum((unsigned char)at[-1]))
            return true;
    return false;
}

static void search_topic(TopicSearch *search, const char *name, const char *summary,
                         const char *details)
{
    const char *words = search->words;
    if (!mentions(name, words) && !mentions(summary, words) && !mentions(details, words))
        return;
    strings_add(&search->names, search->call->arena, name);
    strings_add(&search->summaries, search->call->arena, summary);
}

static void add_option_texts(Strings *texts, const Option *options, Arena *arena)
{
    for (const Option *option = options; option && option->name; option++)
        strings_format(texts, arena, "%s %s", option->name, option->help);
}

static void search_command(TopicSearch *search, const Command *command)
{
    Arena *arena = search->call->arena;
    Strings details = command_details(command, arena);
    add_option_texts(&details, command->forms, arena);
    add_option_texts(&details, command->options, arena);
    search_topic(search, command->name, command->summary, strings_join(details, " ", arena));
}

static void search_all(TopicSearch *search)
{
    Call *call = search->call;
    for (size_t i = 0; glossary_at(i); i++)
        search_topic(search, glossary_at(i)->name, glossary_at(i)->meaning, NULL);
    for (size_t i = 0; setting_at(i); i++)
        search_topic(search, setting_at(i)->name, setting_at(i)->help,
                     setting_values(setting_at(i), call->arena));
    const CommandList *commands = session_commands(call->session);
    for (size_t i = 0; command_at(commands, i); i++)
        search_command(search, command_at(commands, i));
    Strings metrics = known_group(call->settings.defined, "all", call->arena);
    for (size_t i = 0; i < metrics.count; i++) {
        const MetricType *metric = known_metric_find(call->settings.defined, metrics.items[i]);
        search_topic(search, metric->name, metric->meaning ? metric->meaning : "", metric->suits);
    }
}

bool help_search(Call *call, const char *typed, const char *words)
{
    TopicSearch search = {.call = call, .words = words};
    if (*words)
        search_all(&search);
    if (search.names.count == 0)
        return false;
    result_text(call->result, TONE_PLAIN, "'%s' is no topic, but these mention it:", typed);
    Listing *listing = result_listing(call->result, "name|meaning");
    listing->headless = true;
    listing->screen_rows = SCREEN_TOPICS;
    for (size_t i = 0; i < search.names.count; i++)
        listing_add_named(listing, search.names.items[i], search.summaries.items[i]);
    result_text(call->result, TONE_PLAIN, "`help %s` says more", search.names.items[0]);
    field_strings(call->result->fields, "matches", search.names);
    return true;
}
