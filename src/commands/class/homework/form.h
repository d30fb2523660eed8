// The text file that a student fills in: `NUMBER: ANSWER` lines, with the questions as comments.
#ifndef KNNLAB_COMMANDS_CLASS_HOMEWORK_FORM_H
#define KNNLAB_COMMANDS_CLASS_HOMEWORK_FORM_H

#include "sheet.h"

#include <stdio.h>

// The caller checks the stream.
void form_write_empty(const HomeworkSheet *sheet, FILE *stream);
void form_write_filled(const HomeworkSheet *sheet, FILE *stream);

typedef struct {
    const char *student; // whom it was made for, or NULL if that line is gone
    Strings *replies;    // for each question, the different things that were written; often one
} ReturnedForm;

// Only looks at the text, and never runs it. False if no line starts with a question's number.
bool form_read(const char *text, size_t questions, ReturnedForm *form, Arena *arena);

// Two different replies are unreadable. Of a calculation, what follows the last = counts.
AnswerMark form_mark(const Answer *answer, Strings replies);

#endif
