// For a word that is no topic of `help`: the topics that mention it.
#ifndef KNNLAB_COMMANDS_SESSION_HELP_SEARCH_H
#define KNNLAB_COMMANDS_SESSION_HELP_SEARCH_H

#include "knnlab/shell/command.h"

// Lists them in the result. False, with the result untouched, if there are none.
bool help_search(Call *call, const char *words);
// In small letters, without the blanks and hyphens that "z-score" or "k means" may have.
const char *help_plain_spelling(const char *text, Arena *arena);

#endif
