// SplitMix64 (Steele, Lea and Flood, 2014): a counter whose value is scrambled.
#include "knnlab/base/random.h"

#include <math.h>

uint64_t random_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

Random random_start(uint64_t seed, uint64_t stream)
{
    return (Random){random_mix(random_mix(seed) + stream)};
}

uint64_t random_bits(Random *random)
{
    return random_mix(random->state += 0x9E3779B97F4A7C15U);
}

// The remainder favours small values by bound / 2^64, far below anything that could be seen.
size_t random_below(Random *random, size_t bound)
{
    return (size_t)(random_bits(random) % bound);
}

double random_uniform(Random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

// Box and Muller's transform.
double random_normal(Random *random)
{
    double radius = sqrt(-2 * log(1 - random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

void random_shuffle(Random *random, uint32_t *items, size_t count)
{
    for (size_t left = count; left > 1; left--) {
        size_t pick = random_below(random, left);
        uint32_t item = items[pick];
        items[pick] = items[left - 1];
        items[left - 1] = item;
    }
}
