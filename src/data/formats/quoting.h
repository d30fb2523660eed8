// Two ways of quoting that ordinary programs write, but that are not CSV.
#ifndef KNNLAB_DATA_FORMATS_QUOTING_H
#define KNNLAB_DATA_FORMATS_QUOTING_H

#include "data/reader/reader.h"

// If the input escapes its quotes as \" (R's write.table), or has quotes around whole lines (a
// spreadsheet that held each line in one cell), replaces it with CSV. Line numbers do not change.
bool quoting_standardize(Reader *reader);

#endif
