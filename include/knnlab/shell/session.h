// What every front end talks to: a line goes in, and results or an error come out.
#ifndef KNNLAB_SHELL_SESSION_H
#define KNNLAB_SHELL_SESSION_H

#include "knnlab/base/progress.h"
#include "knnlab/core/evaluate/settings.h"
#include "knnlab/report/result.h"

typedef struct Session Session;
typedef struct CommandList CommandList;

// What a front end does for the commands.
typedef struct {
    void *context;
    // Shows one result; retain it to keep it. False if it could not be written.
    bool (*emit)(void *context, Result *result, Error *error);
    // Asks the user for a line; NULL if they decline with Ctrl-C or Ctrl-D. Unset in batch.
    const char *(*ask)(void *context, const char *prompt, Arena *arena);
    // Shows the failure of a command typed during a lesson. Set whenever `ask` is.
    void (*complain)(void *context, const Error *error);
    // Runs the workbench until the user leaves it. Unset where that cannot be.
    bool (*workbench)(void *context, Error *error);
    Result **latest; // if set, it holds a reference to the last result that a command emitted
    Progress *progress;
    bool stdin_is_free; // the commands do not come from it, so `load -` may read it
    int width, height;  // of the screen in cells, for work whose resolution follows it
} Host;

// It starts with iris and the default settings.
Session *session_new(const CommandList *commands);
// Same data and settings, and from then on independent: another thread may use it.
Session *session_copy(const Session *session);
void session_free(Session *session);

// Runs the commands of a line, or of many lines, up to the first that fails or `quit`.
// A command that fails leaves the session as it was.
bool session_execute(Session *session, const char *text, const Host *host, Error *error);
// Runs a script file the same way; errors name its line.
bool session_run_file(Session *session, const char *path, const Host *host, Error *error);
void session_quit(Session *session);
bool session_has_quit(const Session *session);
const CommandList *session_commands(const Session *session);
// Whether the line starts with a command that writes the last result.
bool session_line_exports(const Session *session, const char *line);

// The words that could stand at the end of `line`, the text before the cursor.
typedef struct {
    Strings words; // unquoted
    size_t start;  // the byte where the text that they replace begins
    bool paths;    // a file name fits as well
} Completions;

Completions session_complete(Session *session, const char *line, Arena *arena);
// The word as it must be typed to be taken as data: in quotes where need be.
const char *session_quote(const char *word, Arena *arena);

// For the workbench, which shows the session and builds commands.
const Table *session_table(Session *session);
const Settings *session_settings(const Session *session);
const char *session_setting(Session *session, const char *name, Arena *arena);
// Grows whenever the data or a setting changes.
size_t session_revision(const Session *session);
// Makes this the result that `export` writes. The first of `commands` gave it, in a copy of the
// session; `save` and `report` get that command only if the result is exported.
void session_keep_view(Session *session, Result *result, const char *commands);

#endif
