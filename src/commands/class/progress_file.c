#include "progress_file.h"

#include "knnlab/shell/recovery.h"
#include "knnlab/shell/script.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char file_name[] = "lessons", first_line[] = "# knnlab lessons, format 1";

FinishedLesson *finished_find(FinishedLessons finished, const char *name)
{
    for (size_t i = 0; i < finished.count; i++)
        if (strcmp(finished.items[i].name, name) == 0)
            return &finished.items[i];
    return NULL;
}

static bool read_count(const char **text, size_t *count)
{
    size_t digits = strspn(*text, "0123456789");
    if (digits == 0 || (*text)[digits] != ' ')
        return false;
    *count = strtoul(*text, NULL, 10);
    *text += digits + 1;
    return true;
}

FinishedLessons finished_read(Arena *arena)
{
    FinishedLessons finished = {0};
    Error unused;
    const char *path = state_path_to_read(file_name, arena);
    const char *text = path ? script_read(path, arena, &unused) : NULL;
    while (text && *text) {
        FinishedLesson lesson = {.name = script_next_line(&text, arena)};
        if (!read_count(&lesson.name, &lesson.right) ||
            !read_count(&lesson.name, &lesson.questions))
            continue;
        FinishedLesson *earlier = finished_find(finished, lesson.name);
        if (!earlier)
            ARENA_PUSH(arena, finished.items, finished.count, lesson);
        else if (lesson.right >= earlier->right)
            *earlier = lesson;
    }
    return finished;
}

// One short write to the end of the file, so two knnlabs cannot undo each other's lines.
bool finished_add(FinishedLesson lesson, Arena *arena, Error *error)
{
    const char *path = state_path(file_name, arena);
    if (!path)
        return FAIL(error, "there is no home folder to keep your progress in");
    FILE *file = fopen(path, "ae");
    if (!file)
        return FAIL(error, "cannot keep your progress in %s: %s", path, strerror(errno));
    if (ftell(file) == 0)
        fprintf(file, "%s\n", first_line);
    fprintf(file, "%zu %zu %.*s\n", lesson.right, lesson.questions,
            (int)strcspn(lesson.name, "\r\n"), lesson.name);
    if (fclose(file) != 0)
        return FAIL(error, "cannot keep your progress in %s: %s", path, strerror(errno));
    return true;
}
