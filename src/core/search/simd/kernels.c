// Chooses the instruction set at run time, so that one binary suits every processor.
#include "kernels.h"

#include <stdlib.h>
#include <strings.h>
#ifdef HAS_NEON_DOT_KERNELS
#include <sys/auxv.h>
#endif

size_t kernels_available(const Kernels *sets[MAX_KERNEL_SETS])
{
    size_t count = 0;
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
    if (avx512 && __builtin_cpu_supports("avx512vnni"))
        sets[count++] = &KERNELS_AVX512_VNNI;
    if (avx512)
        sets[count++] = &KERNELS_AVX512;
#ifdef HAS_AVX2_VNNI_KERNELS
    if (avx2 && __builtin_cpu_supports("avxvnni"))
        sets[count++] = &KERNELS_AVX2_VNNI;
#endif
    if (avx2)
        sets[count++] = &KERNELS_AVX2;
#endif
#ifdef HAS_NEON_DOT_KERNELS
    if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP)
        sets[count++] = &KERNELS_NEON_DOT;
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
