// Writing a file so that it is either whole or not there, and never replaced by accident.
#ifndef KNNLAB_COMMANDS_SESSION_OUTPUT_H
#define KNNLAB_COMMANDS_SESSION_OUTPUT_H

#include "knnlab/shell/command.h"

#include <stdio.h>

typedef bool OutputWriter(Call *call, const char *path, FILE *stream);

// For a command whose arguments are `FILE [force]`.
bool output_write(Call *call, OutputWriter *writer);
void output_complete(const Call *call, Completions *completions);

#endif
