// A test or prediction file takes its columns, kinds and level codes from the training table.
#ifndef KNNLAB_DATA_INFER_MATCH_H
#define KNNLAB_DATA_INFER_MATCH_H

#include "data/reader/reader.h"

// Sets `match`, `used` and `expected` for each of the file's columns, before its cells are read.
bool match_columns(Reader *reader);
// Appends the rows to a table that has the training columns, as its data or as its test rows.
bool match_append(Reader *reader, Table *into, bool as_test_rows);

#endif
