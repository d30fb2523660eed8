// For what writes a file that is to be read back.
#ifndef KNNLAB_DATA_MISSING_WORD_H
#define KNNLAB_DATA_MISSING_WORD_H

#include <stdbool.h>

// Whether `load` takes this word for a missing value, unless `na none` is given.
bool word_means_missing(const char *word);

#endif
