// What the parts of the workbench and its views share. Only the thread that draws touches it.
#ifndef KNNLAB_UI_WORKBENCH_STATE_H
#define KNNLAB_UI_WORKBENCH_STATE_H

#include "commands.h"
#include "cursor.h"
#include "log.h"
#include "refresh.h"
#include "snapshot.h"

enum { MAX_TYPEAHEAD = 4096 };

// Keys that wait for a command or a plot to be finished.
typedef struct {
    Input inputs[MAX_TYPEAHEAD];
    size_t count;
} Typeahead;

// For the status line, until the next key.
typedef struct {
    char text[768];
    Tone tone;
} StatusMessage;

typedef struct CommandLine CommandLine;

struct Workbench {
    Arena arena;
    Arena scratch; // emptied after each turn of the loop
    bool leaving;

    Session *session; // views read the snapshot instead
    SessionSnapshot snapshot;
    Log log;
    Cursor cursor;

    int reports[2]; // a pipe from both workers
    CommandRunner commands;
    Refresh refresh;

    Terminal *terminal;
    Screen screen;
    Typeahead typeahead;
    CommandLine *line; // while it is open
    StatusMessage message;

    Pane *panes;     // one for each view
    Pane *tab;       // the chosen one
    Pane *shown;     // that tab, or an overlay that covers it
    PlotArea area;   // of the shown plot as last drawn, in cells of the screen
    bool more_below; // the shown view can be scrolled down
};

void workbench_open_panes(Workbench *bench);
// Drops all that the views have computed or kept about the data.
void workbench_reset_panes(Workbench *bench);
Pane *workbench_pane(Workbench *bench, const View *view);
void workbench_show(Workbench *bench, Pane *pane);

// The session must be free.
void workbench_update_snapshot(Workbench *bench);
void workbench_say(Workbench *bench, Tone tone, const char *format, ...) PRINTF_LIKE(3);
double workbench_now(void); // in ms

#endif
