// Tells the titles, the column names and the data of delimited text apart.
#ifndef KNNLAB_DATA_INFER_HEADER_H
#define KNNLAB_DATA_INFER_HEADER_H

#include "preview.h"

typedef struct {
    const PreviewRow *names; // or NULL
    size_t first_row;        // of the data, in the preview
    bool doubtful;           // the names could also be data
} HeaderPlace;

HeaderPlace header_find(Reader *reader, const Preview *preview, size_t width);

#endif
