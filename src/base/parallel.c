#include "knnlab/base/parallel.h"

#ifdef _OPENMP
#include <omp.h>
#endif

size_t parallel_workers(void)
{
#ifdef _OPENMP
    return omp_in_parallel() ? 1 : (size_t)omp_get_max_threads();
#else
    return 1;
#endif
}

void parallel_set_workers(size_t count)
{
#ifdef _OPENMP
    omp_set_num_threads((int)count);
#else
    (void)count;
#endif
}

void parallel_for(size_t count, ParallelJob *job, void *context)
{
#ifdef _OPENMP
    if (count > 1 && parallel_workers() > 1) {
#pragma omp parallel for schedule(dynamic)
        for (size_t index = 0; index < count; index++)
            job(context, index, (size_t)omp_get_thread_num());
        return;
    }
#endif
    for (size_t index = 0; index < count; index++)
        job(context, index, 0);
}
