// Work on many rows, cut into blocks for the cores and for a quick answer to Ctrl-C.
#ifndef KNNLAB_CORE_PREPARE_BLOCKS_H
#define KNNLAB_CORE_PREPARE_BLOCKS_H

#include "knnlab/base/progress.h"

typedef void BlockJob(void *context, size_t start, size_t end, size_t worker);

// Covers rows 0 to `rows`, each of which costs about `width` steps. False if cancelled.
bool blocks_run(size_t rows, size_t width, BlockJob *job, void *context, Progress *progress,
                Error *error);

#endif
