// Orange's headers, which delimited text and sheets may have too.
#ifndef KNNLAB_DATA_FORMATS_ORANGE_H
#define KNNLAB_DATA_FORMATS_ORANGE_H

#include "data/reader/reader.h"

// Whether the input begins with the three lines of names, types and flags.
bool orange_has_header(const Reader *reader);
// Reads that header. The rows then follow Orange's rules, so `reader->format` may change.
bool orange_read(Reader *reader);
// Likewise if names have a prefix, as cD#kind has: removes it and declares what it says.
void orange_read_prefixes(Reader *reader);

#endif
