// The list of commands.
#include "knnlab/shell/command.h"

extern const Command command_load, command_generate, command_datasets, command_info, command_head,
    command_new, command_add, command_remove, command_order, command_set, command_settings,
    command_reset, command_undo, command_eval, command_holdout, command_cv, command_sweep,
    command_compare, command_tune, command_importance, command_select, command_predict,
    command_distance, command_explain, command_mistakes, command_plot, command_export, command_save,
    command_run, command_lesson, command_tui, command_help, command_quit;

#define GROUP(title, ...)                                                                          \
    {                                                                                              \
        title, (const Command *const[])                                                            \
        {                                                                                          \
            __VA_ARGS__, NULL                                                                      \
        }                                                                                          \
    }

static const CommandGroup groups[] = {
    GROUP("data", &command_load, &command_generate, &command_datasets, &command_info, &command_head,
          &command_new, &command_add, &command_remove, &command_order),
    GROUP("settings", &command_set, &command_settings, &command_reset, &command_undo),
    GROUP("experiments", &command_eval, &command_holdout, &command_cv, &command_sweep,
          &command_compare, &command_tune, &command_importance, &command_select),
    GROUP("looking closer", &command_predict, &command_distance, &command_explain,
          &command_mistakes, &command_plot),
    GROUP("session", &command_export, &command_save, &command_run, &command_lesson, &command_tui,
          &command_help, &command_quit),
};

const CommandGroup *command_group_at(size_t index)
{
    return index < COUNT_OF(groups) ? &groups[index] : NULL;
}

const Command *command_find(const char *name)
{
    if (text_same(name, "exit"))
        return &command_quit;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const Command *const *command = groups[i].commands; *command; command++)
            if (text_same((*command)->name, name))
                return *command;
    return NULL;
}

Strings command_first_words(Arena *arena)
{
    Strings words = {0};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const Command *const *command = groups[i].commands; *command; command++)
            strings_add(&words, arena, (*command)->name);
    for (size_t i = 0; setting_at(i); i++)
        strings_add(&words, arena, setting_at(i)->name);
    return words;
}
