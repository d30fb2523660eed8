// Scripts: reading them, running them, and finding the files that they name.
#include "state.h"

#include <assert.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SCRIPT_BYTES = 16 << 20, SCRIPT_DEPTH = 16 };

static const char *read_all(FILE *file, const char *path, Arena *arena, Error *error)
{
    char *text = ARENA_TRY(arena, char, SCRIPT_BYTES + 2, error);
    if (!text)
        return NULL;
    size_t length = fread(text, 1, SCRIPT_BYTES + 1, file);
    if (ferror(file))
        error_set(error, "cannot read %s: %s", path, strerror(errno));
    else if (strlen(text) < length)
        error_set(error, "%s is not a script: it is binary, or not saved as UTF-8", path);
    else if (length > SCRIPT_BYTES)
        error_set(error, "%s is too long for a script: the limit is %d MB", path,
                  SCRIPT_BYTES >> 20);
    else
        return text;
    return NULL;
}

const char *script_read(const char *path, Arena *arena, Error *error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        error_set(error, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    const char *text = read_all(file, path, arena, error);
    fclose(file);
    return text;
}

const char *script_next_line(const char **text, Arena *arena)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(*text, byte_order_mark, strlen(byte_order_mark)) == 0)
        *text += strlen(byte_order_mark);
    size_t length = strcspn(*text, "\r\n");
    const char *line = arena_copy(arena, *text, length);
    *text += length;
    *text += **text == '\r';
    *text += **text == '\n';
    return line;
}

// Of scripts within scripts, the innermost names the place.
void script_name_place(Error *error, const char *path, size_t line)
{
    if (!error->cancelled && !error->in_script)
        error_prefix(error, "%s, line %zu: ", path, line);
    error->in_script = true;
}

static bool is_of_newer_format(const char *text)
{
    Arena arena = {0};
    const char *first = script_next_line(&text, &arena);
    bool is_newer = text_starts_with(first, SAVED_SCRIPT_MARK) &&
                    strtoul(first + strlen(SAVED_SCRIPT_MARK), NULL, 10) > SAVED_SCRIPT_FORMAT;
    arena_free(&arena);
    return is_newer;
}

bool script_enter(Session *session, Script *script, Error *error)
{
    Script *outer = session->script;
    if (outer && outer->depth == SCRIPT_DEPTH)
        return FAIL(error, "scripts may run each other only %d deep", SCRIPT_DEPTH);
    if (is_of_newer_format(script->text))
        return FAIL(error, "%s was saved by a newer knnlab: this one reads format %d", script->path,
                    SAVED_SCRIPT_FORMAT);
    script->outer = outer;
    script->depth = outer ? outer->depth + 1 : 1;
    script->is_lesson |= session_origin(session) == FROM_LESSON;
    script->is_rehearsal |= session_in_rehearsal(session);
    script->guard = memory_suspend_guard();
    session->script = script;
    return true;
}

void script_leave(Session *session)
{
    assert(session->script);
    memory_resume_guard(session->script->guard);
    bool was_rehearsal = session_in_rehearsal(session);
    session->script = session->script->outer;
    if (was_rehearsal && !session_in_rehearsal(session))
        session->has_quit = false;
}

CommandOrigin session_origin(const Session *session)
{
    if (!session->script || session->script->is_paused)
        return FROM_USER;
    return session->script->is_lesson ? FROM_LESSON : FROM_SCRIPT;
}

bool session_in_lesson(const Session *session)
{
    for (const Script *script = session->script; script; script = script->outer)
        if (script->is_lesson)
            return true;
    return false;
}

bool session_in_rehearsal(const Session *session)
{
    return session->script && session->script->is_rehearsal;
}

void script_note_skipped_write(Session *session)
{
    for (Script *script = session->script; script; script = script->outer)
        script->has_skipped_write = true;
}

void script_set_paused(Session *session, bool is_paused)
{
    if (session->script)
        session->script->is_paused = is_paused;
}

static bool read_and_run(Session *session, Script *script, const Host *host, Arena *arena,
                         Error *error)
{
    script->text = script_read(script->path, arena, error);
    if (!script->text || !script_enter(session, script, error))
        return false;
    bool ok = execute_lines(session, script->text, script->path, host, error);
    script_leave(session);
    return ok;
}

bool session_run_file(Session *session, const char *path, const Host *host, Error *error)
{
    Arena arena = {0};
    bool ok = read_and_run(session, &(Script){.path = path}, host, &arena, error);
    arena_free(&arena);
    return ok;
}

bool script_run_whole(Session *session, Script *script, const Host *host, Error *error)
{
    Arena arena = {0};
    const History *before = session_copy_history(session, &arena);
    bool ok = read_and_run(session, script, host, &arena, error);
    if (ok)
        history_release(before);
    else
        session_restore(session, before);
    arena_free(&arena);
    return ok;
}

const char *call_home_path(const Call *call, const char *path)
{
    const char *home = getenv("HOME");
    if (!home || strncmp(path, "~/", 2) != 0)
        return path;
    return arena_format(call->arena, "%s%s", home, path + 1);
}

const char *call_script_path(const Call *call, const Word *word)
{
    const Script *script = call->session->script;
    const char *path = call_home_path(call, word->text);
    if (!script || *path == '/' || strcmp(path, "-") == 0)
        return path;
    const char *folder = dirname(arena_format(call->arena, "%s", script->path));
    const char *beside = arena_format(call->arena, "%s/%s", folder, path);
    return access(beside, F_OK) == 0 ? beside : path;
}

const char *call_path(Call *call, Word *word)
{
    word->path = call_script_path(call, word);
    call_add_source(call, word->path);
    return word->path;
}
