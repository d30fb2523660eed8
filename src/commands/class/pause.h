// Where a lesson waits for the user, who may answer, type commands or move about.
#ifndef KNNLAB_COMMANDS_CLASS_PAUSE_H
#define KNNLAB_COMMANDS_CLASS_PAUSE_H

#include "lesson_run.h"

typedef enum {
    REPLY_NONE, // yet
    REPLY_ENTER,
    REPLY_RIGHT,
    REPLY_SKIP,
    REPLY_BACK,
    REPLY_LEAVE,
} LessonReply;

typedef struct {
    const char *prompt;
    const LessonQuestion *question; // that waits for an answer; or NULL
    const Answer *answer;           // to it, unless it is open
} LessonPause;

// Whatever the user's commands change is taken back, so that what the lesson says next is still
// true. Where nobody can be asked, the reply is Enter.
LessonReply lesson_pause(LessonRun *run, LessonPause pause);

#endif
