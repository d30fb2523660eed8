// Hints for what beginners type. Each improves an error that is already filled in, if it can.
#ifndef KNNLAB_SHELL_HINTS_H
#define KNNLAB_SHELL_HINTS_H

#include "knnlab/shell/command.h"

void hint_command(Call *call, const Word *word);
void hint_extra_word(Call *call, const Word *word);
void hint_value(Call *call, const Setting *setting, const Word *value);
// Whether words up to this one spell a column's or a file's name that has blanks in it.
bool hint_quotes(Call *call, const Word *word);

#endif
