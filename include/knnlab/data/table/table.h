// The data as loaded. A table never changes: an edit makes a new one.
#ifndef KNNLAB_DATA_TABLE_TABLE_H
#define KNNLAB_DATA_TABLE_TABLE_H

#include "knnlab/base/number.h"
#include "knnlab/base/text.h"

#include <stdint.h>

#define NO_COLUMN SIZE_MAX
#define NO_ROW SIZE_MAX

typedef enum { TASK_CLASSIFICATION, TASK_REGRESSION } Task;
typedef enum { COLUMN_NUMBER, COLUMN_TEXT } ColumnKind;

// Why a column is not a feature unless the user asks for it.
typedef enum {
    EXCLUSION_NONE,
    EXCLUSION_ROW_NUMBERS,
    EXCLUSION_ID,
    EXCLUSION_EMPTY,
    EXCLUSION_NAMES,
    EXCLUSION_FREE_TEXT,
    EXCLUSION_DECLARED,
    EXCLUSION_DATE,
    EXCLUSION_RECORD_NUMBER,
    EXCLUSION_ONE_HOT, // another column joins it with its neighbors; see one_hot.h
} Exclusion;

typedef struct {
    const char *name;
    ColumnKind kind;
    // A text cell holds an index into these, which are in order of first appearance. A number
    // column has levels only after table_order, and then they name its numbers 0, 1, 2...
    const char **levels;
    size_t level_count;
    bool has_missing;
    bool declared_amount;  // the file says that its numbers are no classes
    bool declared_classes; // or that they are
    bool keeps_case;       // labels that differ only in case or width are different
    Exclusion exclusion;
    const char *date_format; // if its numbers are days since 1970: how the file writes them
} Column;

typedef struct Table {
    const char *name; // of the dataset, or the file without its folder
    size_t rows;
    size_t test_rows; // rows of a test file; they follow the others in `cells`
    size_t column_count;
    Column *columns;
    double *cells;         // row after row; finite, or NaN for a missing value
    uint32_t *row_numbers; // as the user counts; they survive edits, and restart in the test file
    size_t target;         // declared or guessed
    size_t name_column;    // names the rows, or NO_COLUMN
    size_t image_width;    // the other columns are the pixels of an image this wide, or 0
    bool is_series;        // the other columns are the steps of a time series
    double bayes_error;    // the least error any rule can have, where known; else NaN
    bool is_typed, is_generated;
    const struct Table *origin; // loaded or generated data before its rows were edited; else NULL
} Table;

// Tables are counted references, safe across threads. Whoever is handed a new one releases it.
const Table *table_retain(const Table *table);
void table_release(const Table *table); // accepts NULL

static inline const double *table_row(const Table *table, size_t row)
{
    return table->cells + row * table->column_count;
}

// The cell in full: its level, its number (written into `buffer`) or "?".
const char *table_text(const Table *table, size_t row, size_t column, NumberText *buffer);
// By name in any letter case, else by number from 1. The error suggests a near name.
bool table_find_column(const Table *table, const char *word, size_t *column, Error *error);
// The index of the row with this number, in the data or in its test file; or NO_ROW.
size_t table_find_row(const Table *table, size_t number, bool in_test_file);
// What predicting this column would be.
Task table_task(const Table *table, size_t column);
// Whether most of its values are several words long.
bool column_holds_sentences(const Column *column);
// Whether the column is the other under another name: its codes, or its amounts in other units.
bool table_repeats_column(const Table *table, size_t column, size_t other);
// Likewise for a target, but only in a file with enough rows to be sure of it.
bool table_copies_target(const Table *table, size_t column, size_t target);
bool column_is_named_postcode(const Column *column);
// "row numbers", "free text"...
const char *table_exclusion_reason(Exclusion exclusion);

// Indexes of columns, in any order.
typedef struct {
    const size_t *items;
    size_t count;
} Columns;

// The columns that the words give, singly or as ranges such as 2..5, 1..9:2 or age..fare.
bool table_find_columns(const Table *table, Strings words, Columns *columns, Arena *arena,
                        Error *error);
// Sets `marked` for each of those.
bool table_mark_columns(const Table *table, Strings words, bool *marked, Error *error);
Strings column_names(const Table *table, Columns columns, Arena *arena);

// Indexes into a table.
typedef struct {
    const uint32_t *items;
    size_t count;
} Rows;

enum { CLASS_LIMIT = 2000 };

// A column as something to predict.
typedef struct {
    size_t column;
    Task task;
    Strings labels;       // the classes, sorted; none in regression
    const double *truth;  // for each row: its number, or its index in `labels`; NaN if missing
    Rows rows, file_rows; // those that have a value, of the data and of its test file
} Targets;

// They last as long as both the table and the arena.
bool table_targets(const Table *table, size_t column, Task task, Targets *targets, Arena *arena,
                   Error *error);

// No rows yet. The last column is the target, and the values added decide each column's kind.
const Table *table_new(Strings names, Error *error);
// `words` has one entry per column; NULL or "?" is a missing value.
const Table *table_add_row(const Table *table, const char *const *words, Error *error);
const Table *table_remove_row(const Table *original, size_t row, Error *error);
// Turns a text column into the numbers 0, 1, 2..., by each value's place in `levels`.
const Table *table_order(const Table *original, size_t column, Strings levels, Error *error);
// One row in the training table's columns and codes; a level that it lacks gets a new code.
const Table *table_query(const Table *training, const char *const *words, Error *error);

#endif
