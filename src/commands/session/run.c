// Scripts: reading them, finding the files they name, and the `run` command.
#include "knnlab/shell/state.h"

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

bool script_enter(Session *session, const char *path, const char *text, Arena *arena, Error *error)
{
    if (session->script.depth == SCRIPT_DEPTH)
        return FAIL(error, "scripts may run each other only %d deep", SCRIPT_DEPTH);
    const char *first = script_next_line(&text, arena);
    bool saved = text_starts_with(first, SAVED_SCRIPT_MARK);
    if (saved && strtoul(first + strlen(SAVED_SCRIPT_MARK), NULL, 10) > SAVED_SCRIPT_FORMAT)
        return FAIL(error, "%s was saved by a newer knnlab: this one reads format %d", path,
                    SAVED_SCRIPT_FORMAT);
    session->script.folder = dirname(arena_format(arena, "%s", path));
    session->script.depth++;
    return true;
}

bool session_run_file(Session *session, const char *path, const Host *host, Error *error)
{
    Arena arena = {0};
    ScriptPlace outer = session->script;
    const char *text = script_read(path, &arena, error);
    bool ok = text && script_enter(session, path, text, &arena, error) &&
              execute_lines(session, text, path, host, error);
    session->script = outer;
    arena_free(&arena);
    return ok;
}

const char *call_home_path(const Call *call, const char *path)
{
    const char *home = getenv("HOME");
    return home && strncmp(path, "~/", 2) == 0 ? arena_format(call->arena, "%s%s", home, path + 1)
                                               : path;
}

const char *call_path(Call *call, Word *word)
{
    const ScriptPlace *script = &call->session->script;
    const char *path = call_home_path(call, word->text);
    if (strcmp(path, "-") == 0)
        return word->path = path;
    if (script->folder && *path != '/') {
        const char *beside = arena_format(call->arena, "%s/%s", script->folder, path);
        path = access(beside, F_OK) == 0 ? beside : path;
    }
    return word->path = path;
}

static bool run_script(Call *call)
{
    Session *session = call->session;
    History before = history_copy(&session->history);
    bool ok = session_run_file(session, call_path(call, call->arguments), call->host, call->error);
    if (ok)
        history_release(&before);
    else
        session_restore(session, &before);
    return ok;
}

const Command command_run = {
    .name = "run",
    .arguments = "FILE",
    .summary = "run the commands in a script",
    .details =
        "It stops at the first error, and the data and settings are then as before the script. A "
        "file "
        "that the script reads is looked for beside the script, and then in the current folder. A "
        "script may be 16 MB long, and scripts may run each other 16 deep.",
    .example = "k 7; save mine.knn force\nrun mine.knn",
    .least = 1,
    .most = 1,
    .record = RECORD_NOTHING,
    .run = run_script,
    .complete = complete_paths,
};
