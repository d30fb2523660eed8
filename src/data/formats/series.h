// What the formats of time series share: one series of numbers in each row, all of one length.
#ifndef KNNLAB_DATA_FORMATS_SERIES_H
#define KNNLAB_DATA_FORMATS_SERIES_H

#include "data/reader/reader.h"

typedef enum { SERIES_LABEL_FIRST, SERIES_LABEL_LAST, SERIES_UNLABELLED } SeriesLabelPlace;

// Makes the columns t1, t2... and `label`, for the rows in `body`. It refuses a test file whose
// series are not as long as the training ones.
bool series_begin_columns(Reader *reader, size_t length, SeriesLabelPlace place, Span body);
// For a row of `length` steps where `expected` are due. Always false.
bool series_refuse_length(size_t length, size_t expected, Error *error);

#endif
