// The readline prompt.
#ifndef KNNLAB_UI_PROMPT_H
#define KNNLAB_UI_PROMPT_H

#include "console.h"

// Starts readline, and lets the host ask questions with it.
void prompt_open(Console *console, Host *host);
// After prompt_open, runs until `quit` or Ctrl-D. False if the output was lost.
bool prompt_run(Console *console, Host host, bool has_data);

#endif
