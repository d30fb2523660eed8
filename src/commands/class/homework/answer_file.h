// FOLDER/answers.json, which `homework` writes and `mark` reads. man/knnlab-homework.7 describes
// it. A change that an older knnlab would misread needs a new format, and the old ones must still
// open.
#ifndef KNNLAB_COMMANDS_CLASS_HOMEWORK_ANSWER_FILE_H
#define KNNLAB_COMMANDS_CLASS_HOMEWORK_ANSWER_FILE_H

#include "sheet.h"

#define ANSWER_FILE_NAME "answers.json"
enum { ANSWER_FILE_FORMAT = 1 };

json_t *answer_file_new(size_t seed); // a new reference
// Returns the student's answers, which belong to the file.
const json_t *answer_file_add(json_t *file, const HomeworkSheet *sheet);

typedef struct {
    const char *id;
    Answer *answers; // one for each question, with only what marking needs
} StudentKey;

typedef struct {
    Strings problems; // for each question, the heading above it
    StudentKey *students;
    size_t student_count; // at least 1
} ClassKey;

bool answer_file_read(const char *path, ClassKey *key, Arena *arena, Error *error);
// False if there is no such file, or it has no seed.
bool answer_file_seed(const char *path, size_t *seed);

#endif
