// The readline prompt.
#ifndef KNNLAB_UI_PROMPT_H
#define KNNLAB_UI_PROMPT_H

#include "console.h"

// Runs until `quit` or Ctrl-D. False if the output was lost.
bool prompt_run(Console *console, Host host, bool has_data);

#endif
