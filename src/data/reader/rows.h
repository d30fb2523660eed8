// The rows of a text file, in blocks that can be read in any order.
#ifndef KNNLAB_DATA_READER_ROWS_H
#define KNNLAB_DATA_READER_ROWS_H

#include "reader.h"
#include "regular.h"

struct RowBlock {
    Span text; // whole lines; it may be empty
    size_t first_row, rows;
    size_t comments;
    const char *first_comment;
    bool is_regular; // as regular.h means it, and every line is a row or empty
    bool is_faulty;  // the line after its text is too long, or has a quote that is not closed
};

// A place among the rows of a block.
typedef struct {
    const Reader *reader;
    Span rest;
    const char *row; // where the row that was read last begins
    bool is_regular;
    StopFinder finder;
    Stops stops;
} RowCursor;

enum { MOST_BATCH_ROWS = 128 };

// Some rows that were cut: their fields and their cells, both row after row.
typedef struct {
    const TextField *fields;
    double *cells;
    size_t rows, width;
} FieldBatch;

RowCursor rows_begin(const Reader *reader, const RowBlock *block);
// Cuts the next rows of the block, each into one field for each column.
bool rows_cut(RowCursor *cursor, size_t rows, TextField *fields, Error *error);

#endif
