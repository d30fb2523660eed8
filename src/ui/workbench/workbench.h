// The full-screen workbench.
#ifndef KNNLAB_UI_WORKBENCH_H
#define KNNLAB_UI_WORKBENCH_H

#include "knnlab/report/canvas.h"
#include "knnlab/shell/session.h"

// Whether standard input and output are a terminal that it can draw on.
bool workbench_can_run(Error *error);
// Returns when the user leaves, with the terminal and the signal handlers as it found them.
// Of `screen` it takes what may be drawn with, and measures the size itself.
bool workbench_run(Session *session, const Screen *screen, Error *error);

// A listing of the keys and what they do, for `?` and for the manual.
Result *workbench_help(void);

#endif
