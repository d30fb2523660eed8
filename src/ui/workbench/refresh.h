// Keeps the chosen view and the header's score up to date, by running their commands on a copy of
// the session.
#ifndef KNNLAB_UI_WORKBENCH_REFRESH_H
#define KNNLAB_UI_WORKBENCH_REFRESH_H

#include "view.h"
#include "worker.h"

typedef struct {
    Worker worker;
    Session *session;  // the copy; NULL while nothing runs
    Pane *pane;        // what it runs for
    ViewOutput output; // so far
    double started;    // in ms
    Pane score;        // never shown: the evaluation for the header
} Refresh;

void refresh_init(Refresh *refresh);
// Starts the work that is most needed, or stops work that no longer is. The session must be free.
void refresh_schedule(Workbench *bench);
void refresh_take_report(Workbench *bench, Report report);
// Stops the work, and does not start it again until the user asks or something changes.
void refresh_cancel(Workbench *bench);

// True also for a view without commands.
bool refresh_is_current(Workbench *bench, Pane *pane);
// Declares the output current, where the view knows that its new commands would give the same.
void refresh_mark_current(Workbench *bench, Pane *pane);
// Frees the output, so that it is computed anew.
void refresh_discard(Workbench *bench, Pane *pane);

double refresh_score(Workbench *bench); // NaN while it is not known
// The summary of that score if it is doubted; else NULL.
const ResultSummary *refresh_doubts(Workbench *bench);
const char *refresh_score_error(Workbench *bench); // why there is none, or NULL

#endif
