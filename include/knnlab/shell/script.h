// Reading a script or a lesson, and telling the session that it runs.
#ifndef KNNLAB_SHELL_SCRIPT_H
#define KNNLAB_SHELL_SCRIPT_H

#include "knnlab/base/memory.h"
#include "knnlab/shell/session.h"

// The first line of a script that `save` wrote is this mark and the format's number.
#define SAVED_SCRIPT_MARK "# knnlab script, format "
enum { SAVED_SCRIPT_FORMAT = 2 };

// The caller fills in the first five, and keeps it alive until script_leave.
typedef struct Script {
    const char *path; // the files that it names are looked for beside it
    const char *text;
    bool is_lesson;
    bool holds_unsaved_edits; // it is no file of the user's, so its edits count as typed
    bool is_rehearsal;        // it runs unseen: it writes no file, and `quit` ends only the script

    bool has_skipped_write;
    struct Script *outer; // the script that runs this one, or NULL
    size_t depth;
    bool is_paused;
    MemoryGuard *guard; // of the command that runs it, which must get to put the session back
} Script;

// Who gives the commands now. A script that a lesson runs is a part of the lesson.
typedef enum { FROM_USER, FROM_SCRIPT, FROM_LESSON } CommandOrigin;

CommandOrigin session_origin(const Session *session);
bool session_in_lesson(const Session *session); // also while it waits for the user
bool session_in_rehearsal(const Session *session);
void script_note_skipped_write(Session *session); // in the running script and all around it
// While the running script, if there is one, is paused, the commands are the user's own.
void script_set_paused(Session *session, bool is_paused);

// Reads the script at its path and runs it. If it fails, the session is as it was before.
bool script_run_whole(Session *session, Script *script, const Host *host, Error *error);

const char *script_read(const char *path, Arena *arena, Error *error);
// Refuses a script of a newer format, or one that is nested too deep.
bool script_enter(Session *session, Script *script, Error *error);
void script_leave(Session *session);
// Moves *text past its first line and returns that.
const char *script_next_line(const char **text, Arena *arena);
// Puts the file and the line before the message, unless an inner script has done so.
void script_name_place(Error *error, const char *path, size_t line);

#endif
