// The data files that a session has read. They are never replaced, and a change in one is noticed.
#ifndef KNNLAB_SHELL_SOURCES_H
#define KNNLAB_SHELL_SOURCES_H

#include "knnlab/shell/command.h"

// One reading of a file, or of a folder and all that is in it. It lasts as long as the session.
struct SourceFile {
    SourceFile *earlier;
    const char *name;     // as it was opened
    const char *path;     // absolute, and without links
    uint64_t stamp;       // of the sizes and times of change, before the reading
    size_t lost_pages;    // likewise; see mapping.h
    const char *checksum; // NULL until it is asked for
};

// call_path does this. Call it for a file that is read under a name that nobody typed.
// NULL if there is no such file.
SourceFile *call_add_source(Call *call, const char *path);
// Whether the file at this real path is one that the session has read, a script that is running,
// or standard input. Any of its names gives the same answer.
bool session_reads_file(const Session *session, const char *path);
// Of the contents as they were read, in one word. NULL if they have changed since.
const char *source_checksum(Session *session, SourceFile *source);

#endif
