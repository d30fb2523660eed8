// The kernels for AVX2, whose 16 registers hold a tile of 8 sums.
#ifdef __x86_64__
#include "core/metric/loops.h"

#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

#define KERNELS KERNELS_AVX2
#define KERNELS_NAME "avx2"
#define VECTOR_X86
#define VECTOR_BYTES 32
#define TILE_QUERIES 4
#include "kernel_set.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
