// The values that a list or a range stands for.
#ifndef KNNLAB_SHELL_LISTS_H
#define KNNLAB_SHELL_LISTS_H

#include "knnlab/shell/command.h"

// Expands `1,3,5`, `1..20`, `10%..50%:10%` and, for a choice, `all`. At most `limit` values.
bool list_expand(Call *call, const Setting *setting, const Word *word, size_t limit,
                 Strings *values);

#endif
