// The kernels for AVX-512, whose 32 registers hold a tile of 16 sums.
#ifdef __x86_64__
#include "core/metric/loops.h"

#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512bw")
#endif

#define KERNELS KERNELS_AVX512
#define KERNELS_NAME "avx512"
#define VECTOR_X86
#define VECTOR_BYTES 64
#define TILE_QUERIES 8
#include "kernel_set.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
