// How many training rows the steps left, at the least, over the models of an evaluation.
#ifndef KNNLAB_CORE_EVALUATE_KEPT_ROWS_H
#define KNNLAB_CORE_EVALUATE_KEPT_ROWS_H

#include "knnlab/base/arena.h"

// Each count is the least on its own, so over several models the classes may not add up to `rows`.
typedef struct {
    size_t rows;
    size_t classes; // 0 where they are not counted
    size_t *of_class;
} KeptRows;

// Before any model, every count is SIZE_MAX.
KeptRows kept_rows_start(size_t classes, Arena *arena);
void kept_rows_take(KeptRows *kept, const size_t *class_sizes, size_t rows);

#endif
