// Making and freeing a session, and what front ends may ask about it.
#include "state.h"

#include <assert.h>
#include <stdlib.h>

static Session *session_empty(const CommandList *commands)
{
    Arena arena = {0};
    Session *session = ARENA_NEW(&arena, Session, 1);
    session->arena = arena;
    session->commands = commands;
    return session;
}

Session *session_new(const CommandList *commands)
{
    assert(commands->for_settings);
    json_set_alloc_funcs(memory_get, free); // or a result would silently lack some of its fields
    Session *session = session_empty(commands);
    session_start_over(session);
    return session;
}

Session *session_copy(const Session *session)
{
    Session *copy = session_empty(session->commands);
    const Snapshot *now = &session->history.now;
    copy->history.now.table = table_retain(now->table);
    copy->history.now.settings = settings_duplicate(&now->settings, &copy->arena);
    return copy;
}

void session_free(Session *session)
{
    recovery_close(&session->recovery);
    history_release(&session->history);
    kept_results_free(&session->kept);
    Arena arena = session->arena; // a copy, because the session itself lives in it
    arena_free(&arena);
}

const CommandList *session_commands(const Session *session)
{
    return session->commands;
}

bool session_line_exports(const Session *session, const char *line)
{
    Arena arena = {0};
    size_t position = 0;
    Statement first = words_next(line, &position, &arena);
    const Command *command =
        first.count ? command_find(session->commands, first.words->text) : NULL;
    arena_free(&arena);
    return command && command->exports;
}

void session_quit(Session *session)
{
    session->has_quit = true;
}

bool session_has_quit(const Session *session)
{
    return session->has_quit;
}

size_t session_revision(const Session *session)
{
    return session->revision;
}

const Table *session_table(Session *session)
{
    return session->history.now.table;
}

const char *session_setting(Session *session, const char *name, Arena *arena)
{
    const Snapshot *now = &session->history.now;
    return setting_text(setting_find(name), &now->settings, now->table, arena);
}

const char *session_quote(const char *word, Arena *arena)
{
    return text_quote(word, setting_find(word) != NULL, arena);
}

const Settings *session_settings(const Session *session)
{
    return &session->history.now.settings;
}
