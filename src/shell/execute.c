// Runs statements: parse, run, emit, and only then change the session.
#include "knnlab/shell/state.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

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
    memmove(history->earlier, history->earlier + 1, --history->earlier_count * sizeof(State));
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

static void record_step(Session *session, const Call *call)
{
    Arena *arena = &session->arena;
    Step *step = ARENA_NEW(arena, Step, 1);
    *step = (Step){.earlier = session->history.now.journal,
                   .text = arena_format(arena, "%s", call->statement.text),
                   .replaces_data = call->new_table && call->new_settings};
    for (size_t i = 0; i < call->statement.count; i++) {
        const Word *word = &call->statement.words[i];
        if (word->path)
            ARENA_PUSH(arena, step->files, step->file_count,
                       (Word){.start = word->start,
                              .length = word->length,
                              .path = arena_format(arena, "%s", word->path)});
    }
    session->history.now.journal = step;
}

static bool check_words(Call *call)
{
    const Statement *statement = &call->statement;
    if (statement->open_quote)
        return REFUSE(call, &statement->words[statement->count - 1], "this quote is never closed");
    if (utf8proc_decompose((const utf8proc_uint8_t *)statement->text, 0, NULL, 0,
                           UTF8PROC_NULLTERM) < 0)
        return FAIL(call->error, "this command is not UTF-8 text");
    return true;
}

static bool run_call(Call *call)
{
    const Host *host = call->host;
    if (!progress_check(host->progress, call->error) || !check_words(call) ||
        !call_parse(call, false) ||
        (call->command->pairs == PAIRS_APPLY &&
         !call_apply_pairs(call, call->table, &call->settings)))
        return false;
    Result *result = call->result = result_new(call->command->name);
    result->words_follow = call->session->script.is_lesson;
    progress_stage(host->progress, 0, 0);
    if (!call->command->run(call))
        return false;
    bool has_answer = result->block_count > 0 || json_object_size(result->fields) > 0;
    if (has_answer && !host->emit(host->context, result, call->error))
        return false;

    Record record = call->command->record;
    if (call->new_table || call->new_settings)
        commit_changes(call->session, call);
    if (record == RECORD_ALL || record == RECORD_CHANGE)
        record_step(call->session, call);
    if (record == RECORD_ALL || record == RECORD_RESULT)
        session_keep_result(call->session, result);
    return true;
}

static bool execute_statement(Session *session, Statement statement, const Host *host, Arena *arena,
                              Error *error)
{
    const State *now = &session->history.now;
    Call call = {.session = session,
                 .host = host,
                 .arena = arena,
                 .error = error,
                 .statement = statement,
                 .table = table_retain(now->table),
                 .settings = now->settings};
    bool ok = run_call(&call);
    if (!ok && !*error->command && call.command)
        snprintf(error->command, sizeof error->command, "%s", call.command->name);
    result_release(call.result);
    table_release(call.new_table);
    table_release(call.table);
    return ok;
}

bool execute_line(Session *session, const char *line, const Host *host, Error *error)
{
    bool ok = true;
    for (size_t position = 0; ok && line[position] && !session->has_quit;) {
        Arena arena = {0};
        Statement statement = words_next(line, &position, &arena);
        ok = statement.count == 0 || execute_statement(session, statement, host, &arena, error);
        arena_free(&arena);
    }
    return ok;
}

bool execute_lines(Session *session, const char *text, const char *source, const Host *host,
                   Error *error)
{
    bool ok = true;
    for (size_t number = 1; ok && *text && !session->has_quit; number++) {
        Arena arena = {0};
        ok = execute_line(session, script_next_line(&text, &arena), host, error);
        if (!ok && source)
            script_name_place(error, source, number);
        arena_free(&arena);
    }
    return ok;
}

bool session_execute(Session *session, const char *text, const Host *host, Error *error)
{
    return execute_lines(session, text, NULL, host, error);
}
