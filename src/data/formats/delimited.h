// Delimited text, for the formats that build on it.
#ifndef KNNLAB_DATA_FORMATS_DELIMITED_H
#define KNNLAB_DATA_FORMATS_DELIMITED_H

#include "data/reader/reader.h"

// Infers the separator (unless `layout.separator` is set), the decimal mark and the column names.
bool delimited_read_header(Reader *reader);
SplitRow delimited_split_row;

#endif
