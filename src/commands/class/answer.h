// A question's right answer, and the marking of what a student gives. None of it needs a terminal.
#ifndef KNNLAB_COMMANDS_CLASS_ANSWER_H
#define KNNLAB_COMMANDS_CLASS_ANSWER_H

#include "lesson_file.h"

// Plain data, with every value filled in, so a key can store it and mark with it later.
typedef struct {
    QuestionKind kind;
    const char *text;  // the right answer to show: "triangle", "94.4%", "b) No", a goal's solution
    const char *typed; // a way to type it that is marked right
    Strings accepted;  // the right labels, or the letters of the right choices
    Strings choices;   // their texts; the first has the letter a
    Strings classes;   // if the label is a class of the data: all the classes
    const char *noun;  // and the target's name, which may stand before it, as in "point B"
    double number, tolerance;
    bool is_share; // so 95, 95% and 0.95 are all the same
    Strings hints;
    const char *working; // or NULL
} Answer;

typedef enum {
    ANSWER_RIGHT,
    ANSWER_WRONG,
    ANSWER_BLANK,
    ANSWER_UNREADABLE, // it is not clearly one number, one choice or one of the classes
} AnswerMark;

// For a label, a number or a choice. Letter case, width, blanks and a last full stop do not count.
AnswerMark answer_mark(const Answer *answer, const char *typed);

// Puts a blank between a digit and a sign such as one half, whose narrow form 1/2 would join it.
const char *answer_part_fractions(const char *text, Arena *arena);

// In lower case and narrow forms, without the blanks and quotes around it or a last full stop.
char *answer_plain_form(const char *typed, Arena *arena);

char answer_letter(size_t choice);               // 'a' for 0
const char *answer_kind_name(QuestionKind kind); // the keyword of the format, or "open"

#endif
