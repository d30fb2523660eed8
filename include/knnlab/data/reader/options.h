// What the user says about a file, and what the reader says back.
#ifndef KNNLAB_DATA_READER_OPTIONS_H
#define KNNLAB_DATA_READER_OPTIONS_H

#include "knnlab/base/progress.h"
#include "knnlab/data/table/table.h"

typedef enum { HEADER_GUESS, HEADER_YES, HEADER_NO } HeaderChoice;

// All zero leaves everything to the reader.
typedef struct {
    const char *test_path;
    char separator; // ' ' is any run of blanks
    char decimal;
    bool has_task; // the user chose the task, so no note explains how to
    HeaderChoice header;
    const char *encoding;
    const char *sheet;
    Strings missing_words;      // each is WORD, for any feature, or COLUMNS=WORD
    bool only_empty_is_missing; // NA, ? and the like are words
    bool keeps_case;
    // Columns as typed. A column that will not be used is no reason to refuse the file.
    Strings categorical, features, ignore;
    const char *target;
} LoadOptions;

// Asks the user for the target. `likely` begins with the guess. Returns a column or a range of them
// as `target` takes it, or NULL with the error filled.
typedef const char *TargetQuestion(void *context, const Table *table, Strings likely);

typedef struct {
    Progress *progress;         // may be NULL
    Arena *arena;               // holds the notes
    Strings notes;              // what the reader guessed or skipped
    Strings other_files;        // that were read besides those named, such as IDX labels
    TargetQuestion *ask_target; // for a file that does not settle it; NULL keeps the guess
    void *context;
} LoadReport;

#endif
