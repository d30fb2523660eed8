// The first records of delimited text, from which its separator and header are told.
#ifndef KNNLAB_DATA_INFER_SAMPLE_H
#define KNNLAB_DATA_INFER_SAMPLE_H

#include "data/formats/reading.h"

typedef enum { CELL_MISSING, CELL_NUMBER, CELL_WORD } CellType;

typedef struct {
    Record record;
    Field *fields;
    CellType *types;
    size_t numbers, words;
    Span comment;   // the line above, if that is a comment
    bool after_gap; // a blank line is above
} SampleRow;

// Blank lines and comments are left out.
typedef struct {
    SampleRow *rows;
    size_t count;
    char separator;
    size_t usual;         // count of fields
    size_t comma_numbers; // fields that are numbers only with a decimal comma
    size_t point_numbers;
    Span either; // a field such as 1.234, whose point could be either kind of mark
} Sample;

// Cut at the separator given, or with 0 at the one that fits best. Has at least one row.
bool sample_take(Reading *reading, Span text, char separator, Sample *sample);

static inline CellType sample_type(const SampleRow *row, size_t column)
{
    return column < row->record.count ? row->types[column] : CELL_MISSING;
}

static inline Span sample_text(const SampleRow *row, size_t column)
{
    return column < row->record.count ? row->fields[column].text : span_of("");
}

// Which row of the sample holds the names, and which is the first of the data.
typedef struct {
    const SampleRow *names; // or NULL
    size_t first_row;
    bool doubtful;
} Header;

Header header_find(Reading *reading, const Sample *sample, size_t width);

#endif
