// Hints for what beginners type. Each improves an error that is already filled in, if it can.
#ifndef KNNLAB_SHELL_SLIPS_H
#define KNNLAB_SHELL_SLIPS_H

#include "knnlab/shell/command.h"

void slip_hint_command(Call *call, const Word *word);
void slip_hint_extra_word(Call *call, const Word *word);
void slip_hint_value(Call *call, const Setting *setting, const Word *value);
// Whether words up to this one spell a column's or a file's name that has blanks in it.
bool slip_hint_quotes(Call *call, const Word *word);

#endif
