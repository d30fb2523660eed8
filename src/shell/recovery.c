#include "state.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static char *state_folder(Arena *arena)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        return arena_format(arena, "%s/knnlab", state);
    if (home && *home)
        return arena_format(arena, "%s/.local/state/knnlab", home);
    return NULL;
}

const char *state_path_to_read(const char *name, Arena *arena)
{
    const char *folder = state_folder(arena);
    return folder ? arena_format(arena, "%s/%s", folder, name) : NULL;
}

const char *state_path(const char *name, Arena *arena)
{
    const char *folder = state_folder(arena);
    if (!folder)
        return NULL;
    char *path = arena_format(arena, "%s/%s", folder, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    return path;
}

void recovery_start(Session *session)
{
    session->recovery.is_on = true;
}

bool recovery_has_edits(const Session *session)
{
    return session->recovery.file && !session->recovery.has_failed;
}

void recovery_close(Recovery *recovery)
{
    if (!recovery->file)
        return;
    futimens(fileno(recovery->file), NULL); // `resume` takes the session that ended last
    fclose(recovery->file);
    recovery->file = NULL;
}

// The draft is locked before it gets the name, so that no other knnlab ever finds it unlocked.
static bool write_file(Session *session, Arena *arena)
{
    Recovery *recovery = &session->recovery;
    char *draft = (char *)state_path("unsaved/XXXXXX", arena);
    errno = ENOENT;
    int descriptor = draft ? mkostemp(draft, O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    flock(descriptor, LOCK_EX);
    FILE *file = fdopen(descriptor, "w");
    if (!file) {
        close(descriptor);
        unlink(draft);
        return false;
    }
    if (!recovery->file)
        recovery->path = arena_format(&session->arena, "%s.knn", draft);
    journal_write(session, JOURNAL_CHANGES, NULL, file, arena);
    if (fflush(file) != 0 || ferror(file) || rename(draft, recovery->path) != 0) {
        fclose(file);
        unlink(draft);
        return false;
    }
    recovery_close(recovery);
    recovery->file = file;
    return true;
}

bool recovery_update(Session *session, Error *error)
{
    Recovery *recovery = &session->recovery;
    recovery->revision = session->revision;
    recovery->has_failed = false;
    if (session_unsaved_edits(session) == 0) {
        if (recovery->file)
            unlink(recovery->path);
        recovery_close(recovery);
        return true;
    }
    Arena arena = {0};
    recovery->has_failed = !write_file(session, &arena);
    if (recovery->has_failed)
        error_set(error, "the edits cannot be kept under XDG_STATE_HOME for `resume`: %s",
                  strerror(errno));
    arena_free(&arena);
    return !recovery->has_failed;
}

void recovery_follow(Session *session, const Host *host)
{
    const Recovery *recovery = &session->recovery;
    if (!recovery->is_on || recovery->revision == session->revision)
        return;
    if (session_origin(session) != FROM_USER)
        return; // the script may yet fail, and be taken back
    if (session_in_lesson(session))
        return; // the user's own work is set aside
    Error error;
    bool had_failed = recovery->has_failed;
    if (recovery_update(session, &error) || had_failed)
        return;
    Result *warning = result_new("resume");
    result_text(warning, TONE_BAD, "%s; use `write` or `save` before you leave", error.message);
    field_text(warning->fields, "error", error.message);
    host->emit(host->context, warning, &error);
    result_release(warning);
}

// A file without a name was replaced by its running owner just now.
static bool lock_ended(const char *path, EndedSession *ended)
{
    int lock = open(path, O_RDWR | O_CLOEXEC);
    if (lock < 0)
        return false;
    struct stat status;
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 || fstat(lock, &status) != 0 || !status.st_nlink) {
        close(lock);
        return false;
    }
    *ended = (EndedSession){path, lock, status.st_mtim};
    return true;
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec ? a.tv_nsec > b.tv_nsec : a.tv_sec > b.tv_sec;
}

bool recovery_find(EndedSession *found, Arena *arena)
{
    const char *state = state_folder(arena);
    DIR *folder = state ? opendir(arena_format(arena, "%s/unsaved", state)) : NULL;
    if (!folder)
        return false;
    *found = (EndedSession){.lock = -1};
    for (const struct dirent *entry; (entry = readdir(folder));) {
        EndedSession ended;
        if (fnmatch("*.knn", entry->d_name, FNM_PERIOD) != 0)
            continue;
        if (!lock_ended(arena_format(arena, "%s/unsaved/%s", state, entry->d_name), &ended))
            continue;
        if (found->path && !is_later(ended.written, found->written)) {
            close(ended.lock);
            continue;
        }
        if (found->path)
            close(found->lock);
        *found = ended;
    }
    closedir(folder);
    return found->path != NULL;
}

const char *recovery_reminder(Arena *arena)
{
    enum { WEEK_SECONDS = 7 * 24 * 60 * 60 };
    EndedSession ended;
    if (!recovery_find(&ended, arena))
        return NULL;
    close(ended.lock);
    if (time(NULL) - ended.written.tv_sec > WEEK_SECONDS)
        return NULL;
    return "An earlier session ended with unsaved edits; `resume` brings them back.";
}
