// The command line. Readline edits it without touching the terminal: it is fed bytes, and the
// workbench draws its buffer.
#ifndef KNNLAB_UI_WORKBENCH_LINE_H
#define KNNLAB_UI_WORKBENCH_LINE_H

#include "view.h"

// Before the terminal is opened, and after it is closed.
void line_prepare(Workbench *bench);
void line_finish(void);

void line_open(Workbench *bench, const char *prompt);
void line_close(Workbench *bench); // does nothing if it is not open
// Enter closes the line and runs it; Esc only closes it.
void line_feed(Workbench *bench, Input input);
// Whether this key would export a view that is not finished.
bool line_waits_for_plot(Workbench *bench, Input input);
int line_draw(Workbench *bench, const Canvas *canvas); // returns the cursor's column

#endif
