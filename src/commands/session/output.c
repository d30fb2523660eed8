#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(Call *call)
{
    return FAIL(call->error, "cannot write %s: %s", call->arguments->text, strerror(errno));
}

static bool may_replace(Call *call)
{
    const Host *host = call->host;
    const char *name = call->arguments->text;
    const char *question = arena_format(call->arena, "%s exists. Replace it? [y/N] ", name);
    const char *answer = host->ask ? host->ask(host->context, question, call->arena) : NULL;
    if (answer && (text_same(answer, "y") || text_same(answer, "yes")))
        return true;
    error_set(call->error, "%s exists, and is left as it is", name);
    error_hint(call->error, "`%s force` replaces it", call->statement.text);
    return false;
}

// A hidden name in the same folder, so that renaming it stays within one file system.
static int open_draft(Call *call, const char *path, const char **draft)
{
    const char *folder = dirname(arena_format(call->arena, "%s", path));
    for (unsigned attempt = 0;; attempt++) {
        *draft = arena_format(call->arena, "%s/.knnlab-%d-%u", folder, (int)getpid(), attempt);
        int descriptor = open(*draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static bool reaches_disk(FILE *stream)
{
    return fflush(stream) == 0 && !ferror(stream) && fsync(fileno(stream)) == 0;
}

static bool write_draft(Call *call, OutputWriter *writer, const char *path, int descriptor)
{
    FILE *stream = fdopen(descriptor, "w");
    if (!stream) {
        cannot_write(call);
        close(descriptor);
        return false;
    }
    bool ok = writer(call, path, stream);
    if (ok && !reaches_disk(stream))
        ok = cannot_write(call);
    if (fclose(stream) != 0 && ok)
        ok = cannot_write(call);
    return ok;
}

// `old` describes the file that is replaced, or is NULL.
static bool write_whole(Call *call, OutputWriter *writer, const char *path, const struct stat *old)
{
    const char *draft;
    int descriptor = open_draft(call, path, &draft);
    if (descriptor < 0)
        return cannot_write(call);
    if (old)
        fchmod(descriptor, old->st_mode & ACCESSPERMS);
    bool ok = write_draft(call, writer, path, descriptor);
    if (ok && rename(draft, path) != 0)
        ok = cannot_write(call);
    if (!ok)
        unlink(draft);
    return ok;
}

static bool write_or_replace(Call *call, OutputWriter *writer, const char *path, bool force)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return write_whole(call, writer, path, NULL);
    if (!S_ISREG(old.st_mode))
        return REFUSE(call, call->arguments, "cannot write %s: it is not an ordinary file", path);
    if (!force && !may_replace(call))
        return false;
    char real[PATH_MAX]; // to write through a link, not over it
    if (access(path, W_OK) != 0 || !realpath(path, real))
        return cannot_write(call);
    return write_whole(call, writer, real, &old);
}

bool output_write(Call *call, OutputWriter *writer)
{
    bool force = call->argument_count == 2;
    if (force && !word_is(&call->arguments[1], "force"))
        return REFUSE(call, &call->arguments[1], "only `force` may follow the file name");
    if (!write_or_replace(call, writer, call_home_path(call, call->arguments->text), force))
        return false;
    field_text(call->result->fields, "file", call->arguments->text);
    result_text(call->result, TONE_PLAIN, "wrote %s", call->arguments->text);
    return true;
}

void output_complete(const Call *call, Completions *completions)
{
    completions->paths = call->argument_count == 0;
    if (call->argument_count)
        strings_add(&completions->words, call->arena, "force");
}
