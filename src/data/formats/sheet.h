// What the readers of workbooks share. A sheet is written out as comma-separated text, a line for
// each of its rows, so that titles, headers and numbers stored as text are dealt with as in any
// other file.
#ifndef KNNLAB_DATA_FORMATS_SHEET_H
#define KNNLAB_DATA_FORMATS_SHEET_H

#include "data/reader/reader.h"
#include "sheet_styles.h"

// Begin with `reader` set and all else zero.
typedef struct {
    Reader *reader;
    const char *name; // of the chosen sheet, or NULL
    SheetStyles styles;
    size_t row, column; // of the next cell, from 1; the caller moves them, and never back
    bool has_merges;

    Buffer text;
    size_t text_row, text_column; // where the text ends, from 0
    Buffer ambiguous_ends;        // a size_t for the end of each number such as 1.234
    bool has_decimal_commas;      // in cells that hold text
    size_t durations, errors, first_error_row;
} Sheet;

// Call for each worksheet in turn. True for the one to read: that which the user named, or the
// first that is not hidden.
bool sheet_offer(Sheet *sheet, const char *name, bool hidden);
// False, with the error filled, if none was chosen.
bool sheet_check_chosen(const Sheet *sheet);

// Each writes the cell at `row` and `column`.
bool sheet_add_text(Sheet *sheet, Span text);
// `digits` has a decimal point. The style may make it a date or a duration.
bool sheet_add_number(Sheet *sheet, Span digits, size_t style);
bool sheet_add_boolean(Sheet *sheet, bool value);
// #DIV/0! and its like, which are missing values.
bool sheet_add_error(Sheet *sheet);
// Fills the error for a formula that has no saved result, and returns false.
bool sheet_refuse_formula(const Sheet *sheet, size_t row, size_t column);

// Frees the sheet. If `ok`, its text becomes the input, and the header is read from that.
bool sheet_finish(Sheet *sheet, bool ok);

#endif
