// Running a lesson's steps: all at once and unseen, or one by one for the player.
#ifndef KNNLAB_COMMANDS_CLASS_LESSON_RUN_H
#define KNNLAB_COMMANDS_CLASS_LESSON_RUN_H

#include "answer.h"
#include "expression.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/script.h"

// A heading, a paragraph, an item, a question or a line of commands, with its values filled in.
typedef struct {
    const LessonStep *step;
    const char *text;
    Answer answer;    // of a question
    Result **results; // of a line of commands
    size_t result_count;
} LessonEntry;

typedef struct {
    Arena arena;
    LessonEntry *entries;
    size_t entry_count;
    bool has_skipped_write; // so a later failure may be only for want of that file
} LessonTranscript;

// Runs the whole lesson from iris, the default settings and this seed. It shows nothing, asks
// nothing, writes no file, and leaves the session as it was. An error names its line. Free the
// transcript even after a failure.
bool lesson_transcribe(Call *call, const LessonFile *file, size_t seed,
                       LessonTranscript *transcript);
void lesson_transcript_free(LessonTranscript *transcript);

// A lesson under way. It must not move between lesson_begin and lesson_end.
typedef struct {
    Call *call;
    const LessonFile *file;
    Script script;
    const History *own; // the user's session, set aside
    Scope scope;
    bool has_unmet_requirement; // it failed at a `require`, which another draw may meet
    size_t missed_goals;        // how often a solution did not reach its goal
} LessonRun;

bool lesson_begin(LessonRun *run, Call *call, const LessonFile *file, size_t seed);
void lesson_end(LessonRun *run);

// The text of a step with its values filled in, or NULL.
const char *lesson_text(LessonRun *run, const LessonStep *step, Arena *arena);
// Does a step that is not text. `line` is what lesson_text gave for a visible command, whose
// results go to `host`.
bool lesson_do(LessonRun *run, const LessonStep *step, const char *line, const Host *host);
// Works out a question's answer by running its commands unseen, and takes them back.
bool lesson_answer(LessonRun *run, const LessonStep *step, Answer *answer, Arena *arena);
// Does any step unseen, and adds what a reader would see of it to the transcript.
bool lesson_transcribe_step(LessonRun *run, const LessonStep *step, LessonTranscript *transcript);

#endif
