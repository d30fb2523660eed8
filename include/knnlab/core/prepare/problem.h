// A table seen as something to learn: these features, that target, those usable rows.
#ifndef KNNLAB_CORE_PREPARE_PROBLEM_H
#define KNNLAB_CORE_PREPARE_PROBLEM_H

#include "knnlab/core/prepare/method.h"
#include "knnlab/data/table/table.h"

#define NO_CLASS SIZE_MAX

typedef struct {
    const Table *table;
    size_t target;
    Task task;
    Columns features;

    // The rest is filled in by problem_build.
    Rows rows, file_rows; // usable rows of the data and of its test file, in file order
    size_t unlabelled;    // rows left out because they have no target
    size_t incomplete;    // rows left out by `missing drop`
    Strings labels;       // the classes, sorted; none in regression
    const double *truth;  // for each row of the table: its number, or its index in `labels`
    size_t rarer;         // of exactly two classes, in `rows`; the second if they are equal
} Problem;

bool problem_build(Problem *problem, Missing missing, Arena *arena, Error *error);
// Keeps those of the rows that miss no feature.
bool problem_keep_complete(const Problem *problem, Rows *rows, Arena *arena, Error *error);
// The size of each class in `truth` at these places, or with NULL at the first `count`.
size_t *problem_count_labels(const Problem *problem, const double *truth, const uint32_t *places,
                             size_t count, Arena *arena);
size_t *problem_class_sizes(const Problem *problem, Rows rows, Arena *arena);
// The first of the largest classes, once one row of class `absent` (or of SIZE_MAX) is taken away.
size_t problem_largest_class(const Problem *problem, const size_t *sizes, size_t absent);
// The class with this label, or for NULL the rarer of two. NO_CLASS if there is none.
size_t problem_positive(const Problem *problem, const char *label);
// The best guess without looking at features: the largest class, or the mean.
double problem_baseline_guess(const Problem *problem, Rows rows);

bool columns_contain(Columns columns, size_t column);
// The place of `row` among rows in file order, or NO_ROW.
size_t rows_find(Rows rows, size_t row);

#endif
