// The kernels with AVX-512's vector width, tile and VNNI, in plain C that any processor can run.
#define KERNELS KERNELS_PORTABLE_WIDE
#define KERNELS_NAME "portable, 64 bytes"
#define VECTOR_DOT
#define VECTOR_BYTES 64
#define TILE_QUERIES 8
#define UNROLLED // which in plain C would take a minute to compile
#include "core/search/simd/kernel_set.h"
