// What the prompt and the workbench's command line share of readline: completion and history.
#ifndef KNNLAB_UI_EDITING_H
#define KNNLAB_UI_EDITING_H

#include "knnlab/shell/session.h"

// Sets up completion on this session and reads the history. A second call changes nothing.
void editing_start(Session *session);
// Adds the line to the history, and at once to its file, so that a crash loses nothing.
void editing_remember(const char *line);

#endif
