// Copies a manual page from standard input, and writes each generated part of it afresh.
#include "commands/class/lessons.h"
#include "commands/session/glossary.h"
#include "knnlab/commands/commands.h"
#include "knnlab/data/datasets.h"
#include "knnlab/shell/command.h"
#include "ui/workbench/workbench.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define BEGIN_MARK ".\\\" generated: "
#define END_MARK ".\\\" end of generated"

enum { LINE_WIDTH = 78 };

// The text as roff, with `this` in bold.
static const char *escaped(const char *text, Arena *arena)
{
    char *roff = ARENA_NEW(arena, char, 4 * strlen(text) + 1), *end = roff;
    for (bool bold = false; *text; text++) {
        if (*text == '`')
            end = stpcpy(end, (bold = !bold) ? "\\fB" : "\\fP");
        else if (*text == '\\')
            end = stpcpy(end, "\\e");
        else if (*text == '^')
            end = stpcpy(end, "\\(ha");
        else if (*text == '"')
            end = stpcpy(end, "\\(dq");
        else
            *end++ = *text;
    }
    return roff;
}

// Each sentence starts a line, as roff wants it.
static void write_prose(const char *text, Arena *arena)
{
    Strings words = strings_split(escaped(text, arena), ' ', arena);
    size_t column = 0;
    bool after_stop = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        size_t length = strlen(word);
        if (column && (column + 1 + length > LINE_WIDTH || after_stop)) {
            putchar('\n');
            column = 0;
        }
        const char *guard = *word == '.' || *word == '\'' ? "\\&" : ""; // or it is a request
        column += (size_t)printf("%s%s", column ? " " : guard, word);
        after_stop = length && word[length - 1] == '.';
    }
    putchar('\n');
}

static void write_item(const char *name, const char *rest, Arena *arena)
{
    printf(".It Ic \\&%s%s%s\n", name, *rest ? " No \\&" : "", escaped(rest, arena));
}

static void write_options(const Option *options, Arena *arena)
{
    if (!options)
        return;
    puts(".Bl -tag -width Ds -compact");
    for (const Option *option = options; option->name; option++) {
        write_item(option->name, option->value, arena);
        write_prose(option->help, arena);
    }
    puts(".El");
}

static void write_command(const Command *command, Arena *arena)
{
    write_item(command->name, command->arguments ? command->arguments : "", arena);
    write_prose(arena_format(arena, "%c%s.", toupper(*command->summary), command->summary + 1),
                arena);
    write_options(command->forms, arena);
    Strings details = command_details(command, arena);
    for (size_t i = 0; i < details.count; i++) {
        if (i > 0 || command->forms)
            puts(".Pp");
        write_prose(details.items[i], arena);
    }
    write_options(command->options, arena);
    if (command_examples(command, arena).count)
        printf(".Bd -literal -offset indent\n%s\n.Ed\n", escaped(command->example, arena));
}

static void write_commands(Arena *arena)
{
    for (size_t i = 0; i < knnlab_commands.group_count; i++) {
        const CommandGroup *group = &knnlab_commands.groups[i];
        printf(".Ss %c%s\n.Bl -tag -width Ds\n", toupper(*group->title), group->title + 1);
        for (const Command *const *command = group->commands; *command; command++)
            write_command(*command, arena);
        puts(".El");
    }
}

static void write_settings(Arena *arena)
{
    Session *session = session_new(&knnlab_commands);
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        const char *initial = setting->initial_help;
        if (!initial)
            initial = session_setting(session, setting->name, arena);
        write_item(setting->name, "", arena);
        write_prose(arena_format(arena, "%s Values: %s. Default: %s.%s", setting->help,
                                 setting_values(setting, arena), initial,
                                 setting->resets_on_load ? " New data resets it." : ""),
                    arena);
    }
    session_free(session);
}

static void write_metrics(Arena *arena)
{
    for (size_t i = 0; metric_at(i); i++) {
        const MetricType *metric = metric_at(i);
        Strings aliases = {0};
        for (const char *const *alias = metric->aliases; *alias; alias++)
            strings_format(&aliases, arena, "or %s", *alias);
        write_item(metric->name, strings_join(aliases, " ", arena), arena);
        write_prose(metric->formula, arena);
        puts(".Pp");
        write_prose(metric_summary(metric, arena), arena);
    }
}

static void write_glossary(Arena *arena)
{
    for (size_t i = 0; glossary_at(i); i++) {
        write_item(glossary_at(i)->name, "", arena);
        write_prose(glossary_at(i)->meaning, arena);
    }
}

static void write_keys(Arena *arena)
{
    Result *help = workbench_help();
    for (size_t row = 0; row < listing_rows(help->data); row++) {
        write_item(listing_value(help->data, row, 0).text, "", arena);
        write_prose(listing_value(help->data, row, 1).text, arena);
    }
    result_release(help);
}

static void write_datasets(Arena *arena)
{
    for (size_t i = 0; dataset_at(i); i++) {
        write_item(dataset_at(i)->name, "", arena);
        write_prose(dataset_at(i)->description, arena);
    }
}

static void write_lessons(Arena *arena)
{
    for (size_t i = 0; lesson_at(i); i++) {
        write_item(lesson_at(i)->name, "", arena);
        write_prose(lesson_title(lesson_at(i), arena), arena);
    }
}

int main(void)
{
    static const struct {
        const char *name;
        void (*write)(Arena *arena);
    } parts[] = {
        {"commands\n", write_commands}, {"settings\n", write_settings},
        {"metrics\n", write_metrics},   {"datasets\n", write_datasets},
        {"lessons\n", write_lessons},   {"keys\n", write_keys},
        {"terms\n", write_glossary},
    };
    Arena arena = {0};
    bool is_stale = false;
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        is_stale &= !text_starts_with(line, END_MARK);
        if (!is_stale)
            fputs(line, stdout);
        for (size_t i = 0; i < COUNT_OF(parts) && text_starts_with(line, BEGIN_MARK); i++) {
            if (strcmp(line + strlen(BEGIN_MARK), parts[i].name) == 0) {
                parts[i].write(&arena);
                is_stale = true;
            }
        }
    }
    arena_free(&arena);
    return fflush(stdout) != 0;
}
