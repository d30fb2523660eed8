// Finds the rows of a matrix that are copies of each other, on all cores.
#ifndef KNNLAB_CORE_SEARCH_EQUAL_ROWS_H
#define KNNLAB_CORE_SEARCH_EQUAL_ROWS_H

#include "knnlab/core/search/search.h"

// For each row, the first that has the same bits; that may be itself. `tags`, unless it is NULL,
// counts as one more column. NULL with an error if memory runs out or it is cancelled.
uint32_t *first_equal_rows(const Matrix *matrix, const double *tags, Progress *progress,
                           Arena *arena, Error *error);

#endif
