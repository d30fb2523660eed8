// From the words after `study` to the data sets that they name.
#ifndef KNNLAB_COMMANDS_STUDY_STUDY_SOURCES_H
#define KNNLAB_COMMANDS_STUDY_STUDY_SOURCES_H

#include "knnlab/data/datasets.h"
#include "knnlab/shell/command.h"

enum { STUDY_MOST_SETS = 1000 };

typedef struct {
    const char *name;
    const Dataset *dataset; // or NULL for a file
    const char *path, *test_path;
    const char *why_unusable; // known before reading it; or NULL
} StudySource;

typedef struct {
    StudySource *items;
    size_t count;
} StudySources;

// Bundled names, files, patterns and folders; without any, the bundled classification sets. A file
// that is named twice is there once, and X_TRAIN takes X_TEST as its test file.
bool study_find_sources(Call *call, StudySources *sources);
// The command that loads it.
const char *study_source_command(const StudySource *source, Arena *arena);

#endif
