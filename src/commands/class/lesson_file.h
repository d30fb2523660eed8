// The lesson format of man/knnlab-lessons.5, read into steps. Nothing runs here: lesson_run.h
// fills in the values.
#ifndef KNNLAB_COMMANDS_CLASS_LESSON_FILE_H
#define KNNLAB_COMMANDS_CLASS_LESSON_FILE_H

#include "knnlab/shell/command.h"

typedef enum {
    QUESTION_OPEN, // for the class to discuss: nothing is checked
    QUESTION_LABEL,
    QUESTION_NUMBER,
    QUESTION_CHOICE,
    QUESTION_GOAL, // a command whose result meets a condition
} QuestionKind;

enum { MOST_CHOICES = 9 };

// A piece of the file, with its {{values}} not yet filled in.
typedef struct {
    const char *text; // NULL if the file does not give it
    size_t line;
} LessonText;

typedef struct {
    LessonText text;
    const char *condition; // under which it is right; NULL for "if no other is"
} LessonChoice;

// The `#=` lines under a question.
typedef struct {
    QuestionKind kind;
    LessonText expression; // the label, the number, or the goal's condition
    const char *tolerance; // of a number: an expression, or NULL
    LessonChoice choices[MOST_CHOICES];
    size_t choice_count;
    LessonText *hints;
    size_t hint_count;
    LessonText solution; // commands that the answer comes from, in place of the next ones
    LessonText working;
} LessonQuestion;

typedef enum {
    LESSON_HEADING,
    LESSON_PROSE,    // one paragraph
    LESSON_ITEM,     // of a list
    LESSON_QUESTION, // one paragraph, and its `question`
    LESSON_COMMAND,  // one line
    LESSON_HIDDEN,   // `#= run`: a line of commands that nobody sees
    LESSON_LET,      // gives the expression a `name`
    LESSON_REQUIRE,  // a condition that must hold
} LessonStepKind;

typedef struct {
    LessonStepKind kind;
    size_t line; // its first
    const char *text;
    const char *name;   // of a `let`
    const char *marker; // of an item, with its indent: "-" or "  2."
    bool follows_item;  // an item with no empty line between it and the one before
    LessonQuestion *question;
} LessonStep;

typedef struct {
    const char *path; // or the name of one that is built in
    const char *text;
    LessonStep *steps;
    size_t step_count;
} LessonFile;

// Reads the whole text into call->arena, and checks its syntax and the words of its commands. Of
// several faults, the last is the error and the others are shown before it; each names its line.
bool lesson_parse(Call *call, const char *path, const char *text, LessonFile *file);

bool lesson_step_is_text(const LessonStep *step); // or else it is something to do

#endif
