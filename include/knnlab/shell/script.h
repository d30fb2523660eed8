// Reading a script or a lesson, and telling the session that it runs.
#ifndef KNNLAB_SHELL_SCRIPT_H
#define KNNLAB_SHELL_SCRIPT_H

#include "knnlab/shell/session.h"

// The first line of a script that `save` wrote is this mark and the format's number.
#define SAVED_SCRIPT_MARK "# knnlab script, format "
enum { SAVED_SCRIPT_FORMAT = 1 };

// The caller fills in the first three, and keeps it alive until script_leave.
typedef struct Script {
    const char *path; // the files that it names are looked for beside it
    const char *text;
    bool is_lesson;

    const struct Script *outer; // the script that runs this one, or NULL
    size_t depth;
} Script;

const char *script_read(const char *path, Arena *arena, Error *error);
// Refuses a script of a newer format, or one that is nested too deep.
bool script_enter(Session *session, Script *script, Error *error);
void script_leave(Session *session);
// Moves *text past its first line and returns that.
const char *script_next_line(const char **text, Arena *arena);
// Puts the file and the line before the message, unless an inner script has done so.
void script_name_place(Error *error, const char *path, size_t line);

#endif
