#include "knnlab/base/mapping.h"
#include "knnlab/base/random.h"
#include "state.h"

#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { SOURCE_DEPTH = 2 }; // the files of a folder, and those of its subfolders

typedef uint64_t FileHash(const FTSENT *file);

static uint64_t hash_status(const FTSENT *file)
{
    const struct stat *status = file->fts_statp;
    uint64_t hash = random_mix((uint64_t)status->st_size);
    hash = random_mix(hash + (uint64_t)status->st_mtim.tv_sec);
    return random_mix(hash + (uint64_t)status->st_mtim.tv_nsec);
}

// In a folder, the names of a file and of its subfolder count too, because they are labels.
static uint64_t hash_contents(const FTSENT *file)
{
    unsigned char chunk[1 << 16];
    uLong crc = 0;
    for (const FTSENT *part = file; part->fts_level > FTS_ROOTLEVEL; part = part->fts_parent)
        crc = crc32(crc, (const Bytef *)part->fts_name, part->fts_namelen);
    int descriptor = open(file->fts_accpath, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return crc;
    for (ssize_t got; (got = read(descriptor, chunk, sizeof chunk)) > 0;)
        crc = crc32(crc, chunk, (uInt)got);
    close(descriptor);
    return crc;
}

// The sum over the file, or over the files in the folder that are not hidden. A pipe gives 0.
static uint64_t hash_files(const char *path, FileHash *hash)
{
    uint64_t sum = 0;
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return sum;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        bool is_hidden = entry->fts_level > FTS_ROOTLEVEL && *entry->fts_name == '.';
        if (entry->fts_info == FTS_F && !is_hidden)
            sum += hash(entry);
        else if (is_hidden || entry->fts_level == SOURCE_DEPTH)
            fts_set(walk, entry, FTS_SKIP);
    }
    fts_close(walk);
    return sum;
}

static bool has_changed(const SourceFile *source)
{
    return hash_files(source->path, hash_status) != source->stamp;
}

SourceFile *call_add_source(Call *call, const char *path)
{
    char real[PATH_MAX];
    if (!realpath(strcmp(path, "-") == 0 ? "/dev/stdin" : path, real))
        return NULL;
    Session *session = call->session;
    SourceFile *source = ARENA_NEW(&session->arena, SourceFile, 1);
    *source = (SourceFile){.earlier = session->sources,
                           .name = arena_format(&session->arena, "%s", path),
                           .path = arena_format(&session->arena, "%s", real),
                           .stamp = hash_files(real, hash_status),
                           .lost_pages = mapping_lost_pages()};
    session->sources = source;
    ARENA_PUSH(call->arena, call->sources, call->source_count, source);
    return source;
}

SourceFile *call_source_of(const Call *call, const Word *word)
{
    if (!word->path || strcmp(word->path, "-") == 0)
        return NULL;
    for (size_t i = 0; i < call->source_count; i++)
        if (strcmp(call->sources[i]->name, word->path) == 0)
            return call->sources[i];
    return NULL;
}

const char *source_checksum(Session *session, SourceFile *source)
{
    if (!source->checksum && !has_changed(source))
        source->checksum = arena_format(&session->arena, "%08x",
                                        (uint32_t)hash_files(source->path, hash_contents));
    return source->checksum;
}

bool sources_check_steady(Call *call)
{
    for (size_t i = 0; i < call->source_count; i++) {
        const SourceFile *source = call->sources[i];
        if (source->lost_pages == mapping_lost_pages() && !has_changed(source))
            continue;
        error_set(call->error, "%s changed while it was being read", source->name);
        error_hint(call->error, "try again when the program that writes it has finished");
        return false;
    }
    return true;
}

void sources_compare_checksums(Call *call, const char *line)
{
    const char *mark = strstr(line, CHECKSUM_MARK);
    if (!mark)
        return;
    Strings saved = strings_split(mark + strlen(CHECKSUM_MARK), ' ', call->arena), changed = {0};
    size_t next = 0;
    for (size_t i = 0; i < call->statement.count && next < saved.count; i++) {
        const Word *word = &call->statement.words[i];
        SourceFile *source = call_source_of(call, word);
        if (!source)
            continue;
        const char *checksum = source_checksum(call->session, source);
        if (strcmp(saved.items[next++], checksum ? checksum : "") == 0)
            continue;
        strings_add(&changed, call->arena, word->text);
        result_note(call->result,
                    "%s has changed since this script was saved, so the results may differ",
                    word->text);
    }
    if (changed.count)
        field_strings(call->result->fields, "changed_files", changed);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool names_file(const char *path, const struct stat *file)
{
    struct stat status;
    return stat(path, &status) == 0 && is_same_file(&status, file);
}

static bool is_inside(const char *path, const char *folder)
{
    return strncmp(path, folder, strlen(folder)) == 0 && path[strlen(folder)] == '/';
}

bool session_reads_file(const Session *session, const char *path)
{
    struct stat file, input;
    if (stat(path, &file) != 0)
        return false;
    for (const SourceFile *source = session->sources; source; source = source->earlier)
        if (names_file(source->path, &file) || is_inside(path, source->path))
            return true;
    for (const Script *script = session->script; script; script = script->outer)
        if (names_file(script->path, &file))
            return true;
    return fstat(STDIN_FILENO, &input) == 0 && is_same_file(&input, &file);
}
