#include "blocks.h"

#include "knnlab/base/parallel.h"

#include <sys/param.h>

enum { BLOCK_STEPS = 1 << 16 };

typedef struct {
    size_t rows, block_rows;
    BlockJob *job;
    void *context;
    Progress *progress;
} Blocks;

static void run_block(void *context, size_t index, size_t worker)
{
    const Blocks *blocks = context;
    size_t start = index * blocks->block_rows;
    if (progress_advance(blocks->progress, 0))
        blocks->job(blocks->context, start, MIN(start + blocks->block_rows, blocks->rows), worker);
}

bool blocks_run(size_t rows, size_t width, BlockJob *job, void *context, Progress *progress,
                Error *error)
{
    Blocks blocks = {.rows = rows,
                     .block_rows = BLOCK_STEPS / (width + 1) + 1,
                     .job = job,
                     .context = context,
                     .progress = progress};
    parallel_for(howmany(rows, blocks.block_rows), run_block, &blocks);
    return progress_check(progress, error);
}
