// Earlier names, for man/reference.c.
#include "glossary.h"
#include "knnlab/commands/commands.h"
#include "knnlab/shell/command.h"
#define term_at glossary_at
#define session_new() session_new(&knnlab_commands)
#define command_group_at(i) ((i) < knnlab_commands.group_count ? &knnlab_commands.groups[i] : NULL)
