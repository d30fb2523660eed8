// Seeded random numbers that are the same on every machine.
#ifndef KNNLAB_RANDOM_H
#define KNNLAB_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

// Different streams of one seed are independent: one per repeat, say.
Random random_start(uint64_t seed, uint64_t stream);
uint64_t random_bits(Random *random);
size_t random_below(Random *random, size_t bound);
double random_uniform(Random *random); // in [0, 1)
double random_normal(Random *random);
void random_shuffle(Random *random, uint32_t *items, size_t count);
// Scrambles 64 bits so that each depends on all; also serves as a hash.
uint64_t random_mix(uint64_t bits);

#endif
