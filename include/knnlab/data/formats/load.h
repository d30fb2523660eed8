// Where tables come from: files, the bundled datasets and the generators.
#ifndef KNNLAB_DATA_FORMATS_LOAD_H
#define KNNLAB_DATA_FORMATS_LOAD_H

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

typedef struct {
    const char *name, *description, *csv;
} Dataset;

const Dataset *dataset_at(size_t index);       // NULL past the last
const Dataset *dataset_find(const char *name); // or NULL
const Table *dataset_load(const Dataset *dataset, const LoadOptions *options, LoadReport *report,
                          Error *error);

// 0 for a count, or NaN for a number, asks for the shape's own default.
typedef struct {
    size_t rows, dims, classes;
    double noise, factor;
    uint64_t seed;
    Progress *progress; // may be NULL
} ShapeOptions;

const char *shape_name(size_t shape); // NULL past the last
const char *shape_description(size_t shape);
const Table *shape_generate(size_t shape, const ShapeOptions *options, Error *error);

#endif
