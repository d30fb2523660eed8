#include "knnlab/base/parallel.h"

#include "knnlab/base/memory.h"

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
        MemoryGuard *guard = memory_suspend_guard(); // no thread may jump out of the loop
#pragma omp parallel for schedule(dynamic)
        for (size_t index = 0; index < count; index++)
            job(context, index, (size_t)omp_get_thread_num());
        memory_resume_guard(guard);
        return;
    }
#endif
    for (size_t index = 0; index < count; index++)
        job(context, index, 0);
}

static void do_nothing(void *context, size_t index, size_t worker)
{
    (void)context, (void)index, (void)worker;
}

void parallel_start_workers(void)
{
    parallel_for(parallel_workers(), do_nothing, NULL);
}
