// One student's version of a homework: the lesson file, run with numbers of their own.
#ifndef KNNLAB_COMMANDS_CLASS_HOMEWORK_SHEET_H
#define KNNLAB_COMMANDS_CLASS_HOMEWORK_SHEET_H

#include "commands/class/lesson_run.h"

typedef struct {
    const LessonEntry *entry;
    const char *problem; // the heading above it
    size_t number;       // of a question, from 1; else 0
    bool is_key_only;    // it follows a question of its problem, so it may tell the answer
} SheetItem;

typedef struct {
    const char *student;
    const char *title;
    size_t seed; // for the student to type, so that their splits are those of the key
    SheetItem *items;
    size_t item_count;

    Arena arena;
    LessonTranscript *problems;
    size_t problem_count;
} HomeworkSheet;

// The sheet depends on the file, the ID and the seed alone. A problem, from one heading
// to the next, is drawn again until its requirements hold. Free the sheet even after a failure.
bool sheet_draw(Call *call, const LessonFile *file, size_t seed, const char *student,
                HomeworkSheet *sheet);
void sheet_free(HomeworkSheet *sheet);

// A goal is not, because that would mean running what a student hands in.
bool question_is_marked(QuestionKind kind);

#endif
