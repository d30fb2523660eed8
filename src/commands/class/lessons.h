// The lessons that are compiled in.
#ifndef KNNLAB_COMMANDS_CLASS_LESSONS_H
#define KNNLAB_COMMANDS_CLASS_LESSONS_H

#include "lesson_file.h"

typedef struct {
    const char *name;
    const char *script; // its first line is "## TITLE"
} Lesson;

const Lesson *lesson_at(size_t index); // NULL past the last
const char *lesson_title(const Lesson *lesson, Arena *arena);

// Parses the built-in lesson with this name or number, or else the file at this path.
bool lesson_open(Call *call, const Word *word, LessonFile *file);
// Parses the file. A word that is no path is taken for a misspelling of a built-in `noun`.
bool lesson_open_file(Call *call, const Word *word, const char *noun, Strings built_in,
                      LessonFile *file);
// The place of the built-in lesson with this name or number, or else the place past the last.
size_t lesson_find(const char *name);
void complete_lessons(const Call *call, Completions *completions);

#endif
