// Runs statements: parse, run, emit, and only then change the session.
#include "knnlab/data/table/one_hot.h"
#include "state.h"

#include <stdio.h>

static bool check_words(Call *call)
{
    const Statement *statement = &call->statement;
    if (statement->open_quote)
        return REFUSE(call, &statement->words[statement->count - 1], "this quote is never closed");
    if (!text_is_utf8(statement->text))
        return FAIL(call->error, "this command is not UTF-8 text");
    return true;
}

typedef struct {
    Call call;
    const char *line; // that holds its statement
} LineCall;

// `target A..B` needs a table in which those columns are one.
static bool join_one_hot_target(Call *call)
{
    const Word *word = call_setting(call, "target");
    ColumnBlock block;
    Error unused; // the setting itself refuses the word
    if (!word || !one_hot_find_target(call->table, word->text, &block, &unused) ||
        block.first == block.last)
        return true;
    const Table *joined = one_hot_join(call->table, block, call->error);
    if (!joined)
        return false;
    table_release(call->table);
    call->table = joined;
    if (call->command == call->session->commands->for_settings)
        call_keep_table(call, table_retain(joined));
    return true;
}

static bool apply_pairs(Call *call)
{
    return join_one_hot_target(call) && call_apply_pairs(call, call->table, &call->settings);
}

static void give_title(Call *call)
{
    const Word *title = call_option(call, "title");
    if (!title)
        return;
    call->result->title = arena_format(&call->result->arena, "%s", title->text);
    field_text(call->result->fields, "title", title->text);
}

static bool run_call(void *context)
{
    LineCall *running = context;
    Call *call = &running->call;
    const Host *host = call->host;
    if (!progress_check(host->progress, call->error))
        return false;
    if (!check_words(call) || !call_parse(call))
        return false;
    if (call->command->pairs == PAIRS_APPLY && !apply_pairs(call))
        return false;

    Result *result = call->result = result_new(call->command->name);
    result->words_follow = call->session->script && call->session->script->is_lesson;
    progress_reset(host->progress);
    bool has_run = call->command->run(call);
    if (!sources_check_steady(call) || !has_run)
        return false;
    if (!call->has_written && !progress_check(host->progress, call->error))
        return false;
    sources_compare_checksums(call, running->line);
    give_title(call);
    if (result->block_count == 0 && json_object_size(result->fields) == 0)
        return true;
    if (host->latest) {
        result_release(*host->latest);
        *host->latest = result_retain(result);
    }
    return host->emit(host->context, result, call->error);
}

static bool execute_statement(Session *session, const char *line, Statement statement,
                              const Host *host, Arena *arena, Error *error)
{
    const Snapshot *now = &session->history.now;
    LineCall running = {.call = {.session = session,
                                 .host = host,
                                 .arena = arena,
                                 .error = error,
                                 .statement = statement,
                                 .table = table_retain(now->table),
                                 .settings = now->settings},
                        .line = line};
    Call *call = &running.call;
    Progress *outer = memory_watch(host->progress);
    bool ok = memory_guard(run_call, &running, error);
    memory_watch(outer);
    if (ok)
        history_commit(session, call);
    else if (!*error->command && call->command)
        snprintf(error->command, sizeof error->command, "%s", call->command->name);
    result_release(call->result);
    table_release(call->new_table);
    table_release(call->table);
    return ok;
}

static bool execute_line(Session *session, const char *line, const Host *host, Error *error)
{
    size_t position = 0;
    while (line[position] && !session->has_quit) {
        Arena arena = {0};
        Statement statement = words_next(line, &position, &arena);
        bool failed =
            statement.count && !execute_statement(session, line, statement, host, &arena, error);
        arena_free(&arena);
        recovery_follow(session, host);
        if (failed)
            return false;
    }
    return true;
}

bool execute_lines(Session *session, const char *text, const char *source, const Host *host,
                   Error *error)
{
    for (size_t number = 1; *text && !session->has_quit; number++) {
        Arena arena = {0};
        const char *line = script_next_line(&text, &arena);
        bool ok = execute_line(session, line, host, error);
        if (ok) {
            history_add_prose(session, line_comment(line, &arena));
            recovery_follow(session, host);
        }
        arena_free(&arena);
        if (ok)
            continue;
        if (source)
            script_name_place(error, source, number);
        return false;
    }
    return true;
}

bool session_execute(Session *session, const char *text, const Host *host, Error *error)
{
    if (!*text)
        history_add_prose(session, text);
    return execute_lines(session, text, NULL, host, error);
}
