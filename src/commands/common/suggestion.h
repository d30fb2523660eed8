// Commands that a message suggests.
#ifndef KNNLAB_COMMANDS_COMMON_SUGGESTION_H
#define KNNLAB_COMMANDS_COMMON_SUGGESTION_H

#include "knnlab/shell/command.h"

// The settings that follow this call's command, as typed and each after a blank, but for `skipped`,
// which may be NULL. They were for this command alone, so a suggested one must repeat them.
const char *suggestion_settings(const Call *call, const Setting *skipped);

#endif
