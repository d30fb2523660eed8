// Chooses the instruction set at run time, so that one binary suits every processor.
#include "kernels.h"

#include <stdlib.h>
#include <strings.h>

size_t kernels_available(const Kernels *sets[MAX_KERNEL_SETS])
{
    size_t count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw"))
        sets[count++] = &KERNELS_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        sets[count++] = &KERNELS_AVX2;
#endif
    sets[count++] = &KERNELS_BASE;
    return count;
}

const Kernels *kernels_choose(void)
{
    const Kernels *sets[MAX_KERNEL_SETS];
    size_t count = kernels_available(sets);
    const char *wanted = getenv("KNNLAB_SIMD");
    for (size_t i = 0; wanted && i < count; i++)
        if (strcasecmp(wanted, sets[i]->name) == 0)
            return sets[i];
    return sets[0];
}
