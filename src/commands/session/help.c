#include "glossary.h"
#include "help_metric.h"
#include "help_search.h"
#include "knnlab/shell/command.h"

#include <string.h>

static void add_line(Listing *listing, const char *name, const char *text)
{
    listing_add(listing, value_toned(TEXT(name), TONE_STRONG));
    listing_add(listing, TEXT(text));
}

static Listing *open_list(Result *result)
{
    Listing *listing = result_listing(result, "name|meaning");
    listing->headless = listing->wraps = true;
    return listing;
}

// One screen: a way in, and the name of everything.
static void help_overview(Call *call)
{
    const CommandList *commands = session_commands(call->session);
    Result *result = call->result;
    result_heading(result, "A first experiment");
    Listing *listing = open_list(result);
    add_line(listing, "  load wine", "read data: a bundled set, or your own file");
    add_line(listing, "  k 3", "change a setting; `normalize` alone toggles scaling");
    add_line(listing, "  eval", "score it on rows that did not train");
    add_line(listing, "  sweep k 1..20", "plot accuracy against k");
    add_line(listing, "  lesson", "or take a guided lesson");
    result_blank(result);
    result_heading(result, "Everything");
    listing = open_list(result);
    for (size_t i = 0; i < commands->group_count; i++) {
        Strings names = {0};
        for (const Command *const *command = commands->groups[i].commands; *command; command++)
            strings_add(&names, call->arena, (*command)->name);
        add_line(listing, arena_format(call->arena, "  %s", commands->groups[i].title),
                 strings_join(names, " ", call->arena));
    }
    result_blank(result);
    result_text(
        result, TONE_PLAIN,
        "`help NAME` explains a command, a setting, a metric or a score, and `help commands` has a "
        "line on each command. A setting after a command, as in `eval k 1`, is for that "
        "command alone. Tab completes.");
    field_strings(result->fields, "topics",
                  command_first_words(session_commands(call->session), call->arena));
}

static void help_commands(Call *call)
{
    const CommandList *commands = session_commands(call->session);
    Listing *listing = open_list(call->result);
    for (size_t i = 0; i < commands->group_count; i++)
        for (const Command *const *command = commands->groups[i].commands; *command; command++)
            add_line(listing, (*command)->name, (*command)->summary);
}

// A paragraph such as "`plot k`: the score..." becomes a line of a list.
static void add_details(Call *call, const Command *command)
{
    Strings details = command_details(command, call->arena);
    Listing *forms = NULL;
    for (size_t i = 0; i < details.count; i++) {
        const char *text = details.items[i], *end = strstr(text, "`: ");
        if (*text != '`' || !end) {
            result_text(call->result, TONE_PLAIN, "%s", text);
            continue;
        }
        if (!forms)
            forms = open_list(call->result);
        add_line(forms, arena_format(call->arena, "  %.*s", (int)(end - text - 1), text + 1),
                 end + 3);
    }
}

static void help_command(Call *call, const Command *command)
{
    Result *result = call->result;
    Arena *arena = call->arena;
    result_heading(result, "%s: %s", command_usage(command, arena), command->summary);
    add_details(call, command);
    Listing *listing = command->options ? open_list(result) : NULL;
    for (const Option *option = command->options; option && option->name; option++)
        add_line(listing, arena_format(arena, "  %s %s", option->name, option->value),
                 option->help);
    Strings examples = command_examples(command, arena);
    if (examples.count)
        result_text(result, TONE_FAINT, "for example:");
    for (size_t i = 0; i < examples.count; i++)
        result_text(result, TONE_GOOD, "  %s", examples.items[i]);
    field_text(result->fields, "summary", command->summary);
    field_strings(result->fields, "examples", examples);
}

static void help_setting(Call *call, const Setting *setting)
{
    Settings defaults = settings_default(call->table);
    result_heading(call->result, "%s: %s", setting->name, setting_values(setting, call->arena));
    result_text(call->result, TONE_PLAIN, "%s", setting->help);
    result_text(call->result, TONE_PLAIN, "It is now %s; the default is %s.",
                setting_text(setting, &call->settings, call->table, call->arena),
                setting_text(setting, &defaults, call->table, call->arena));
    field_text(call->result->fields, "summary", setting->help);
}

static void complete_topics(const Call *call, Completions *completions)
{
    completions->words = command_first_words(session_commands(call->session), call->arena);
    strings_add(&completions->words, call->arena, "commands");
    for (size_t i = 0; glossary_at(i); i++)
        strings_add(&completions->words, call->arena, glossary_at(i)->name);
    Strings metrics = known_group(call->settings.defined, "all", call->arena);
    for (size_t i = 0; i < metrics.count; i++)
        strings_add(&completions->words, call->arena, metrics.items[i]);
}

static bool help_glossary(Call *call, const char *name)
{
    const char *plain = help_plain_spelling(name, call->arena);
    for (size_t i = 0; glossary_at(i); i++) {
        if (text_same(help_plain_spelling(glossary_at(i)->name, call->arena), plain)) {
            result_text(call->result, TONE_PLAIN, "%s: %s", glossary_at(i)->name,
                        glossary_at(i)->meaning);
            field_text(call->result->fields, "summary", glossary_at(i)->meaning);
            return true;
        }
    }
    return false;
}

static bool help_metric_or_search(Call *call, const Word *topic)
{
    Method method = call->settings.method;
    method.metric = known_metric_find(call->settings.defined, topic->text);
    if (method.metric)
        return help_metric(call, &method);
    if (help_search(call, topic->text))
        return true;
    Completions topics = {0};
    complete_topics(call, &topics);
    refuse_unknown("topic", topic->text, topics.words, call->error);
    return call_point_at(call, topic);
}

// Several words are one topic, as in "k means".
static Word join_topic(Call *call)
{
    Strings words = {0};
    for (size_t i = 0; i < call->argument_count; i++)
        strings_add(&words, call->arena, call->arguments[i].text);
    Word topic = call->arguments[0];
    topic.text = strings_join(words, " ", call->arena);
    return topic;
}

static bool help(Call *call)
{
    if (call->argument_count == 0) {
        help_overview(call);
        return true;
    }
    Word joined = join_topic(call);
    const Word *topic = &joined;
    field_text(call->result->fields, "topic", topic->text);
    const Command *command = command_find(session_commands(call->session), topic->text);
    if (help_glossary(call, topic->text))
        return true;
    if (call->argument_count > 1 && help_glossary(call, call->arguments->text))
        return true;
    if (command)
        help_command(call, command);
    else if (setting_find(topic->text))
        help_setting(call, setting_find(topic->text));
    else if (word_is(topic, "commands"))
        help_commands(call);
    else
        return help_metric_or_search(call, topic);
    return true;
}

const Command command_help = {
    .name = "help",
    .arguments = "[TOPIC]",
    .summary = "explain a command, a setting, a metric or a score",
    .details = "It also knows a course's words, such as overfitting. For any other word it lists "
               "the topics that mention it.",
    .example = "help sweep\nhelp cosine\nhelp overfitting",
    .most = SIZE_MAX,
    .keep = KEEP_NOTHING,
    .run = help,
    .complete = complete_topics,
};
