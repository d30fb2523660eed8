// The inside of a session, which only the shell sees.
#ifndef KNNLAB_SHELL_STATE_H
#define KNNLAB_SHELL_STATE_H

#include "knnlab/shell/command.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/recovery.h"
#include "knnlab/shell/script.h"
#include "knnlab/shell/sources.h"

typedef struct {
    const Table *table;
    Settings settings;
    JournalEntry *journal; // the latest entry
} Snapshot;

enum { UNDO_STEPS = 100 };

typedef enum { FORGOT_NOTHING, FORGOT_TOO_MANY, FORGOT_TOO_LARGE } UndoLimit;

struct History {
    Snapshot now;
    Snapshot earlier[UNDO_STEPS]; // oldest first
    size_t earlier_count;
    UndoLimit limit; // why there is no state before the oldest
    Result *last_result;
    JournalEntry *last_result_entry; // `undo` may have taken it out of the journal
    bool last_result_made_data;
};

typedef struct {
    bool is_on;
    size_t revision; // of the session, at the last update
    bool has_failed; // that update
    FILE *file;      // open for the sake of its lock; NULL while all is saved
    const char *path;
} Recovery;

// The journal's entries that hold a result, oldest first.
typedef struct {
    JournalEntry *oldest, *newest;
    size_t bytes;
    const Table *table; // that a result holds on to and `bytes` does not count yet; or NULL
    size_t table_bytes;
} KeptResults;

struct Session {
    const CommandList *commands;
    Arena arena; // the journal, and the columns in settings
    History history;
    size_t revision;
    Script *script;      // the innermost that is running, or NULL
    SourceFile *sources; // the latest
    Recovery recovery;
    KeptResults kept;
    bool has_quit;
};

// Takes over what a call that succeeded asks to keep: its table, settings, statement and result.
void history_commit(Session *session, const Call *call);

// Adds the comment to the journal if it is prose. "" ends a paragraph.
void history_add_prose(Session *session, const char *comment);
size_t table_bytes(const Table *table);

// Gives the entry its result for `report`, and drops the oldest results if they take too much room.
// `table` is the one that the result was made from.
void kept_results_add(Session *session, JournalEntry *entry, Result *result, const Table *table);
void kept_results_free(KeptResults *kept);

// In a saved script, this comment follows a statement that reads files, with one word for each.
#define CHECKSUM_MARK " # checksum "

// The data file that this word names; NULL for standard input and for any other word.
SourceFile *call_source_of(const Call *call, const Word *word);
// False, with the error set anew, if a file of the call changed while the call read it.
bool sources_check_steady(Call *call);
// Notes each file of the call that does not match the checksum on the call's line.
void sources_compare_checksums(Call *call, const char *line);

// After a statement: updates the file of unsaved edits if need be, and tells the user if it cannot.
void recovery_follow(Session *session, const Host *host);
void recovery_close(Recovery *recovery); // the file stays

// Names the failing line after `source`, unless that is NULL.
bool execute_lines(Session *session, const char *text, const char *source, const Host *host,
                   Error *error);

#endif
