// The rules for writing files, which every command follows by calling one of these:
//
// - A file is whole or not there, and a link is written through.
// - A file that the session reads is never replaced.
// - Any other is replaced after a yes, or with `force`. A script's `force` still asks, if it can.
// - A lesson writes nothing that is hidden or outside the working folder.
// - In a rehearsal the files are checked, and no writer is called.
#ifndef KNNLAB_COMMANDS_COMMON_OUTPUT_H
#define KNNLAB_COMMANDS_COMMON_OUTPUT_H

#include "knnlab/shell/command.h"

#include <stdio.h>

typedef struct OutputFile OutputFile;

// It need not check the stream. If it fails, it fills call->error.
typedef bool OutputWriter(Call *call, const OutputFile *file, FILE *stream);

struct OutputFile {
    const char *name; // as the user would type it
    OutputWriter *write;
    const void *context; // for the writer
    bool makes_folders;  // those on its way that are missing
    const char *path;    // filled in for the writer: absolute, and without links
};

// Checks every file and asks at most once, before it writes any. If a writer fails, no file
// changes.
bool output_files(Call *call, OutputFile *files, size_t count, bool force);

// All of a command whose arguments are `FILE [force]`, with its "wrote FILE".
bool output_write(Call *call, OutputWriter *writer, const void *context);
void output_complete(const Call *call, Completions *completions);

#endif
