// The list of file formats.
#ifndef KNNLAB_DATA_FORMATS_FORMATS_H
#define KNNLAB_DATA_FORMATS_FORMATS_H

#include "data/reader/reader.h"

// Unpacks and decodes the input as needed, and sets `reader->format`.
bool format_detect(Reader *reader);
// Whether the path is a folder, which is read as pictures and has no bytes of its own.
bool folder_is_at(const char *path);

#endif
