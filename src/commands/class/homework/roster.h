// The IDs of a class, each of which can name a file.
#ifndef KNNLAB_COMMANDS_CLASS_HOMEWORK_ROSTER_H
#define KNNLAB_COMMANDS_CLASS_HOMEWORK_ROSTER_H

#include "knnlab/shell/command.h"

enum { MOST_STUDENTS = 5000 };

// The first column of the file that the word names, in call->arena. It refuses an ID that is not a
// plain file name on every system, and two that would be one file where letter case does not count.
bool roster_read(Call *call, Word *word, Strings *ids);

#endif
