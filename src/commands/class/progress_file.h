// The lessons that this user has finished. man/knnlab-lessons.5 gives the file's format.
#ifndef KNNLAB_COMMANDS_CLASS_PROGRESS_FILE_H
#define KNNLAB_COMMANDS_CLASS_PROGRESS_FILE_H

#include "knnlab/base/arena.h"

typedef struct {
    const char *name; // of a built-in lesson, or a file's full path
    size_t right, questions;
} FinishedLesson;

typedef struct {
    FinishedLesson *items;
    size_t count;
} FinishedLessons;

// The best try at each. A missing file has none, and a damaged line is passed over.
FinishedLessons finished_read(Arena *arena);
FinishedLesson *finished_find(FinishedLessons finished, const char *name); // or NULL
bool finished_add(FinishedLesson lesson, Arena *arena, Error *error);

#endif
