// A session's past, for the commands that undo it, save it or set it aside for a while.
#ifndef KNNLAB_SHELL_HISTORY_H
#define KNNLAB_SHELL_HISTORY_H

#include "knnlab/shell/session.h"
#include "knnlab/shell/words.h"

// One statement that `save` will write. Entries never change, so many states can share them.
typedef struct JournalEntry {
    const struct JournalEntry *earlier;
    const char *text;
    Word *files; // the words of `text` that name a file
    size_t file_count;
    bool replaces_data;
} JournalEntry;

const JournalEntry *session_journal(const Session *session); // the latest entry, or NULL
const Result *session_last_result(const Session *session);   // what `export` writes, or NULL
// Takes back the last change, and returns the statement that made it; NULL if there is none.
const char *session_undo(Session *session);
// Iris and the default settings, with nothing to undo.
void session_start_over(Session *session);

// The data, the settings, the last result and all that can be undone.
typedef struct History History;

// The copy holds on to its tables, so give it to either session_restore or history_release.
History *session_copy_history(const Session *session, Arena *arena);
void session_restore(Session *session, const History *history);
void history_release(const History *history);

#endif
