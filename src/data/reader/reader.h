// One file on its way to becoming a table. The steps, in the order that load.c takes them:
//
//   source.h  file -> bytes -> UTF-8 text
//   a format  names the columns, says where the rows begin and how one is cut into fields
//   scan      fills the cells: plain numbers as numbers, any other column as text
//   kinds     looks at each text column's distinct values; some are numbers after all
//   roles     sets ids and names aside, and picks the target
//   review    refuses strays and rows that are not data, and remarks on what is suspicious
//
// A test or prediction file takes its kinds and roles from a training table instead: see match.
#ifndef KNNLAB_DATA_READER_READER_H
#define KNNLAB_DATA_READER_READER_H

#include "data/table/builder.h"
#include "input.h"
#include "knnlab/data/load.h"
#include "record.h"

typedef struct Reader Reader;

// Cuts the row that `text` begins with into one field per column. Called on many threads.
typedef bool SplitRow(const Reader *reader, Span text, TextField *fields, Error *error);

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
} RowLayout;

typedef enum { EXPECT_ANYTHING, EXPECT_NUMBERS, EXPECT_TEXT } ExpectedKind;

// A word in a column of numbers. Its cell is missing until the review decides.
typedef struct {
    const char *word; // NULL if the column has none
    size_t row;
    size_t cells;   // that hold such words
    bool ambiguous; // it is a number with either decimal mark
} NonNumber;

// What is known about a column beyond what the table keeps.
typedef struct {
    ExpectedKind expected;
    bool open; // declared as text of any kind, not as categories
    bool unnamed;
    bool mixed;     // numbers and words, read as categories
    bool used;      // as a feature or as the target
    Span levels;    // ARFF: the declared values, as written
    TextField zero; // its value where a sparse row leaves it out
    NonNumber non_number;
    size_t match; // its column in the training table, or NO_COLUMN
} ReaderColumn;

struct Reader {
    const char *path, *name;
    LoadOptions options;
    LoadReport *report;
    Error *error;
    const Table *training; // for a test or prediction file, with
    const bool *needed;    // the columns of the training table that the file must have

    Arena arena;
    InputFile input;
    RowLayout layout;
    Table *table;
    ReaderColumn *columns;
    Buffer row_starts; // a pointer into the source for each row
    Strings other_sheets;
};

// reading.c
bool reader_begin_columns(Reader *reader, size_t count);
// Call once, after reader_begin_columns. An empty name leaves the column c1, c2...
bool reader_name_columns(Reader *reader, const TextField *names);
// The field's text as the table would keep it. The result may lie in `scratch`.
bool reader_label(TextField field, Span *label, Buffer *scratch, Error *error);
bool reader_is_missing(const Reader *reader, Span text);
// "line 7", or "row 7" of a spreadsheet.
NumberText reader_place(const Reader *reader, const char *at);
NumberText reader_row_place(const Reader *reader, size_t row);
// Puts the place before the error's message, and returns false.
bool reader_fail_at(const Reader *reader, const char *at);
void reader_note(Reader *reader, const char *format, ...) PRINTF_LIKE(2);
// Adds the column's name to a list for a note, as it would have to be typed.
void reader_list_column(Reader *reader, Strings *list, size_t column);
const char *reader_quote(Reader *reader, const char *word);
const char *reader_summary(Reader *reader, Strings list);
bool reader_check_cancel(const Reader *reader);

// The formats.
bool arff_recognises(Span text);
bool arff_lay_out(Reader *reader);
bool arff_check_levels(Reader *reader);
bool libsvm_recognises(Span text);
bool libsvm_lay_out(Reader *reader);
bool orange_recognises(Span text);
bool orange_lay_out(Reader *reader);
// For a one-line header with names such as cD#kind.
void orange_read_prefixes(Reader *reader);
bool delimited_lay_out(Reader *reader);
SplitRow delimited_split;
bool idx_recognises(Span bytes);
bool idx_read(Reader *reader);
bool xlsx_recognises(Span bytes);
// Replaces the source with the sheet as comma-separated text, a line for each of its rows.
bool xlsx_to_text(Reader *reader);

// The steps.
bool scan_find_rows(Reader *reader);
bool scan_cells(Reader *reader);
bool infer_column_kinds(Reader *reader);
void infer_exclusions(Reader *reader);
// Whole numbers that hardly ever repeat.
bool values_nearly_unique(const Table *table, size_t column);
bool infer_roles(Reader *reader);
bool validate_rows(Reader *reader);
void warnings_add(Reader *reader);
bool match_columns(Reader *reader);
// Appends the rows to a table that has the training table's columns, as its data or as its test
// rows.
bool match_append(Reader *reader, Table *into, bool as_test_rows);

// Reads bytes that are in memory, as load_file would a file of this name.
Table *load_bytes(const char *name, Span bytes, const LoadOptions *options, LoadReport *report,
                  Error *error);

#endif
