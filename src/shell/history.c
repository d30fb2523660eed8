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

static void forget_oldest(History *history)
{
    table_release(history->earlier[0].table);
    memmove(history->earlier, history->earlier + 1, --history->earlier_count * sizeof(Snapshot));
}

static void commit_changes(Session *session, const Call *call)
{
    History *history = &session->history;
    if (history->earlier_count == UNDO_STEPS)
        forget_oldest(history);
    history->earlier[history->earlier_count++] = history->now;
    history->now.table = table_retain(call->new_table ? call->new_table : history->now.table);
    if (call->new_settings)
        history->now.settings = settings_duplicate(call->new_settings, &session->arena);
    while (bytes_kept_for_undo(history) > UNDO_BYTES)
        forget_oldest(history);
    session->revision++;
}

static void add_to_journal(Session *session, const Call *call)
{
    Arena *arena = &session->arena;
    JournalEntry *entry = ARENA_NEW(arena, JournalEntry, 1);
    *entry = (JournalEntry){.earlier = session->history.now.journal,
                            .text = arena_format(arena, "%s", call->statement.text),
                            .replaces_data = call->new_table && call->new_settings};
    for (size_t i = 0; i < call->statement.count; i++) {
        const Word *word = &call->statement.words[i];
        if (word->path)
            ARENA_PUSH(arena, entry->files, entry->file_count,
                       (Word){.start = word->start,
                              .length = word->length,
                              .path = arena_format(arena, "%s", word->path)});
    }
    session->history.now.journal = entry;
}

void session_keep_result(Session *session, Result *result)
{
    result_retain(result);
    result_release(session->history.last_result);
    session->history.last_result = result;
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
    if (keep == KEEP_LINE_AND_RESULT || keep == KEEP_RESULT)
        session_keep_result(session, call->result);
}

const JournalEntry *session_journal(const Session *session)
{
    return session->history.now.journal;
}

const Result *session_last_result(const Session *session)
{
    return session->history.last_result;
}

const char *session_undo(Session *session)
{
    History *history = &session->history;
    if (history->earlier_count == 0)
        return NULL;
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
