#include "panels.h"
#include "core/metric/loops.h"

#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"

#include <string.h>

enum { PART_CELLS = 1 << 15 };

typedef struct {
    _Alignas(64) double *room;
    uint32_t *words;
    double front_slack, behind_slack;
} Worker;

typedef struct {
    const Panels *panels;
    const Job *job;
    Worker *workers;
    size_t part_rows;
} Packer;

static void place_row(const Sieve *sieve, const uint32_t *words, size_t slot, uint32_t *panels)
{
    size_t width = sieve->kernels->panel_rows, lane = slot & (width - 1), word = 0;
    size_t paired = sieve->recipe.formula == BYTE_GAPS ? sieve->recipe.number_words : 0;
    uint32_t *panel = panels + (slot - lane) * sieve->words;
    for (; word < paired; word += 2)
        memcpy(panel + (word + lane % 2) * width + lane / 2 * 2, words + word, 2 * sizeof *words);
    for (size_t end = sieve->words; word < end; word++)
        panel[word * width + lane] = words[word];
}

static void pack_part(void *context, size_t part, size_t worker)
{
    const Packer *packer = context;
    const Panels *panels = packer->panels;
    const Matrix *train = packer->job->search->train;
    Worker *own = &packer->workers[worker];
    size_t end = least((part + 1) * packer->part_rows, train->rows);
    if (!progress_advance(packer->job->search->progress, 0))
        return;
    for (size_t slot = part * packer->part_rows; slot < end && !job_cancelled(packer->job);
         slot++) {
        if (slot + FETCH_AHEAD < end)
            fetch(matrix_row(train, panels->rows[slot + FETCH_AHEAD]),
                  train->columns * sizeof(double));
        const double *row = matrix_row(train, panels->rows[slot]);
        Point point = space_point(panels->front->space, row, false, own->room);
        own->front_slack = larger(own->front_slack, sieve_encode(panels->front, point, own->words));
        place_row(panels->front, own->words, slot, panels->words);
        if (!panels->behind)
            continue;
        uint32_t *words = panels->behind_rows + slot * panels->behind->words;
        own->behind_slack = larger(own->behind_slack, sieve_encode(panels->behind, point, words));
    }
}

bool panels_pack(Panels *panels, const Job *job, Arena *arena, Error *error)
{
    Sieve *front = panels->front, *behind = panels->behind;
    const Matrix *train = job->search->train;
    Packer packer = {panels, job, ARENA_TRY(arena, Worker, job->workers, error),
                     RUN_ROWS * divide_up(PART_CELLS / RUN_ROWS, train->columns + 8)};
    panels->rows = ARENA_TRY(arena, uint32_t, train->rows, error);
    panels->words =
        arena_try(arena, train->rows + RUN_ROWS, front->words * sizeof(uint32_t), error);
    panels->behind_rows =
        arena_try(arena, train->rows, behind ? behind->words * sizeof(uint32_t) : 0, error);
    if (!packer.workers || !panels->rows || !panels->words || !panels->behind_rows)
        return false;
    for (Worker *own = packer.workers; own < packer.workers + job->workers; own++) {
        own->room = ARENA_TRY(arena, double, front->space->numbers, error);
        own->words = ARENA_TRY(arena, uint32_t, front->words + MAX_LANES, error);
        if (!own->room || !own->words)
            return false;
    }
    for (size_t slot = 0; slot < train->rows; slot++)
        panels->rows[slot] = (uint32_t)slot;
    Random random = random_start(0, 0);
    random_shuffle(&random, panels->rows, train->rows);
    parallel_for(divide_up(train->rows, packer.part_rows), pack_part, &packer);
    for (const Worker *own = packer.workers; own < packer.workers + job->workers; own++) {
        front->row_slack = larger(front->row_slack, own->front_slack);
        if (behind)
            behind->row_slack = larger(behind->row_slack, own->behind_slack);
    }
    return true;
}
