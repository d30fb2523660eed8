// The standard streams, as batch mode and the prompt both use them.
#ifndef KNNLAB_UI_CONSOLE_H
#define KNNLAB_UI_CONSOLE_H

#include "knnlab/report/render.h"
#include "knnlab/shell/session.h"
#include "knnlab/ui/ui.h"

typedef struct {
    Session *session;
    bool json, ascii, interactive;
    ColorChoice color;

    Progress progress;
    double started, drawn; // seconds: when the command began, and when the bar was last drawn
    bool bar_is_showing;
    bool output_is_lost; // nothing more can be written, so there is no point in going on
    bool has_output;     // some result stands above the next one
    bool was_long;       // and it had more than one line
    int unread_lines;    // that a lesson has written since the user last typed
    bool
        has_typed_ahead; // they did not just press Enter for more, so the lesson must get that line
    char *typed_ahead;   // from malloc; NULL for Ctrl-C and Ctrl-D
} Console;

// A host that writes results to standard output. It also makes Ctrl-C cancel the work.
Host console_open(Console *console);
Screen console_screen(const Console *console, int descriptor);
bool console_write(Console *console, const Result *result, const Screen *screen, Error *error);
// Call before each line: the window may have changed, and an old Ctrl-C must not count.
void console_begin(Console *console, Host *host);
void console_complain(void *context, const Error *error);

#endif
