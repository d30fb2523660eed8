// The kernels for NEON with its dot product, whose 32 registers hold a tile of 16 sums.
#include "kernels.h"

#ifdef HAS_NEON_DOT_KERNELS
#include "core/metric/loops.h"

#include <arm_neon.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("dotprod"))), apply_to = function)
#elif !defined(__ARM_FEATURE_DOTPROD)
#pragma GCC target("arch=armv8.2-a+dotprod") // the assembler refuses it for an earlier version
#endif

#define KERNELS KERNELS_NEON_DOT
#define KERNELS_NAME "dotprod"
#define VECTOR_NEON
#define VECTOR_DOT
#define VECTOR_BYTES 16
#define TILE_QUERIES 8
#include "kernel_set.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
