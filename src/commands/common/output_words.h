// The arguments `FILE [KEYWORD VALUE] [force]`. The pair is no Option, so that `force` can be added
// to the end of any such command.
#ifndef KNNLAB_COMMANDS_COMMON_OUTPUT_WORDS_H
#define KNNLAB_COMMANDS_COMMON_OUTPUT_WORDS_H

#include "knnlab/shell/command.h"

typedef struct {
    const Word *value; // NULL without the keyword
    bool force;
} OutputWords;

bool output_words_read(Call *call, const char *keyword, OutputWords *words);
// Offers nothing and returns true where the value comes next.
bool output_words_complete(const Call *call, const char *keyword, Completions *completions);

#endif
