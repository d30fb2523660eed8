// Seeded random numbers that are the same on every machine.
#ifndef KNNLAB_BASE_RANDOM_H
#define KNNLAB_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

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

// Folds a number into a running hash; mix the last one before using its low bits.
static inline uint64_t random_hash(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ((hash << 23 | hash >> 41) + bits) * 0x9E3779B97F4A7C15U;
}

#endif
