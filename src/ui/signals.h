// Signals that end the program: they leave the terminal as it was found, and no half-written file.
#ifndef KNNLAB_UI_SIGNALS_H
#define KNNLAB_UI_SIGNALS_H

// Once, at the start. It also lets a load survive a file that is cut short.
void signals_catch_fatal(void);
// Gives the calling thread a second stack, so that the handler runs after a stack overflow too.
void signals_prepare_thread(void);

// Before the prompt or the workbench changes the terminal: notes its modes, the first time.
void signals_remember_terminal(void);
// What to write to leave the full screen; NULL while it is not showing. The text must stay alive.
void signals_set_screen_exit(const char *sequence);

#endif
