// Reads a file of any known format into a table.
#ifndef KNNLAB_DATA_LOAD_H
#define KNNLAB_DATA_LOAD_H

#include "knnlab/base/span.h"
#include "knnlab/data/reader/options.h"
#include "knnlab/data/table/table.h"

// `path` is a file, or "-" for standard input.
const Table *load_file(const char *path, const LoadOptions *options, LoadReport *report,
                       Error *error);

// Reads bytes that are in memory, as load_file would read a file of this name. The caller may
// change the table until it shares it.
Table *load_bytes(const char *name, Span bytes, const LoadOptions *options, LoadReport *report,
                  Error *error);

// A list such as a class's roster: every cell is text as it was written, so 007 stays 007, and only
// an empty one is missing. One column is enough, and blanks separate nothing unless `options` say
// so.
const Table *load_texts(const char *path, const LoadOptions *options, LoadReport *report,
                        Error *error);

// Rows to predict, matched to the training table by column name (by position without a header) and
// read with its types, as table_query does. The columns marked in `needed` must be there; the
// others may be absent, and are then all missing. Columns that only the file has come last.
const Table *load_queries(const char *path, const Table *training, const bool *needed,
                          const LoadOptions *options, LoadReport *report, Error *error);

#endif
