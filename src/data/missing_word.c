#include "knnlab/data/missing_word.h"

#include "data/table/label.h"

bool word_means_missing(const char *word)
{
    return label_is_missing(span_of(word));
}
