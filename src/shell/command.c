// Finding a command, and the parts of its description.
#include "knnlab/shell/command.h"

static bool is_called(const Command *command, const char *name)
{
    return text_same(command->name, name) || (command->alias && text_same(command->alias, name));
}

const Command *command_find(const CommandList *list, const char *name)
{
    for (size_t i = 0; i < list->group_count; i++)
        for (const Command *const *command = list->groups[i].commands; *command; command++)
            if (is_called(*command, name))
                return *command;
    return NULL;
}

Strings command_first_words(const CommandList *list, Arena *arena)
{
    Strings words = {0};
    for (size_t i = 0; i < list->group_count; i++)
        for (const Command *const *command = list->groups[i].commands; *command; command++)
            strings_add(&words, arena, (*command)->name);
    for (size_t i = 0; setting_at(i); i++)
        strings_add(&words, arena, setting_at(i)->name);
    return words;
}

const char *command_usage(const Command *command, Arena *arena)
{
    if (!command->arguments)
        return command->name;
    return arena_format(arena, "%s %s", command->name, command->arguments);
}

Strings command_details(const Command *command, Arena *arena)
{
    return strings_split(command->details ? command->details : "", '\n', arena);
}

Strings command_examples(const Command *command, Arena *arena)
{
    return strings_split(command->example ? command->example : "", '\n', arena);
}
