// The kernels for AVX2 with VNNI, its dot products.
#include "kernels.h"

#ifdef HAS_AVX2_VNNI_KERNELS
#include "core/metric/loops.h"

#include <immintrin.h>
#include <string.h>

#pragma GCC target("avx2,fma,avxvnni")

#define KERNELS KERNELS_AVX2_VNNI
#define KERNELS_NAME "avxvnni"
#define VECTOR_X86
#define VECTOR_DOT
#define VECTOR_BYTES 32
#define TILE_QUERIES 4
#include "kernel_set.h"
#endif
