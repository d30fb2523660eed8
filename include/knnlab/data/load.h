// Reads a file of any known format into a table.
#ifndef KNNLAB_DATA_LOAD_H
#define KNNLAB_DATA_LOAD_H

#include "knnlab/base/progress.h"
#include "knnlab/data/table/table.h"

typedef enum { HEADER_GUESS, HEADER_YES, HEADER_NO } HeaderChoice;

// What the user said about a file; all zero leaves everything to the reader.
typedef struct {
    const char *test_path;
    char separator; // ' ' is any run of blanks
    char decimal;
    bool has_task; // so no note need say how to choose it
    HeaderChoice header;
    const char *encoding;
    const char *sheet;
    Strings missing_words;
    // Columns as typed. A column that will not be used is no reason to refuse the file.
    Strings categorical, features, ignore;
    const char *target;

} LoadOptions;

// What a reader needs around it, and where it says what it decided.
typedef struct {
    Progress *progress;
    Arena *arena; // holds the notes
    Strings notes;
} LoadReport;

// `path` is a file, or "-" for standard input.
const Table *load_file(const char *path, const LoadOptions *options, LoadReport *report,
                       Error *error);

// Rows to predict, matched to the model by column name (by position without a header) and read
// with its types, as table_query does. The columns marked in `needed` must be there; the other
// columns of the model may be absent, and are then all missing. Columns that only the file has
// follow the model's.
const Table *load_queries(const char *path, const Table *model, const bool *needed,
                          const LoadOptions *options, LoadReport *report, Error *error);

#endif
