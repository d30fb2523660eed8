// The kernels for what every processor of its family has.
#if defined(__x86_64__)
#include <emmintrin.h>
#define VECTOR_X86
#define KERNELS_NAME "sse2"
#elif defined(__aarch64__)
#include <arm_neon.h>
#define VECTOR_NEON
#define KERNELS_NAME "neon"
#else
#define KERNELS_NAME "portable"
#endif

#define KERNELS KERNELS_BASE
#define VECTOR_BYTES 16
#define TILE_QUERIES 4
#include "kernel_set.h"
