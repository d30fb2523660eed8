// The inside of a session, for the few commands that work on the session itself.
#ifndef KNNLAB_SHELL_STATE_H
#define KNNLAB_SHELL_STATE_H

#include "knnlab/shell/command.h"

// One statement that `save` will write. Steps are never changed, so states can share them.
typedef struct Step {
    const struct Step *earlier;
    const char *text; // words that name a file are marked in `files`
    Word *files;
    size_t file_count;
    bool replaces_data;
} Step;

typedef struct {
    const Table *table;
    Settings settings;
    const Step *journal; // the latest step
} State;

// Where the running script is, for the files that it names.
typedef struct {
    const char *folder; // or NULL outside any script
    size_t depth;
    bool is_lesson;
} ScriptPlace;

enum { UNDO_STEPS = 100 };

typedef struct {
    State now;
    State earlier[UNDO_STEPS]; // oldest first
    size_t earlier_count;
    Result *last_result; // what `export` writes
} History;

struct Session {
    Arena arena; // steps, and the columns in settings
    History history;
    size_t revision;
    ScriptPlace script;
    bool has_quit;
};

// A copy that holds on to its tables; give it to session_restore or history_release.
History history_copy(const History *history);
void history_release(History *history);
void session_restore(Session *session, History *history);
// Iris and the default settings, with nothing to undo.
void session_start_over(Session *session);
bool session_undo(Session *session);

// Runs one line. `execute_lines` names the failing line after `source`, unless that is NULL.
bool execute_line(Session *session, const char *line, const Host *host, Error *error);
bool execute_lines(Session *session, const char *text, const char *source, const Host *host,
                   Error *error);

// Scripts and lessons are read and entered the same way; leave by putting back session->script.
#define SAVED_SCRIPT_MARK "# knnlab script, format "
enum { SAVED_SCRIPT_FORMAT = 1 };
const char *script_read(const char *path, Arena *arena, Error *error);
bool script_enter(Session *session, const char *path, const char *text, Arena *arena, Error *error);
void script_name_place(Error *error, const char *path, size_t line);
// Moves *text past its first line and returns that.
const char *script_next_line(const char **text, Arena *arena);

#endif
