// The state of one file while it is being read, and the helpers that all formats share.
// data/load.c takes it through the steps.
#ifndef KNNLAB_DATA_READER_READER_H
#define KNNLAB_DATA_READER_READER_H

#include "data/table/builder.h"
#include "format.h"
#include "input.h"
#include "knnlab/data/table/one_hot.h"
#include "record.h"

// What was found out about this file's rows.
typedef struct {
    Span body;      // the text from the first row on
    char separator; // of delimited text, whose quoted fields may span lines; else 0
    char decimal;
    bool decimal_is_sure;
    bool has_names;        // the file names its columns
    bool declares_target;  // the file says which column is the target
    bool spare_separators; // a row may end in empty fields that belong to no column
    size_t first_index;    // the number of the first column, in sparse rows
} RowLayout;

typedef enum { EXPECT_ANYTHING, EXPECT_NUMBERS, EXPECT_TEXT } ExpectedKind;

// The first word in a column of numbers. Its cell is missing; validate_rows may refuse the file.
typedef struct {
    const char *word; // NULL if the column has none
    size_t row;
    size_t cells;   // that hold such words
    bool ambiguous; // it is a number with either decimal mark
} NonNumber;

// What is known about a column beyond what the table keeps.
typedef struct {
    ExpectedKind expected;
    bool free_text; // declared as text of any kind, not as categories
    bool unnamed;
    bool has_plain_dates; // and nothing else, so its cells were read as days at once
    bool mixed;           // numbers and words, read as categories
    bool used;            // as a feature or as the target
    Span declared_levels; // the values that the header allows, as written
    TextField zero;       // its value where a sparse row leaves it out
    NonNumber non_number;
    NonNumber non_date; // likewise in a column of dates, where it is taken as missing
    size_t match;       // its column in the training table, or NO_COLUMN
} ReaderColumn;

// A word that the user gave with `na`.
typedef struct {
    const char *word;
    double number; // or NaN
    bool *columns; // where it holds, among the training table's; NULL for any feature
} MissingCode;

typedef struct RowBlock RowBlock;

struct Reader {
    const char *path, *name;
    LoadOptions options;
    LoadReport *report;
    Error *error;
    const Table *training; // for a test or prediction file; else NULL
    const bool *needed;    // the columns of `training` that the file must have

    Arena arena;
    InputFile input;
    bool is_folder; // and so `input` is empty
    const FileFormat *format;
    RowLayout layout;
    Table *table;
    ReaderColumn *columns;
    RowBlock *blocks; // of a text file
    size_t block_count;
    Strings other_sheets;
    MissingCode *missing_codes;
    size_t missing_code_count;
    ColumnBlock target; // among the training table's columns; NO_COLUMN until it is chosen
};

// Makes the table, with no rows and with columns named c1, c2...
bool reader_begin_columns(Reader *reader, size_t count);
// Call once, after reader_begin_columns. An empty name leaves the column c1, c2...
bool reader_name_columns(Reader *reader, const TextField *names);
// The field's text as the table would keep it. The result may lie in `scratch`.
bool reader_label(TextField field, Span *label, Buffer *scratch, Error *error);
// Whether the text is a usual mark of a missing value. Under `na none` only an empty cell is.
bool reader_is_usual_missing(const Reader *reader, Span text);
// Before the columns are known: a usual mark, or a word that the user gave with `na`.
bool reader_is_missing(const Reader *reader, Span text);
// "line 7", or "row 7" of a spreadsheet.
NumberText reader_place(const Reader *reader, const char *at);
NumberText reader_row_place(const Reader *reader, size_t row);
// Puts the place before the error's message, and returns false.
bool reader_fail_at(const Reader *reader, const char *at);
// Tells the user of something that was guessed or skipped.
void reader_note(Reader *reader, const char *format, ...) PRINTF_LIKE(2);
// Adds the column's name to a list for a note, as it would have to be typed.
void reader_list_column(Reader *reader, Strings *list, size_t column);
// The word as it would have to be typed, shortened if it is long.
const char *reader_quote(Reader *reader, const char *word);
// "a, b, c, d and 9 more".
const char *reader_summary(Reader *reader, Strings list);
// False, with the error filled, once the user has cancelled.
bool reader_check_cancel(const Reader *reader);
// False, with the error filled, if the line is longer than LONGEST_LINE.
bool reader_check_line_length(const Reader *reader, Span line);

// Counts the rows of `layout.body`, and gives the table that many rows.
bool reader_find_rows(Reader *reader);
// Then fills the cells: columns of plain numbers as numbers, and all others as text.
bool reader_read_cells(Reader *reader);

// Reads what the user gave with `na`, once the columns have their names.
bool reader_find_missing_codes(Reader *reader);
bool reader_is_missing_code(const Reader *reader, size_t column, Span text);
// Once the cells are read, makes those missing that `na COLUMN=WORD` names.
bool reader_erase_column_codes(Reader *reader);
// Once `target` is set, does the same for `na WORD`.
bool reader_erase_feature_codes(Reader *reader);

#endif
