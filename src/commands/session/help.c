#include "glossary.h"
#include "help_metric.h"
#include "help_search.h"
#include "knnlab/shell/command.h"

// What the first week needs. The lines run in this order at the first prompt.
static const struct {
    const char *type, *effect; // with no effect, it is a heading
} first_steps[] = {
    {"Try it", NULL},
    {"predict 6 3 5 2", "classify a new row, and show its neighbors"},
    {"eval", "test on rows that did not train"},
    {"sweep k 1..20", "plot accuracy against k"},
    {"plot boundary", "draw what is predicted where"},
    {"Change it", NULL},
    {"k 3", "set how many neighbors vote"},
    {"metric manhattan", "set how distance is measured"},
    {"normalize", "switch scaling off and on"},
    {"undo", "take back the last change"},
    {"Use other data", NULL},
    {"datasets", "list the data that comes with knnlab"},
    {"load wine", "read one of those, or your own file"},
    {"head", "show the first rows"},
    {"Learn more", NULL},
    {"lesson", "list the guided lessons"},
    {"help sweep", "explain any command, setting or word"},
    {"help commands", "list all the commands"},
    {"quit", "leave knnlab"},
};

static void help_overview(Call *call)
{
    Listing *listing = result_name_list(call->result);
    for (size_t i = 0; i < COUNT_OF(first_steps); i++) {
        if (!first_steps[i].effect) {
            listing_add_named(listing, first_steps[i].type, "");
            continue;
        }
        const char *indented = arena_format(call->arena, "  %s", first_steps[i].type);
        listing_add(listing, value_toned(TEXT(indented), TONE_GOOD));
        listing_add(listing, TEXT(first_steps[i].effect));
    }
    result_blank(call->result);
    result_text(call->result, TONE_PLAIN,
                "A setting after a command, as in `eval k 1`, is for that command alone.");
    field_strings(call->result->fields, "topics",
                  command_first_words(session_commands(call->session), call->arena));
}

static void help_commands(Call *call)
{
    const CommandList *commands = session_commands(call->session);
    for (size_t i = 0; i < commands->group_count; i++) {
        result_heading(call->result, "%s", commands->groups[i].title);
        Listing *listing = result_name_list(call->result);
        for (const Command *const *command = commands->groups[i].commands; *command; command++)
            listing_add_named(listing, arena_format(call->arena, "  %-10s", (*command)->name),
                              (*command)->summary);
    }
}

static void add_options(Call *call, const Option *options)
{
    if (!options)
        return;
    Listing *listing = result_name_list(call->result);
    for (const Option *option = options; option->name; option++)
        listing_add_named(listing,
                          arena_format(call->arena, "  %s%s%s", option->name,
                                       *option->value ? " " : "", option->value),
                          option->help);
}

static void help_command(Call *call, const Command *command)
{
    Result *result = call->result;
    Arena *arena = call->arena;
    result_heading(result, "%s: %s", command_usage(command, arena), command->summary);
    add_options(call, command->forms);
    Strings details = command_details(command, arena);
    for (size_t i = 0; i < details.count; i++)
        result_text(result, TONE_PLAIN, "%s", details.items[i]);
    add_options(call, command->options);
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

// False if there is no such topic. Metrics are left out, since their examples can fail.
static bool help_topic(Call *call, const char *name)
{
    if (help_glossary(call, name))
        return true;
    const Command *command = command_find(session_commands(call->session), name);
    if (command)
        help_command(call, command);
    else if (setting_find(name))
        help_setting(call, setting_find(name));
    else if (text_same(name, "commands"))
        help_commands(call);
    else
        return false;
    return true;
}

static bool help_other_word(Call *call, const Word *topic)
{
    Strings forms = help_word_forms(topic->text, call->arena);
    for (size_t i = 0; i < forms.count; i++)
        if (help_topic(call, forms.items[i]))
            return true;
    for (size_t i = 0; i < forms.count; i++)
        if (help_search(call, topic->text, forms.items[i]))
            return true;
    Completions topics = {0};
    complete_topics(call, &topics);
    return call_refuse_unknown(call, "topic", topic, topics.words);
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
    Word topic = join_topic(call);
    field_text(call->result->fields, "topic", topic.text);
    if (help_topic(call, topic.text) || help_glossary(call, call->arguments->text))
        return true;
    Method method = call->settings.method;
    method.metric = known_metric_find(call->settings.defined, topic.text);
    return method.metric ? help_metric(call, &method) : help_other_word(call, &topic);
}

const Command command_help = {
    .name = "help",
    .arguments = "[TOPIC]",
    .summary = "explain a command, a setting, a metric or a score",
    .details =
        "Alone, it shows the first steps, and `help commands` lists every command. It also knows "
        "the words of a course, such as overfitting. For any other word it lists the topics that "
        "mention it.",
    .example = "help sweep\nhelp cosine\nhelp overfitting",
    .most = SIZE_MAX,
    .keep = KEEP_NOTHING,
    .run = help,
    .complete = complete_topics,
};
