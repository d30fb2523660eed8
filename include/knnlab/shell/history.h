// A session's past, for the commands that undo it, save it or set it aside for a while.
#ifndef KNNLAB_SHELL_HISTORY_H
#define KNNLAB_SHELL_HISTORY_H

#include "knnlab/shell/command.h"

#include <stdio.h>

// A word of a statement that names a data file.
typedef struct {
    size_t start, length;
    SourceFile *source; // NULL for standard input
} JournalFile;

// One statement that `save` will write. Many states share an entry.
typedef struct JournalEntry {
    struct JournalEntry *earlier;
    const char *text;
    JournalFile *files;
    size_t file_count;
    bool changes_session;
    bool replaces_data;
    bool is_unsaved_edit; // the one field that changes later
} JournalEntry;

typedef enum { JOURNAL_WHOLE, JOURNAL_CHANGES } JournalPart;
typedef enum { EDITS_OF_THIS_DATA, EDITS_OF_ALL_DATA } SavedEdits;

const JournalEntry *session_journal(const Session *session); // the latest entry, or NULL
// Writes it as a script, with the data files inside `folder` named relative to that; it may be
// NULL. Returns the reasons why the script might not give the same results.
Strings journal_write(Session *session, JournalPart part, const char *folder, FILE *stream,
                      Arena *arena);
size_t session_unsaved_edits(const Session *session);
void session_mark_saved(Session *session, SavedEdits which);

const Result *session_last_result(const Session *session); // what `export` writes, or NULL
// Whether that result only describes data that its command has loaded or made.
bool session_last_result_made_data(const Session *session);
// Takes back the last change, and returns the statement that made it.
const char *session_undo(Session *session, Error *error);
// Iris and the default settings, with nothing to undo.
void session_start_over(Session *session);

// The data, the settings, the last result and all that can be undone.
typedef struct History History;

// The copy holds on to its tables, so give it to either session_restore or history_release.
History *session_copy_history(const Session *session, Arena *arena);
void session_restore(Session *session, const History *history);
void history_release(const History *history);

#endif
