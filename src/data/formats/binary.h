// What the formats share that fill the cells themselves: rows of numbers, then a label.
#ifndef KNNLAB_DATA_FORMATS_BINARY_H
#define KNNLAB_DATA_FORMATS_BINARY_H

#include "data/reader/reader.h"
#include "knnlab/base/dictionary.h"

// Makes the columns pixel1, pixel2... (x1, x2... if `image_width` is 0), the target `label`, and
// `extra` more. A test or prediction file takes the training table's names, in their order.
bool binary_begin_columns(Reader *reader, size_t features, size_t image_width, size_t extra);
// Fills a cell with text. `levels` begins empty, serves all columns, and is the caller's to free.
bool binary_set_text(Reader *reader, size_t row, size_t column, Span text, Dictionary *levels);
// Likewise for the label, which is a number if the training table's is one.
bool binary_set_label(Reader *reader, size_t row, Span text, Dictionary *levels);
// False for a file of queries.
bool binary_needs_labels(const Reader *reader);

// The brightness of a colour, with the weights of ITU-R BT.601.
static inline double binary_grey(double red, double green, double blue)
{
    return (299 * red + 587 * green + 114 * blue) / 1000;
}

#endif
