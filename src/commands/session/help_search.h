// For a word that is no topic of `help`: the topics that mention it.
#ifndef KNNLAB_COMMANDS_SESSION_HELP_SEARCH_H
#define KNNLAB_COMMANDS_SESSION_HELP_SEARCH_H

#include "knnlab/shell/command.h"

// Lists those that mention `words`, a form of what was `typed`. False, with the result untouched,
// if there are none.
bool help_search(Call *call, const char *typed, const char *words);
// The word, then in American spelling, then without its ending: "normalising" leads to "normalize".
Strings help_word_forms(const char *word, Arena *arena);
// In small letters, without the blanks and hyphens that "z-score" or "k means" may have.
const char *help_plain_spelling(const char *text, Arena *arena);

#endif
