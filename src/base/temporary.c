#include "knnlab/base/temporary.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct TemporaryFile {
    struct TemporaryFile *earlier;
    char path[];
} TemporaryFile;

static _Atomic(TemporaryFile *) latest;

bool temporary_add(const char *path)
{
    size_t bytes = strlen(path) + 1;
    TemporaryFile *file = malloc(sizeof *file + bytes);
    if (!file)
        return false;
    memcpy(file->path, path, bytes);
    file->earlier = latest;
    latest = file;
    return true;
}

void temporary_delete_all(void)
{
    for (const TemporaryFile *file = latest; file; file = file->earlier)
        unlink(file->path);
}

void temporary_clear(void)
{
    temporary_delete_all();
    for (TemporaryFile *file = atomic_exchange(&latest, NULL), *earlier; file; file = earlier) {
        earlier = file->earlier;
        free(file);
    }
}
