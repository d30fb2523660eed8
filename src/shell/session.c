// The session's state, its history, and what front ends may ask about it.
#include "knnlab/data/datasets.h"
#include "knnlab/shell/state.h"

#include <stdlib.h>
#include <string.h>

History history_copy(const History *history)
{
    table_retain(history->now.table);
    if (history->last_result)
        result_retain(history->last_result);
    for (size_t i = 0; i < history->earlier_count; i++)
        table_retain(history->earlier[i].table);
    return *history;
}

void history_release(History *history)
{
    result_release(history->last_result);
    table_release(history->now.table);
    for (size_t i = 0; i < history->earlier_count; i++)
        table_release(history->earlier[i].table);
}

void session_restore(Session *session, History *history)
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

bool session_undo(Session *session)
{
    History *history = &session->history;
    if (history->earlier_count == 0)
        return false;
    table_release(history->now.table);
    history->now = history->earlier[--history->earlier_count];
    session->revision++;
    return true;
}

static Session *session_empty(void)
{
    Arena arena = {0};
    Session *session = ARENA_NEW(&arena, Session, 1);
    session->arena = arena;
    return session;
}

Session *session_new(void)
{
    Session *session = session_empty();
    session_start_over(session);
    return session;
}

Session *session_copy(const Session *session)
{
    Session *copy = session_empty();
    const State *now = &session->history.now;
    copy->history.now.table = table_retain(now->table);
    copy->history.now.settings = settings_duplicate(&now->settings, &copy->arena);
    return copy;
}

void session_free(Session *session)
{
    history_release(&session->history);
    Arena arena = session->arena; // a copy, because the session itself lives in it
    arena_free(&arena);
}

bool session_has_quit(const Session *session)
{
    return session->has_quit;
}

size_t session_revision(const Session *session)
{
    return session->revision;
}

void session_keep_result(Session *session, Result *result)
{
    result_retain(result);
    result_release(session->history.last_result);
    session->history.last_result = result;
}

const Table *session_table(Session *session)
{
    return session->history.now.table;
}

const char *session_setting(Session *session, const char *name, Arena *arena)
{
    const State *now = &session->history.now;
    return setting_text(setting_find(name), &now->settings, now->table, arena);
}

Strings session_choices(const char *name, Arena *arena)
{
    return setting_choices(setting_find(name), arena);
}

Strings session_features(Session *session, Arena *arena)
{
    const State *now = &session->history.now;
    return column_names(now->table, settings_features(&now->settings, now->table, arena), arena);
}

Strings session_classes(Session *session, Arena *arena)
{
    const State *now = &session->history.now;
    Problem problem;
    Error error;
    if (!settings_whole_problem(&now->settings, now->table, &problem, arena, &error))
        return (Strings){0};
    return problem.labels;
}

const char *session_quote(const char *word, Arena *arena)
{
    return text_quote(word, setting_find(word) != NULL, arena);
}

const Settings *session_settings(const Session *session)
{
    return &session->history.now.settings;
}

const char *session_quote_text(const char *word, bool always, Arena *arena)
{
    return text_quote(word, always, arena);
}
