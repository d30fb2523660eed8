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

static bool write_draft(Call *call, OutputWriter *writer, const char *path, int descriptor)
{
    FILE *stream = fdopen(descriptor, "w");
    if (!stream) {
        cannot_write(call);
        close(descriptor);
        return false;
    }
    bool ok =
        writer(call, path, stream) &&
        ((fflush(stream) == 0 && !ferror(stream) && fsync(descriptor) == 0) || cannot_write(call));
    return fclose(stream) == 0 ? ok : ok && cannot_write(call);
}

bool output_write(Call *call, OutputWriter *writer)
{
    bool force = call->argument_count == 2;
    if (force && !word_is(&call->arguments[1], "force"))
        return REFUSE(call, &call->arguments[1], "only `force` may follow the file name");
    const char *path = call_home_path(call, call->arguments->text), *draft;
    char real[PATH_MAX];
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return REFUSE(call, call->arguments, "cannot write %s: it is not an ordinary file", path);
    if (exists && !force && !may_replace(call))
        return false;
    if (exists && (access(path, W_OK) != 0 || !realpath(path, real)))
        return cannot_write(call);
    path = exists ? real : path; // through a link, not over it

    int descriptor = open_draft(call, path, &draft);
    if (descriptor < 0)
        return cannot_write(call);
    if (exists)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    if (!write_draft(call, writer, path, descriptor) ||
        (rename(draft, path) != 0 && !cannot_write(call))) {
        unlink(draft);
        return false;
    }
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
