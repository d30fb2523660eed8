// The kernels for AVX-512 with VNNI, its dot products.
#ifdef __x86_64__
#include "core/metric/loops.h"

#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512vnni"))),               \
                             apply_to = function)
#else
#pragma GCC target("avx512f,avx512bw,avx512vnni")
#endif

#define KERNELS KERNELS_AVX512_VNNI
#define KERNELS_NAME "avx512vnni"
#define VECTOR_X86
#define VECTOR_DOT
#define VECTOR_BYTES 64
#define TILE_QUERIES 8
#include "kernel_set.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
