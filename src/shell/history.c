// Changing a session's data and settings, and taking changes back.
#include "knnlab/data/datasets.h"
#include "state.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNDO_BYTES = 1 << 28 }; // of tables that only `undo` still needs

size_t table_bytes(const Table *table)
{
    return (table->rows + table->test_rows) * table->column_count * sizeof(double);
}

static size_t bytes_kept_for_undo(const History *history)
{
    size_t bytes = 0;
    const Table *later = history->now.table;
    for (size_t i = history->earlier_count; i-- > 0; later = history->earlier[i].table) {
        const Table *table = history->earlier[i].table;
        if (table != later)
            bytes += table_bytes(table);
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

// A script's edits and prose are in a file already.
static bool is_typed(const Session *session)
{
    return session_origin(session) == FROM_USER || session->script->holds_unsaved_edits;
}

static JournalEntry *add_entry(Session *session, const char *text)
{
    JournalEntry *entry = ARENA_NEW(&session->arena, JournalEntry, 1);
    entry->earlier = session->history.now.journal;
    entry->text = arena_format(&session->arena, "%s", text);
    return session->history.now.journal = entry;
}

static JournalEntry *add_statement(Session *session, const Call *call)
{
    Arena *arena = &session->arena;
    Keep keep = call->command->keep;
    JournalEntry *entry = add_entry(session, call->statement.text);
    entry->changes_session = call->new_table || call->new_settings || keep == KEEP_LINE;
    entry->replaces_data = call->new_table && call->new_settings;
    entry->changes_rows = call->new_table != NULL;
    entry->is_unsaved_edit = call->new_table && !call->new_settings && is_typed(session);
    entry->is_saved = keep != KEEP_RESULT;
    entry->is_reported = !call->command->exports;
    for (size_t i = 0; i < call->statement.count; i++) {
        const Word *word = &call->statement.words[i];
        SourceFile *source = call_source_of(call, word);
        if (source || (word->path && strcmp(word->path, "-") == 0))
            ARENA_PUSH(arena, entry->files, entry->file_count,
                       (JournalFile){word->start, word->length, source});
    }
    // With a one-hot target of its own, the settings are not about the session's table.
    if (!isnan(call->result->summary.score) && call->table == session->history.now.table) {
        Settings *settings = ARENA_NEW(arena, Settings, 1);
        *settings = settings_duplicate(&call->settings, arena);
        entry->evaluated = settings;
    }
    return entry;
}

static void add_prose(Session *session, const char *line, bool is_unsaved)
{
    JournalEntry *entry = add_entry(session, line);
    entry->is_prose = entry->is_saved = entry->is_reported = true;
    entry->is_unsaved_edit = is_unsaved;
    session->recovery.revision = SIZE_MAX; // so that it is updated
}

void history_add_prose(Session *session, const char *comment)
{
    const JournalEntry *latest = session_journal(session);
    while (latest && !latest->is_reported)
        latest = latest->earlier;
    Arena arena = {0};
    if (comment_prose(comment, &arena))
        add_prose(session, comment, is_typed(session));
    else if (latest && latest->is_prose && *latest->text)
        add_prose(session, "", false);
    arena_free(&arena);
}

static void set_last_result(History *history, Result *result, JournalEntry *entry)
{
    result_retain(result);
    result_release(history->last_result);
    history->last_result = result;
    history->last_result_entry = entry;
    history->last_result_made_data = entry->changes_rows;
}

void session_keep_view(Session *session, Result *result, const char *commands)
{
    const History *history = &session->history;
    if (result == history->last_result && history->last_result_entry->is_reported)
        return; // it has been exported already
    Arena arena = {0};
    Statement first = words_next(commands, &(size_t){0}, &arena);
    set_last_result(&session->history, result, add_entry(session, first.text));
    arena_free(&arena);
}

// Sees to it that a replay makes the last result before the entry reads it. False if none can.
static bool replay_last_result(Session *session, const JournalEntry *reader)
{
    const History *history = &session->history;
    JournalEntry *maker = reader->earlier;
    while (maker && maker != history->last_result_entry)
        maker = maker->earlier;
    if (!maker)
        return false;
    if (!maker->is_reported)
        kept_results_add(session, maker, history->last_result, history->now.table);
    maker->is_saved = maker->is_reported = true;
    return true;
}

// A replay finds the file there.
static void keep_export(Session *session, const Call *call, JournalEntry *entry)
{
    entry->changes_session = false;
    entry->cannot_replay = call->reads_last_result && !replay_last_result(session, entry);
    if (!word_is(&call->statement.words[call->statement.count - 1], "force"))
        entry->text = arena_format(&session->arena, "%s force", entry->text);
}

void history_commit(Session *session, const Call *call)
{
    Keep keep = call->command->keep;
    if (call->new_table || call->new_settings) {
        assert(keep == KEEP_LINE_AND_RESULT || keep == KEEP_LINE); // or `save` could not replay it
        commit_changes(session, call);
    }
    if (keep == KEEP_NOTHING)
        return;
    JournalEntry *entry = add_statement(session, call);
    if (call->command->exports)
        keep_export(session, call, entry);
    else
        kept_results_add(session, entry, call->result, call->table);
    if (keep != KEEP_LINE)
        set_last_result(&session->history, call->result, entry);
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
    Arena arena = {0};
    JournalEntry *prose = NULL;
    size_t count = 0;
    for (; undone->earlier != history->now.journal; undone = undone->earlier)
        if (undone->is_prose)
            ARENA_PUSH(&arena, prose, count, *undone);
    while (count--) // the user's words are no part of the change
        add_prose(session, prose[count].text, prose[count].is_unsaved_edit);
    arena_free(&arena);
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
