// Changing a session's data and settings, and taking changes back.
#include "knnlab/data/datasets.h"
#include "state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { UNDO_BYTES = 1 << 28 }; // of tables that only `undo` still needs

static size_t bytes_kept_for_undo(const History *history)
{
    size_t bytes = 0;
    const Table *later = history->now.table;
    for (size_t i = history->earlier_count; i-- > 0; later = history->earlier[i].table) {
        const Table *table = history->earlier[i].table;
        if (table != later)
            bytes += (table->rows + table->test_rows) * table->column_count * sizeof(double);
    }
    return bytes;
}

static void forget_oldest(History *history, UndoLimit limit)
{
    history->limit = limit;
    table_release(history->earlier[0].table);
    memmove(history->earlier, history->earlier + 1, --history->earlier_count * sizeof(Snapshot));
}

static void commit_changes(Session *session, const Call *call)
{
    History *history = &session->history;
    if (history->earlier_count == UNDO_STEPS)
        forget_oldest(history, FORGOT_TOO_MANY);
    history->earlier[history->earlier_count++] = history->now;
    history->now.table = table_retain(call->new_table ? call->new_table : history->now.table);
    if (call->new_settings)
        history->now.settings = settings_duplicate(call->new_settings, &session->arena);
    while (bytes_kept_for_undo(history) > UNDO_BYTES)
        forget_oldest(history, FORGOT_TOO_LARGE);
    session->revision++;
}

// A script's edits are in a file already.
static bool is_unsaved_edit(const Session *session, const Call *call)
{
    if (!call->new_table || call->new_settings)
        return false;
    return session_origin(session) == FROM_USER || session->script->holds_unsaved_edits;
}

static void add_to_journal(Session *session, const Call *call)
{
    Arena *arena = &session->arena;
    JournalEntry *entry = ARENA_NEW(arena, JournalEntry, 1);
    *entry = (JournalEntry){.earlier = session->history.now.journal,
                            .text = arena_format(arena, "%s", call->statement.text),
                            .changes_session = call->new_table || call->new_settings ||
                                               call->command->keep == KEEP_LINE,
                            .replaces_data = call->new_table && call->new_settings,
                            .is_unsaved_edit = is_unsaved_edit(session, call)};
    for (size_t i = 0; i < call->statement.count; i++) {
        const Word *word = &call->statement.words[i];
        SourceFile *source = call_source_of(call, word);
        if (source || (word->path && strcmp(word->path, "-") == 0))
            ARENA_PUSH(arena, entry->files, entry->file_count,
                       (JournalFile){word->start, word->length, source});
    }
    session->history.now.journal = entry;
}

void session_keep_result(Session *session, Result *result)
{
    result_retain(result);
    result_release(session->history.last_result);
    session->history.last_result = result;
    session->history.last_result_made_data = false;
}

void history_commit(Session *session, const Call *call)
{
    Keep keep = call->command->keep;
    bool keeps_line = keep == KEEP_LINE_AND_RESULT || keep == KEEP_LINE;
    if (call->new_table || call->new_settings) {
        assert(keeps_line); // or `save` could not replay the change
        commit_changes(session, call);
    }
    if (keeps_line)
        add_to_journal(session, call);
    if (keep == KEEP_LINE_AND_RESULT || keep == KEEP_RESULT) {
        session_keep_result(session, call->result);
        session->history.last_result_made_data = call->new_table != NULL;
    }
}

const JournalEntry *session_journal(const Session *session)
{
    return session->history.now.journal;
}

const Result *session_last_result(const Session *session)
{
    return session->history.last_result;
}

bool session_last_result_made_data(const Session *session)
{
    return session->history.last_result_made_data;
}

static void explain_undo_limit(UndoLimit limit, Error *error)
{
    switch (limit) {
    case FORGOT_NOTHING:
        error_set(error, "there is nothing to undo");
        return;
    case FORGOT_TOO_MANY:
        error_set(error, "undo cannot go further back: it keeps the last %d changes", UNDO_STEPS);
        break;
    case FORGOT_TOO_LARGE:
        error_set(error, "undo cannot go further back: the older data is over its limit of %d MB",
                  UNDO_BYTES >> 20);
        break;
    }
    error_hint(error, "`save FILE` writes every step as a script; cut its end off and `run` it");
}

const char *session_undo(Session *session, Error *error)
{
    History *history = &session->history;
    if (history->earlier_count == 0) {
        explain_undo_limit(history->limit, error);
        return NULL;
    }
    const JournalEntry *undone = history->now.journal;
    table_release(history->now.table);
    history->now = history->earlier[--history->earlier_count];
    session->revision++;
    // Commands that changed nothing may have followed the change.
    while (undone->earlier != history->now.journal)
        undone = undone->earlier;
    return undone->text;
}

History *session_copy_history(const Session *session, Arena *arena)
{
    History *copy = ARENA_NEW(arena, History, 1);
    *copy = session->history;
    table_retain(copy->now.table);
    if (copy->last_result)
        result_retain(copy->last_result);
    for (size_t i = 0; i < copy->earlier_count; i++)
        table_retain(copy->earlier[i].table);
    return copy;
}

void history_release(const History *history)
{
    result_release(history->last_result);
    table_release(history->now.table);
    for (size_t i = 0; i < history->earlier_count; i++)
        table_release(history->earlier[i].table);
}

void session_restore(Session *session, const History *history)
{
    history_release(&session->history);
    session->history = *history;
    session->revision++;
}

void session_start_over(Session *session)
{
    Arena arena = {0};
    Error error;
    const Table *iris = dataset_load(dataset_find("iris"), &(LoadOptions){0},
                                     &(LoadReport){.arena = &arena}, &error);
    arena_free(&arena);
    if (!iris)
        abort(); // it is compiled in, so only a machine without any memory gets here
    session_restore(session,
                    &(History){.now = {.table = iris, .settings = settings_default(iris)}});
}
