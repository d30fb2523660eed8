// Well-known kinds of file that knnlab does not read.
#ifndef KNNLAB_DATA_FORMATS_UNSUPPORTED_H
#define KNNLAB_DATA_FORMATS_UNSUPPORTED_H

#include "knnlab/base/error.h"
#include "knnlab/base/span.h"

// False, with an error that names the kind and says what to do, if the bytes are one of them.
bool format_check_supported(Span bytes, Error *error);

#endif
