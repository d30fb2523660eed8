// The folder of what the students handed in.
#ifndef KNNLAB_COMMANDS_CLASS_HOMEWORK_SUBMISSIONS_H
#define KNNLAB_COMMANDS_CLASS_HOMEWORK_SUBMISSIONS_H

#include "answer_file.h"

typedef struct {
    const char *folder;
    Strings *files;      // for each student, the names that are their ID and an ending, in any case
    Strings other_files; // the other names, but for hidden ones
} Submissions;

bool submissions_list(const char *folder, const ClassKey *key, Submissions *submissions,
                      Arena *arena, Error *error);

// The text of the one .txt file among a student's files. If there is none to read, the error says
// why. A link is not followed, since it could lead to the key.
const char *submission_read(const Submissions *submissions, size_t student, Arena *arena,
                            Error *error);

#endif
