// How delimited text is written: its separator and its decimal mark.
#ifndef KNNLAB_DATA_INFER_DIALECT_H
#define KNNLAB_DATA_INFER_DIALECT_H

#include "preview.h"

// Sets both in `reader->layout`, and gives a preview of at least one row, cut at that separator.
// A separator that the layout, the user or the file already names is kept.
bool infer_dialect(Reader *reader, Preview *preview);

#endif
