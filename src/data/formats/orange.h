// Orange's one-line header, which any delimited text may have.
#ifndef KNNLAB_DATA_FORMATS_ORANGE_H
#define KNNLAB_DATA_FORMATS_ORANGE_H

#include "data/reader/reader.h"

// If most column names have a prefix, as cD#kind has, removes it and declares what it says.
void orange_read_prefixes(Reader *reader);

#endif
