#include "awkward.h"

#include <math.h>

#define UNUSED __attribute__((unused))
#define CELL(name)                                                                                 \
    static double name(Random *random UNUSED, size_t row UNUSED, size_t column UNUSED)

CELL(normal)
{
    return random_normal(random);
}

CELL(offset)
{
    return 1e9 + random_normal(random);
}

CELL(clusters)
{
    return 1e6 * (double)(random_mix(row % 3 * 1000 + column) % 9) + 1e-3 * random_normal(random);
}

CELL(units)
{
    return random_normal(random) * (column % 2 ? 1e-6 : 1e6);
}

CELL(tails)
{
    return pow(tan(M_PI * random_uniform(random)), 3);
}

CELL(huge)
{
    return 1e200 * random_normal(random);
}

CELL(tiny)
{
    return 1e-200 * random_normal(random);
}

CELL(extremes)
{
    return (2 * random_uniform(random) - 1) * (row % 4 ? 1e-310 : 1.7e308);
}

CELL(outliers)
{
    return random_normal(random) * (row % 37 == 1 ? 1e25 : row % 11 == 1 ? 30 : 1);
}

// Among 257 rows these are a training row that the sample misses, and the first query.
CELL(unsampled)
{
    return random_normal(random) * (row == 1 || row == 257 ? pow(10, (double)(column % 5 * 3)) : 1);
}

CELL(equal)
{
    return 0.1 * (double)column;
}

CELL(integers)
{
    return (double)random_below(random, 3) - 1;
}

CELL(tenths)
{
    return 0.1 * (double)random_below(random, 6);
}

CELL(near_ties)
{
    return (double)random_below(random, 2) + 1e-9 * random_normal(random);
}

CELL(halves)
{
    return row % 5 ? 100.5 + (double)random_below(random, 4) + 1e-6 * random_normal(random)
                   : 255.0 * (double)(row % 2);
}

CELL(sparse)
{
    return random_below(random, 6) ? 0 : random_uniform(random);
}

CELL(bits)
{
    return (double)random_below(random, 2);
}

// After the first column, each two hold one 1. So an odd number of columns gives rows equal sums.
CELL(one_hot)
{
    return column == 0 || random_mix(row * 1000 + (column + 1) / 2) % 2 == column % 2;
}

CELL(sorted)
{
    return (double)row * (double)(column + 1) + 1e-4 * random_normal(random);
}

const Awkward AWKWARD[] = {
    {"normal values", normal},
    {"a 1e9 offset", offset},
    {"tight clusters far apart", clusters},
    {"columns 12 orders of magnitude apart", units},
    {"heavy tails", tails},
    {"values beyond float32", huge},
    {"values below float32", tiny},
    {"the ends of double's range", extremes},
    {"rare outliers", outliers},
    {"outliers beyond the grid", unsampled},
    {"all rows equal", equal},
    {"small integers", integers},
    {"tenths, which tie only on paper", tenths},
    {"differences near the tie tolerance", near_ties},
    {"values halfway between bytes", halves},
    {"mostly zeros", sparse},
    {"sorted rows on a line", sorted},
    {"zeros and ones", bits},
    {"one-hot categories", one_hot},
};
const size_t AWKWARD_COUNT = sizeof AWKWARD / sizeof *AWKWARD;
