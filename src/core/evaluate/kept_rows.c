#include "knnlab/core/evaluate/kept_rows.h"

#include <stdint.h>
#include <sys/param.h>

KeptRows kept_rows_start(size_t classes, Arena *arena)
{
    KeptRows kept = {SIZE_MAX, classes, ARENA_NEW(arena, size_t, classes)};
    for (size_t label = 0; label < classes; label++)
        kept.of_class[label] = SIZE_MAX;
    return kept;
}

void kept_rows_take(KeptRows *kept, const size_t *class_sizes, size_t rows)
{
    kept->rows = MIN(kept->rows, rows);
    for (size_t label = 0; label < kept->classes; label++)
        kept->of_class[label] = MIN(kept->of_class[label], class_sizes[label]);
}
