#include "knnlab/core/study/row_sample.h"

#include "knnlab/base/random.h"

#include <sys/param.h>

static const size_t STEPS_IN_A_SECOND = 2000000000;

size_t row_sample_pair_budget(const Metric *metric)
{
    size_t cost = metric->type->column_cost ? metric->type->column_cost(metric) : 1;
    return STEPS_IN_A_SECOND / ((metric->columns + 8) * cost);
}

// Knuth's selection sampling: each row is taken with the chance of those wanted among those left.
bool row_sample_draw(size_t rows, size_t most, uint64_t seed, Rows *sample, Arena *arena,
                     Error *error)
{
    size_t wanted = MIN(rows, most), count = 0;
    uint32_t *items = ARENA_TRY(arena, uint32_t, wanted, error);
    if (!items)
        return false;
    Random random = random_start(seed, 0);
    for (uint32_t row = 0; count < wanted; row++)
        if (random_below(&random, rows - row) < wanted - count)
            items[count++] = row;
    *sample = (Rows){items, count};
    return true;
}
