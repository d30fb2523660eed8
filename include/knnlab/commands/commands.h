// All of knnlab's commands, to hand to session_new.
#ifndef KNNLAB_COMMANDS_COMMANDS_H
#define KNNLAB_COMMANDS_COMMANDS_H

#include "knnlab/shell/session.h"

extern const CommandList knnlab_commands;

#endif
