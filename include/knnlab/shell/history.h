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

// One statement, or one line of prose, for `save` and `report`. Many states share an entry.
typedef struct JournalEntry {
    struct JournalEntry *earlier;
    const char *text;
    JournalFile *files;
    size_t file_count;
    bool changes_session;
    bool replaces_data;
    bool changes_rows;
    bool is_prose;             // then `text` is the line with its mark, or "" to end a paragraph
    const Settings *evaluated; // of an evaluation, those that it used; else NULL

    // The rest may change later.
    bool is_unsaved_edit; // of the rows, or a typed line of prose
    bool is_saved, is_reported;
    bool cannot_replay; // it exported a result that `undo` had taken back
    Result *result;     // what it showed, while there is room to keep that
    bool lacks_result;  // there was not
    size_t kept_bytes;
    struct JournalEntry *next_kept;
} JournalEntry;

typedef enum { JOURNAL_WHOLE, JOURNAL_CHANGES, JOURNAL_REPORTED } JournalPart;
typedef enum { EDITS_OF_THIS_DATA, EDITS_OF_PROSE, EDITS_OF_ALL_KINDS } SavedEdits;

const JournalEntry *session_journal(const Session *session); // the latest entry, or NULL
// The entries of that part, oldest first.
const JournalEntry **journal_entries(const Session *session, JournalPart part, size_t *count,
                                     Arena *arena);
// The Markdown of a comment that is prose: `#: TEXT` or `## HEADING`. NULL for any other text.
const char *comment_prose(const char *comment, Arena *arena);
// What follows the last statement of a line: a comment, or "".
const char *line_comment(const char *line, Arena *arena);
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
