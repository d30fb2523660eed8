// Plays a lesson page by page. A page is the text up to a command or a marked question.
#ifndef KNNLAB_COMMANDS_CLASS_PLAYER_H
#define KNNLAB_COMMANDS_CLASS_PLAYER_H

#include "lesson_file.h"

typedef struct {
    bool is_finished;
    size_t right, questions; // of those that are marked
} LessonOutcome;

// Afterwards the session is as it was.
bool lesson_play(Call *call, const LessonFile *file, size_t seed, LessonOutcome *outcome);

#endif
