// The first records of delimited text, from which its dialect and header are inferred.
#ifndef KNNLAB_DATA_INFER_PREVIEW_H
#define KNNLAB_DATA_INFER_PREVIEW_H

#include "data/reader/reader.h"

typedef enum { CELL_MISSING, CELL_NUMBER, CELL_WORD } CellType;

typedef struct {
    TextRecord record;
    TextField *fields;
    CellType *types;
    size_t numbers, words;
    Span comment;   // the line above, if that is a comment
    bool after_gap; // a blank line is above
} PreviewRow;

// Blank lines and comments are left out.
typedef struct {
    PreviewRow *rows;
    size_t count;
    char separator;
    size_t usual;         // the commonest count of fields
    size_t comma_numbers; // fields that are numbers only with a decimal comma
    size_t point_numbers; // and only with a decimal point
    Span either;          // a field such as 1.234, whose point could be either kind of mark
} Preview;

// Cuts the first records of the text at this separator. There may be none.
bool preview_read(Reader *reader, Span text, char separator, Preview *preview);

static inline CellType preview_type(const PreviewRow *row, size_t column)
{
    return column < row->record.count ? row->types[column] : CELL_MISSING;
}

static inline Span preview_text(const PreviewRow *row, size_t column)
{
    return column < row->record.count ? row->fields[column].text : span_of("");
}

#endif
