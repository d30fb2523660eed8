// One file on its way to becoming a table. The steps, in the order that load.c takes them:
//
//   source.h  file -> bytes -> UTF-8 text
//   a format  names the columns, says where the rows begin and how one is cut into fields
//   scan      fills the cells: plain numbers as numbers, any other column as text
//   kinds     looks at each text column's distinct values; some are numbers after all
//   roles     sets ids and names aside, and picks the target
//   review    refuses strays and rows that are not data, and remarks on what is suspicious
//
// A test or prediction file takes its kinds and roles from a model instead: see match.
#ifndef KNNLAB_DATA_FORMATS_READING_H
#define KNNLAB_DATA_FORMATS_READING_H

#include "data/table/draft.h"
#include "knnlab/data/load.h"
#include "record.h"
#include "source.h"

typedef struct Reading Reading;

// Cuts the row that `text` begins with into one field per column. Called on many threads.
typedef bool SplitRow(const Reading *reading, Span text, Field *fields, Error *error);

// What a format says about its rows.
typedef struct {
    Span body;       // the text from the first row on
    SplitRow *split; // NULL if the format has filled the cells itself
    char separator;  // of delimited text, whose quoted fields may span lines; else 0
    char comment;    // begins a line that is no row
    char decimal;
    bool decimal_is_sure;
    bool has_names;
    bool declares_target;
    bool target_is_last;   // by the custom of the format
    bool short_rows;       // fields left out at the end of a row are missing values
    bool spare_separators; // a row may end in empty fields that belong to no column
    bool literal_labels;   // in a text column only ? is missing
    bool from_sheet;       // lines are a spreadsheet's rows
    size_t first_index;    // of the columns, in sparse rows
} Layout;

typedef enum { EXPECT_ANYTHING, EXPECT_NUMBERS, EXPECT_TEXT } Expectation;

// A word in a column of numbers. Its cell is missing until the review decides.
typedef struct {
    const char *word; // NULL if the column has none
    size_t row;
    size_t cells;   // that hold such words
    bool ambiguous; // it is a number with either decimal mark
} Stray;

// What is known about a column beyond what the table keeps.
typedef struct {
    Expectation expected;
    bool open; // declared as text of any kind, not as categories
    bool unnamed;
    bool mixed;  // numbers and words, read as categories
    bool used;   // as a feature or as the target
    Span levels; // ARFF: the declared values, as written
    Field zero;  // its value where a sparse row leaves it out
    Stray stray;
    size_t match; // its column in the model, or NO_COLUMN
} ColumnState;

struct Reading {
    const char *path, *name;
    LoadOptions options;
    LoadReport *report;
    Error *error;
    const Table *model; // for a test or prediction file, with
    const bool *needed; // the columns of the model that the file must have

    Arena arena;
    Source source;
    Layout layout;
    Table *draft;
    ColumnState *columns;
    Buffer row_starts; // a pointer into the source for each row
    Strings other_sheets;
};

// reading.c
bool reading_begin_columns(Reading *reading, size_t count);
// Call once, after reading_begin_columns. An empty name leaves the column c1, c2...
bool reading_name_columns(Reading *reading, const Field *names);
// The field's text as the table would keep it. The result may lie in `scratch`.
bool reading_label(Field field, Span *label, Buffer *scratch, Error *error);
bool reading_is_missing(const Reading *reading, Span text);
// "line 7", or "row 7" of a spreadsheet.
NumberText reading_place(const Reading *reading, const char *at);
NumberText reading_row_place(const Reading *reading, size_t row);
// Puts the place before the error's message, and returns false.
bool reading_blame(const Reading *reading, const char *at);
void reading_note(Reading *reading, const char *format, ...) PRINTF_LIKE(2);
// Adds the column's name to a list for a note, as it would have to be typed.
void reading_list_column(Reading *reading, Strings *list, size_t column);
const char *reading_quote(Reading *reading, const char *word);
const char *reading_summary(Reading *reading, Strings list);
bool reading_goes_on(const Reading *reading);

// The formats.
bool arff_recognises(Span text);
bool arff_lay_out(Reading *reading);
bool arff_check_levels(Reading *reading);
bool libsvm_recognises(Span text);
bool libsvm_lay_out(Reading *reading);
bool orange_recognises(Span text);
bool orange_lay_out(Reading *reading);
// For a one-line header with names such as cD#kind.
void orange_read_prefixes(Reading *reading);
bool delimited_lay_out(Reading *reading);
SplitRow delimited_split;
bool idx_recognises(Span bytes);
bool idx_read(Reading *reading);
bool xlsx_recognises(Span bytes);
// Replaces the source with the sheet as comma-separated text, a line for each of its rows.
bool xlsx_to_text(Reading *reading);

// The steps.
bool scan_find_rows(Reading *reading);
bool scan_cells(Reading *reading);
bool kinds_decide(Reading *reading);
void aside_decide(Reading *reading);
// Whole numbers that hardly ever repeat.
bool aside_all_differ(const Table *table, size_t column);
bool roles_decide(Reading *reading);
bool review_table(Reading *reading);
void remarks_add(Reading *reading);
bool match_columns(Reading *reading);
// Appends the rows to a draft that has the model's columns, as its data or as its test rows.
bool match_append(Reading *reading, Table *into, bool as_test_rows);

// Reads bytes that are in memory, as load_file would a file of this name.
Table *load_bytes(const char *name, Span bytes, const LoadOptions *options, LoadReport *report,
                  Error *error);

#endif
