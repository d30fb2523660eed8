// The one way to use more than one core.
#ifndef KNNLAB_BASE_PARALLEL_H
#define KNNLAB_BASE_PARALLEL_H

#include <stddef.h>

// `worker` is below parallel_workers(), and no two jobs of one loop have the same at once.
typedef void ParallelJob(void *context, size_t index, size_t worker);

// Runs job 0 to count - 1 in any order, though each worker takes its own in rising order. Inside
// another such loop, it stays on its own thread.
void parallel_for(size_t count, ParallelJob *job, void *context);
size_t parallel_workers(void);
// Holds for the loops that the calling thread starts.
void parallel_set_workers(size_t count);

#endif
