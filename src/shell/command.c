// Finding a command, and the parts of its description.
#include "knnlab/shell/command.h"

const Command *command_at(const CommandList *list, size_t index)
{
    for (size_t i = 0; i < list->group_count; i++)
        for (const Command *const *command = list->groups[i].commands; *command; command++)
            if (index-- == 0)
                return *command;
    return NULL;
}

const Command *command_find(const CommandList *list, const char *name)
{
    const Command *command;
    for (size_t i = 0; (command = command_at(list, i)); i++)
        if (text_same(command->name, name) || (command->alias && text_same(command->alias, name)))
            return command;
    return NULL;
}

bool command_or_setting_is_called(const CommandList *list, const char *name)
{
    return command_find(list, name) || setting_find(name);
}

Strings command_first_words(const CommandList *list, Arena *arena)
{
    Strings words = {0};
    for (size_t i = 0; command_at(list, i); i++)
        strings_add(&words, arena, command_at(list, i)->name);
    for (size_t i = 0; setting_at(i); i++)
        strings_add(&words, arena, setting_at(i)->name);
    return words;
}

const Option *command_option(const Command *command, const char *name)
{
    for (const Option *option = command->options; option && option->name; option++)
        if (text_same(option->name, name))
            return option;
    return NULL;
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
