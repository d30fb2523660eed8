// The inside of a session, which only the shell sees.
#ifndef KNNLAB_SHELL_STATE_H
#define KNNLAB_SHELL_STATE_H

#include "knnlab/shell/command.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/script.h"

typedef struct {
    const Table *table;
    Settings settings;
    const JournalEntry *journal; // the latest entry
} Snapshot;

enum { UNDO_STEPS = 100 };

struct History {
    Snapshot now;
    Snapshot earlier[UNDO_STEPS]; // oldest first
    size_t earlier_count;
    Result *last_result;
};

struct Session {
    const CommandList *commands;
    Arena arena; // the journal, and the columns in settings
    History history;
    size_t revision;
    const Script *script; // the innermost that is running, or NULL
    bool has_quit;
};

// Takes over what a call that succeeded asks to keep: its table, settings, statement and result.
void history_commit(Session *session, const Call *call);

// Names the failing line after `source`, unless that is NULL.
bool execute_lines(Session *session, const char *text, const char *source, const Host *host,
                   Error *error);

#endif
