// The lessons that are compiled in.
#ifndef KNNLAB_COMMANDS_CLASS_LESSONS_H
#define KNNLAB_COMMANDS_CLASS_LESSONS_H

#include "knnlab/base/arena.h"

typedef struct {
    const char *name;
    const char *script; // its first line is "## TITLE"
} Lesson;

const Lesson *lesson_at(size_t index); // NULL past the last
const char *lesson_title(const Lesson *lesson, Arena *arena);

#endif
