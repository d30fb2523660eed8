#include "output.h"

#include "knnlab/base/memory.h"
#include "knnlab/base/temporary.h"
#include "knnlab/shell/script.h"
#include "knnlab/shell/sources.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAMED_FILES = 3, MOST_SYNCED_ALONE = 16, SYNCED_PIECE = 4 << 20 };

static bool cannot_write(Call *call, const OutputFile *file)
{
    return FAIL(call->error, "cannot write %s: %s", file->name, strerror(errno));
}

static char *folder_of(const char *path, Arena *arena)
{
    return dirname(arena_format(arena, "%s", path));
}

// Like realpath, but the last `new_parts` parts need not exist. NULL with errno set if it fails.
static const char *resolve(const char *path, size_t new_parts, Arena *arena)
{
    char *real = ARENA_NEW(arena, char, PATH_MAX);
    if (realpath(path, real))
        return real;
    if (errno != ENOENT || new_parts == 0)
        return NULL;
    struct stat link;
    const char *name = basename(arena_format(arena, "%s", path));
    if (lstat(path, &link) == 0 || strcmp(name, "..") == 0 || !*path) {
        errno = ENOENT; // a link to nothing, or a way out of a folder that is not there
        return NULL;
    }
    const char *folder = resolve(folder_of(path, arena), new_parts - 1, arena);
    if (!folder || strcmp(name, ".") == 0)
        return folder;
    return arena_format(arena, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
}

static bool has_hidden_part(const char *path, Arena *arena)
{
    Strings parts = strings_split(path, '/', arena);
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        if (*part == '.' && strcmp(part, ".") != 0 && strcmp(part, "..") != 0)
            return true;
    }
    return false;
}

// Both the name and the place that it leads to count: ~/.profile may be a link to a plain name.
static bool check_lesson_limits(Call *call, const OutputFile *file)
{
    char folder[PATH_MAX];
    if (!realpath(".", folder))
        return cannot_write(call, file);
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(file->path, folder, length) != 0 || file->path[length] != '/')
        return FAIL(call->error, "a lesson may write only inside the working folder, not to %s",
                    file->path);
    if (has_hidden_part(file->name, call->arena) ||
        has_hidden_part(file->path + length, call->arena))
        return FAIL(call->error, "a lesson may not write %s: the file or its folder is hidden",
                    file->name);
    return true;
}

// Finds the file's path, and adds its name to `existing` if it would be replaced.
static bool check_file(Call *call, OutputFile *file, Strings *existing)
{
    size_t new_parts = file->makes_folders ? PATH_MAX : 1;
    file->path = resolve(call_home_path(call, file->name), new_parts, call->arena);
    if (!file->path)
        return cannot_write(call, file);
    if (session_origin(call->session) == FROM_LESSON && !check_lesson_limits(call, file))
        return false;
    struct stat old;
    if (stat(file->path, &old) != 0)
        return true;
    if (!S_ISREG(old.st_mode))
        return FAIL(call->error, "cannot write %s: it is not an ordinary file", file->name);
    if (session_reads_file(call->session, file->path)) {
        error_set(call->error, "this session reads %s, so it is never replaced", file->name);
        error_hint(call->error, "choose a new name; `write FILE.csv` stores the rows as they are");
        return false;
    }
    if (access(file->path, W_OK) != 0)
        return cannot_write(call, file);
    strings_add(existing, call->arena, file->name);
    return true;
}

static bool may_replace(Call *call, Strings existing, bool force)
{
    const Host *host = call->host;
    if (force && (!host->ask || session_origin(call->session) == FROM_USER))
        return true;
    const char *names = strings_summary(existing, NAMED_FILES, call->arena);
    bool is_one = existing.count == 1;
    const char *question = arena_format(
        call->arena, is_one ? "%s exists. Replace it? [y/N] " : "%s exist. Replace them? [y/N] ",
        names);
    const char *answer = host->ask ? host->ask(host->context, question, call->arena) : NULL;
    if (answer && (text_same(answer, "y") || text_same(answer, "yes")))
        return true;
    error_set(call->error,
              is_one ? "%s exists, and is left as it is" : "%s exist, and are left as they are",
              names);
    if (!force)
        error_hint(call->error, is_one ? "`%s force` replaces it" : "`%s force` replaces them",
                   call->statement.text);
    return false;
}

// What goes wrong here shows when the file is opened.
static void make_folders(const char *path, Arena *arena)
{
    const char *folder = folder_of(path, arena);
    if (access(folder, F_OK) == 0 || errno != ENOENT)
        return;
    make_folders(folder, arena);
    mkdir(folder, ACCESSPERMS);
}

// A file under a hidden name in its own folder, so that renaming it stays within one file system.
typedef struct {
    Call *call;
    const OutputFile *file;
    const char *path;            // NULL until it exists
    FILE *stream;                // while it is open
    int (*sync)(int descriptor); // or NULL, if a later draft does it for all
} DraftFile;

static bool open_draft(DraftFile *draft, size_t number)
{
    Arena *arena = draft->call->arena;
    const OutputFile *file = draft->file;
    if (file->makes_folders)
        make_folders(file->path, arena);
    const char *folder = folder_of(file->path, arena), *path;
    int descriptor;
    do {
        path = arena_format(arena, "%s/.knnlab-%d-%zu", folder, (int)getpid(), number++);
        if (!temporary_add(path))
            return false;
        descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0)
        return false;
    draft->path = path;
    struct stat old;
    if (stat(file->path, &old) == 0)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    draft->stream = fdopen(descriptor, "w");
    if (!draft->stream)
        close(descriptor);
    return draft->stream != NULL;
}

// One sync of a large file could not be cancelled.
static bool sync_in_pieces(FILE *stream, const Progress *progress)
{
    off_t size = ftello(stream);
    for (off_t at = 0; at + SYNCED_PIECE < size && !progress_is_cancelled(progress);
         at += SYNCED_PIECE)
        if (sync_file_range(fileno(stream), at, SYNCED_PIECE,
                            SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE |
                                SYNC_FILE_RANGE_WAIT_AFTER) != 0)
            return errno == ENOSYS; // then the last sync does it all
    return true;
}

static bool reaches_disk(const DraftFile *draft)
{
    if (fflush(draft->stream) != 0 || ferror(draft->stream))
        return false;
    const Progress *progress = draft->call->host->progress;
    if (!sync_in_pieces(draft->stream, progress))
        return false;
    return !draft->sync || progress_is_cancelled(progress) ||
           draft->sync(fileno(draft->stream)) == 0;
}

static bool fill_draft(void *context)
{
    const DraftFile *draft = context;
    Call *call = draft->call;
    if (!draft->file->write(call, draft->file, draft->stream))
        return false;
    if (!progress_check(call->host->progress, call->error))
        return false;
    if (!reaches_disk(draft))
        return cannot_write(call, draft->file);
    return progress_check(call->host->progress, call->error);
}

static bool write_draft(DraftFile *draft, size_t number)
{
    Call *call = draft->call;
    if (!open_draft(draft, number))
        return cannot_write(call, draft->file);
    bool ok = memory_guard(fill_draft, draft, call->error);
    if (fclose(draft->stream) != 0 && ok)
        return cannot_write(call, draft->file);
    return ok;
}

// Each sync waits for the disk, so many files share one of their whole file system.
static void plan_syncs(DraftFile *drafts, size_t count)
{
    if (count > MOST_SYNCED_ALONE) {
        drafts[count - 1].sync = syncfs;
        return;
    }
    for (size_t i = 0; i < count; i++)
        drafts[i].sync = fsync;
}

static bool write_then_rename(Call *call, DraftFile *drafts, size_t count)
{
    plan_syncs(drafts, count);
    for (size_t i = 0; i < count; i++)
        if (!write_draft(&drafts[i], i))
            return false;
    for (size_t i = 0; i < count; i++)
        if (rename(drafts[i].path, drafts[i].file->path) != 0)
            return cannot_write(call, drafts[i].file);
    call->has_written = true;
    return true;
}

bool output_files(Call *call, OutputFile *files, size_t count, bool force)
{
    Strings existing = {0};
    DraftFile *drafts = ARENA_NEW(call->arena, DraftFile, count);
    for (size_t i = 0; i < count; i++) {
        if (!check_file(call, &files[i], &existing))
            return false;
        drafts[i] = (DraftFile){.call = call, .file = &files[i]};
    }
    if (session_in_rehearsal(call->session)) {
        script_note_skipped_write(call->session);
        return true;
    }
    if (existing.count && !may_replace(call, existing, force))
        return false;
    bool ok = write_then_rename(call, drafts, count);
    temporary_clear();
    return ok;
}

bool output_write(Call *call, OutputWriter *writer, const void *context)
{
    bool force = call->argument_count == 2;
    if (force && !word_is(&call->arguments[1], "force"))
        return REFUSE(call, &call->arguments[1], "only `force` may follow the file name");
    OutputFile file = {.name = call->arguments->text, .write = writer, .context = context};
    if (!output_files(call, &file, 1, force))
        return false;
    field_text(call->result->fields, "file", file.name);
    if (!session_in_rehearsal(call->session))
        result_text(call->result, TONE_PLAIN, "wrote %s", file.name);
    return true;
}

void output_complete(const Call *call, Completions *completions)
{
    completions->paths = call->argument_count == 0;
    if (call->argument_count)
        strings_add(&completions->words, call->arena, "force");
}
