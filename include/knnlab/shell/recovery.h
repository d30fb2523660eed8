// Keeps unsaved edits for `resume`. Each running knnlab has at most one file for them: a script as
// `save` writes it, which is rewritten after every change and locked while its session runs.
#ifndef KNNLAB_SHELL_RECOVERY_H
#define KNNLAB_SHELL_RECOVERY_H

#include "knnlab/shell/session.h"

#include <time.h>

// A path in knnlab's folder under XDG_STATE_HOME, with its folders made. NULL without a home.
const char *state_path(const char *name, Arena *arena);
const char *state_path_to_read(const char *name, Arena *arena); // makes no folders

// From now on the session keeps its unsaved edits. Batch mode does not ask for that.
void recovery_start(Session *session);
// Brings the file up to date, or deletes it if all is saved.
bool recovery_update(Session *session, Error *error);
// Whether the file holds the session's unsaved edits.
bool recovery_has_edits(const Session *session);

// The file of a session that has ended.
typedef struct {
    const char *path;
    int lock; // close it, so that another knnlab can find the file
    struct timespec written;
} EndedSession;

// The latest one; false if there is none.
bool recovery_find(EndedSession *found, Arena *arena);
// A line for the banner if one has ended in the past week; else NULL.
const char *recovery_reminder(Arena *arena);

#endif
